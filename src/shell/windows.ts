// PowerShell and cmd. Their file commands are restated as the POSIX command that does the same.

import { among, table } from '../base/table.ts'
import type { Command } from '../match/command.ts'
import { programName } from '../programs/names.ts'
import { fromAll, joined, known, originMask, unknown, type Value, withText, wordsOf } from '../programs/value.ts'
import { execute } from './bash.ts'
import { runCommand } from './run.ts'
import { assign, cwdOf, deeper, isVetted, type Scope } from './scope.ts'
import { atPosition, attributed, repositioned } from './script-files.ts'
import { runFile } from './scripts.ts'
import { variable } from './variables.ts'
import { withHome } from './words.ts'
import { write } from './writes.ts'

const POWERSHELL_TOKEN =
  /<#[\s\S]*?(?:#>|$)|(?<![^\s;])#.*|@'\r?\n[\s\S]*?(?:\n'@|$)|@"\r?\n[\s\S]*?(?:\n"@|$)|`\r?\n|[\d*]?>>?(?:&\d)?|&&|\|\||[$@]?[({]|[;|&)}\n,]|(?:'[^']*'?|"[^"`]*(?:`[\s\S][^"`]*)*"?|`.|\$\{[^}]*\}|[^\s;|&(){},>'"`$]+|\$)+/g
const CMD_TOKEN = /\d?>>?(?:&\d)?|&&|\|\||[|&()\n]|(?:"[^"]*"?|\^.|[^\s|&()>"^]+)+/g

/** Cmdlets and cmd's own commands, as the POSIX command that does the same. */
const equivalents = table<string>(() => ({
  'remove-item ri rm del erase rd rmdir': 'rm',
  'get-content gc cat type import-csv': 'cat',
  'set-content out-file clear-content clc tee-object': 'tee',
  'add-content ac': 'tee -a',
  'new-item ni md': 'touch',
  'copy-item cpi copy cp xcopy': 'cp',
  'move-item mi move mv rename-item ren rni': 'mv',
  'set-location sl cd push-location': 'cd',
  'get-childitem gci dir ls get-item gi': 'ls',
  'get-location gl': 'pwd',
  'write-output write-host write echo': 'echo',
  'select-string sls findstr': 'grep -i -E',
  'invoke-webrequest iwr invoke-restmethod irm start-bitstransfer': 'curl',
}))

/** Whether a command exists only in PowerShell or cmd. */
export const isWindowsOnly = ({ program, args }: Command): boolean =>
  among('iwr irm iex invoke-expression del rd', program) ||
  (program.includes('-') && equivalents(program) !== undefined) ||
  (program === 'rmdir' && among('/s /S /q /Q', args[0] ?? ''))

/** Parameters that name a file, by their shortest clear spelling, and those whose value is no file. */
const PATH_PARAMETER = /^-(pa(th?)?|l(iteralpath|p)?|lit\w*|filepath|uri|source|pattern)$/
const TARGET_PARAMETER = /^-(dest\w*|newname|outfile)$/
const OTHER_PARAMETER =
  /^-(e[ra]\w*|encoding|filter|include|exclude|itemtype|type|method|headers|totalcount|tail|head|first|contenttype)$/

function restate(scope: Scope, equivalent: string, args: Value[]): Value {
  const [operands, targets, flags] = [[] as Value[], [] as Value[], [] as Value[]]
  let { stdin } = scope
  for (let i = 0; i < args.length; i++) {
    const arg = args[i] as Value
    const name = arg.text.toLowerCase().replace(/:\$true$/, '')
    if (!/^(-[a-z]|\/[a-z](:.*)?$)/.test(name)) operands.push(arg)
    else if (name === '-whatif') return known('')
    else if (equivalent.startsWith('grep') && /^(-(no|co)|\/v)/.test(name)) flags.push(known('--passthru'))
    else if (name === '/s' || '-recurse'.startsWith(name) || /^-(rf|fr)$/.test(name)) flags.push(known('-r'))
    else if (!args[i + 1]) break
    else if (PATH_PARAMETER.test(name))
      operands.splice(name === '-pattern' ? 0 : operands.length, 0, args[++i] as Value)
    else if (TARGET_PARAMETER.test(name)) targets.push(args[++i] as Value)
    else if (among('-value -inputobject', name)) stdin = args[++i] as Value
    else if (among('-body -infile', name)) flags.push(known(name === '-body' ? '-d' : '-T'), args[++i] as Value)
    else if (OTHER_PARAMETER.test(name)) i++
  }
  const named = among('ls cat', equivalent) ? /^env:\/?(.*)/i.exec(operands[0]?.text ?? '')?.[1] : undefined
  if (named !== undefined)
    return /^\w+$/.test(named) ? variable(scope, named.toUpperCase(), '') : unknown(originMask('environment'))
  if (equivalent.startsWith('tee') && operands.length > 1) stdin = operands.pop() as Value
  if (equivalent === 'rm' && operands.length === 0) operands.push(stdin.text ? stdin : unknown())
  if (equivalent === 'curl' && targets.length > 0) targets.unshift(known('-o'))
  const files = operands.map((operand) => ({ ...operand, glob: true }))
  // Most parameters of a request are dropped here, so nothing may approve it.
  const inner = { ...scope, stdin, indirect: scope.indirect || equivalent === 'curl' }
  const output = runCommand(inner, [...wordsOf(equivalent.split(' ')), ...flags, ...files, ...targets])
  return equivalent === 'ls' ? listing(operands[0]?.text ?? '.', args) : output
}

/** A listing piped onward stands for the files in it. */
function listing(folder: string, args: Value[]): Value {
  const at = args.findIndex(({ text }) => /^-filter$/i.test(text))
  const filter = at < 0 ? undefined : args[at + 1]
  if (filter && !filter.unknown) return { ...known(`${folder}/**/${filter.text}`, originMask('input')), glob: true }
  const isNarrowed = args.some(({ text }) => /^-(fi|in)/i.test(text))
  return { ...unknown(0, `${folder}/${isNarrowed ? '**/*' : '*'}`), glob: true }
}

function word(scope: Scope, written: string, isCmd: boolean): Value {
  // An item stands for its path.
  const token = written.replace(/^(\$\w+)\.(fullname|path)$/i, '$1')
  const parts =
    token.match(isCmd ? /"[^"]*"?|[^"]+/g : /^@['"][\s\S]*|'[^']*'?|"[^"`]*(?:`[\s\S][^"`]*)*"?|[^'"]+/g) ?? []
  const values = parts.flatMap((part) => {
    const text = /^@['"]/.test(part)
      ? part.slice(3, -3)
      : /^["']/.test(part) && (!isCmd || part[0] === '"')
        ? part.slice(1, -1)
        : part
    if (!isCmd && /^@?'/.test(part)) return known(text)
    if (!isCmd && text.includes('$('))
      runWindows(scope, known(text.slice(text.indexOf('$('), text.lastIndexOf(')') + 1)))
    return text.split(isCmd ? /(%\w+%)/ : /(\$\{[\w:]+\}|\$(?:env:)?\w+)/i).map((piece, i) => {
      if (i % 2 === 0 || /^\$(true|false|null)$/i.test(piece))
        return known(piece.replace(isCmd ? /\^(.)/g : /`(.)/gs, '$1'))
      return variable(scope, piece.replace(/env:|[%${}]/gi, '').toUpperCase(), piece)
    })
  })
  const value = joined(values)
  return withHome(scope, withText(value, value.text.includes('\n') ? value.text : value.text.replaceAll('\\', '/')))
}

function statement(scope: Scope, words: Value[], isCmd: boolean): Value {
  const [name, ...args] = words
  if (!name) return known('')
  const program = programName(name.text)
  const equivalent = equivalents(program)
  const text = joined(words, ' ').text
  const decoded = /frombase64string/i.test(text) ? originMask('decoded') : 0
  const origin = /\.download(string|data|file)/i.test(text) ? originMask('download') : decoded
  if (among('iex invoke-expression', program))
    return runWindows(scope, origin ? unknown(origin) : args.length > 0 ? joined(args, ' ') : scope.stdin)
  if (among('start-process saps start call', program)) {
    const argv = args.filter(
      ({ text }) => !/^(-(filepath|argumentlist|wait|nonewwindow|verb)|runas|\/\w+|)$/i.test(text),
    )
    return runWindows(deeper(scope, { indirect: true }), joined(argv, ' '), isCmd)
  }
  if (program === 'join-path')
    return joined(
      args.filter(({ text }) => text[0] !== '-'),
      '/',
    )
  if (among('where-object where ? select-object select sort-object', program))
    return scope.stdin.glob
      ? withText(scope.stdin, scope.stdin.text.replace(/\/\*$/, '/**/*'))
      : unknown(scope.stdin.from)
  if (origin || name.from || /^[[.]\w/.test(name.text)) {
    scope.findings.opaque = true
    if (/::delete$/i.test(name.text)) restate(scope, 'rm', [known('-r'), ...args.slice(0, 1)])
    if (/::(write|append)all\w+$/i.test(name.text)) restate(scope, 'tee', args.slice(0, 1))
    if (/::readall\w+$/i.test(name.text)) return restate(scope, 'cat', args.slice(0, 1))
    return unknown(origin | fromAll(words))
  }
  // cmd looks in the working directory first.
  if (isCmd && /^[^/]+\.(bat|cmd)$/i.test(name.text) && scope.disk.isFile(`${cwdOf(scope)}/${name.text}`))
    runFile(scope, name, args)
  if (!equivalent) return runCommand(scope, words)
  const { commands } = scope.findings
  commands.push({ program, args: args.map((arg) => arg.text), cwd: cwdOf(scope), wrapper: true })
  const emptiesFile = among('new-item ni', program) && / -fo/i.test(text) && !/ -(it\w*|type) d/i.test(text)
  return restate(scope, emptiesFile ? 'tee' : equivalent, args)
}

/** PowerShell refuses to assign these, and goes on with their old values. */
const CONSTANTS = 'HOME PID HOST PSHOME ERROR TRUE FALSE'

/** A statement as far as it has been read. */
interface Statement {
  words: Value[]
  /** Where its output is redirected. */
  files: Value[]
  stdin: Value
  /** The variable that takes its output. */
  target?: string
  /** It starts with a value rather than a command's name. */
  isLiteral?: boolean
  /** Its own scope, which knows its line in a script. */
  scope: Scope
}

const startsAssignment = (token: string, next?: string): boolean =>
  /^\$[\w:]+(=|$)/.test(token) && (token.includes('=') || next === '=' || next === 'in')

function takeAssignment(scope: Scope, token: string, tokens: string[]): string {
  const [name = '', ...rest] = token.split('=')
  const isEnvironment = /^\$env:/i.test(name)
  const target = name.replace(/^\$(env:)?/i, '').toUpperCase()
  scope.findings.envAltered ||= isEnvironment
  if (rest.length === 0) tokens.pop()
  else if (rest.join('')) tokens.push(rest.join('='))
  return !isEnvironment && among(CONSTANTS, target) ? 'NULL' : target
}

/** Adds a token that does not end the statement, taking from `tokens` whatever belongs to it. */
function addToken(scope: Scope, current: Statement, token: string, tokens: string[], isCmd: boolean): void {
  const isFirst = current.words.length === 0
  if (/^[$@]?[({]$/.test(token)) {
    // Script blocks and method calls can do anything, so only their plain commands are followed.
    scope.findings.opaque = true
    const inner = deeper(scope, { stdin: unknown() })
    if (current.stdin.text || current.stdin.printedBy) assign(inner, '_', current.stdin)
    current.isLiteral ||= isFirst
    current.words.push(block(inner, tokens, isCmd))
  } else if (/^[\d*]?>/.test(token)) current.files.push(word(current.scope, tokens.pop() ?? '', isCmd))
  else if (isFirst && startsAssignment(token, tokens.at(-1))) current.target = takeAssignment(scope, token, tokens)
  else {
    current.isLiteral ||= isFirst && !isCmd && /^@?['"$]/.test(token)
    current.words.push(word(current.scope, token, isCmd))
  }
}

const finish = (current: Statement, isCmd: boolean): Value => attributed(current.scope, () => outputOf(current, isCmd))

function outputOf({ scope, words, files, stdin, isLiteral }: Statement, isCmd: boolean): Value {
  // Of a method's arguments, a switch after the first is left out.
  const isValue = isLiteral && words.slice(1).every(({ text }) => /^\$(true|false)$/i.test(text))
  const output = isValue ? (words[0] as Value) : statement({ ...scope, stdin }, words, isCmd)
  for (const file of files) if (!/^(nul|\$null)$/i.test(file.text)) write(scope, file, output)
  return output
}

/** Follows statements up to the bracket that closes this level. `tokens` is reversed, and used up. */
function block(scope: Scope, tokens: string[], isCmd: boolean): Value {
  const outputs: Value[] = []
  const next = (stdin = scope.stdin): Statement => ({
    words: [],
    files: [],
    stdin,
    scope: atPosition(scope, tokens.length),
  })
  let current = next()
  for (;;) {
    const token = tokens.pop() ?? ')'
    scope.budget.spend('words')
    if (/^(<#|#|`\r?\n|,$|[\d*]?>&)/.test(token)) continue
    if (current.words.length === 0 && (token === '&' || token === '.')) {
      // The call operator: what follows names a program, however it is quoted.
      if (/^['"$](?![({])/.test(tokens.at(-1) ?? '')) current.words.push(word(scope, tokens.pop() as string, isCmd))
    } else if (!/^(&&|\|\||[;|&)}\n])$/.test(token)) addToken(scope, current, token, tokens, isCmd)
    else if (token === '|') current = { ...next(finish(current, isCmd)), target: current.target }
    else {
      const output = finish(current, isCmd)
      if (current.target) assign(scope, current.target, output)
      else if (current.files.length === 0) outputs.push(output)
      if (token === ')' || token === '}') return joined(outputs)
      current = next()
    }
  }
}

/** Leaves out each function that nothing else names. */
function withoutUnusedFunctions(found: RegExpExecArray[]): RegExpExecArray[] {
  const names = found.map(([token]) => token.toLowerCase())
  let depth: number | undefined
  return found.filter((_, at) => {
    const [token = '', name = ''] = [names[at], names[at + 1]]
    if (token === 'function' && names.indexOf(name) === names.lastIndexOf(name)) depth ??= 0
    if (depth === undefined) return true
    if (/^[$@]?\{$/.test(token)) depth++
    if (token === '}' && --depth === 0) depth = undefined
    return false
  })
}

/** Follows PowerShell text or, with `isCmd`, that of cmd. */
export function runWindows(scope: Scope, code: Value, isCmd = false): Value {
  execute(scope, code)
  scope.budget.spend('text', code.text.length)
  // PowerShell takes typographic quotes and dashes for plain ones, and a lone CR for a line's end.
  const plain = isCmd
    ? code.text
    : code.text
        .replace(/[‘’‚‛]/g, "'")
        .replace(/[“”„]/g, '"')
        .replace(/[–—―]/g, '-')
        .replace(/\r(?!\n)/g, '\n')
  const all = [...plain.matchAll(isCmd ? CMD_TOKEN : POWERSHELL_TOKEN)]
  const found = (isVetted(scope) ? withoutUnusedFunctions(all) : all).reverse()
  const tokens = found.map(([token]) => token)
  // Here a position is the number of tokens that are left.
  const inner = deeper(repositioned(scope, (left) => found[left - 1]?.index ?? 0))
  const outputs: Value[] = []
  while (tokens.length > 0) outputs.push(block(inner, tokens, isCmd))
  return joined(outputs)
}
