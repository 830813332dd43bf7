import type { Command } from './effects.ts'
import { listingOf, programName, runCommand } from './run.ts'
import { assign, deeper, type Handler, type Run, type Scope } from './scope.ts'
import { execute } from './shell.ts'
import { runScript } from './shells.ts'
import { among, table } from './table.ts'
import { spend, spendText, write } from './trace.ts'
import { bits, fromAll, joined, known, retext, unknown, type Value, wordsOf } from './value.ts'
import { variable } from './variables.ts'
import { withHome } from './words.ts'
import { wrapped } from './wrappers.ts'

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
  'select-string sls findstr': 'grep',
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
    return /^\w+$/.test(named) ? variable(scope, named.toUpperCase(), '') : unknown(bits('environment'))
  if (equivalent.startsWith('tee') && operands.length > 1) stdin = operands.pop() as Value
  if (equivalent === 'rm' && operands.length === 0) operands.push(stdin.text ? stdin : unknown())
  if (equivalent === 'curl' && targets.length > 0) targets.unshift(known('-o'))
  const files = operands.map((operand) => ({ ...operand, glob: true }))
  // Most parameters of a request are dropped here, so nothing may approve it.
  const inner = { ...scope, stdin, indirect: scope.indirect || equivalent === 'curl' }
  const output = runCommand(inner, [...wordsOf(equivalent.split(' ')), ...flags, ...files, ...targets])
  // A listing piped onward stands for the files in it.
  const listed = `${operands[0]?.text ?? '.'}/${args.some(({ text }) => /^-(fi|in)/i.test(text)) ? '**/*' : '*'}`
  return equivalent === 'ls' ? { ...unknown(0, listed), glob: true } : output
}

function word(scope: Scope, token: string, isCmd: boolean): Value {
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
  return withHome(scope, retext(value, value.text.includes('\n') ? value.text : value.text.replaceAll('\\', '/')))
}

function statement(scope: Scope, words: Value[], isCmd: boolean): Value {
  const [name, ...args] = words
  if (!name) return known('')
  const program = programName(name.text)
  const equivalent = equivalents(program)
  const text = joined(words, ' ').text
  const decoded = /frombase64string/i.test(text) ? bits('decoded') : 0
  const origin = /\.download(string|data|file)/i.test(text) ? bits('download') : decoded
  if (among('iex invoke-expression', program))
    return runWindows(scope, origin ? unknown(origin) : args.length > 0 ? joined(args, ' ') : scope.stdin)
  if (among('start-process saps start call', program)) {
    const argv = args.filter(
      ({ text }) => !/^(-(filepath|argumentlist|wait|nonewwindow|verb)|runas|\/\w+|)$/i.test(text),
    )
    return runWindows(deeper(scope, { indirect: true }), joined(argv, ' '), isCmd)
  }
  if (among('where-object where ? select-object select sort-object', program))
    return scope.stdin.glob
      ? retext(scope.stdin, scope.stdin.text.replace(/\/\*$/, '/**/*'))
      : unknown(scope.stdin.from)
  if (origin || name.from || /^[[.]\w/.test(name.text)) {
    scope.trace.opaque = true
    if (/::delete$/i.test(name.text)) restate(scope, 'rm', [known('-r'), ...args.slice(0, 1)])
    if (/::(write|append)all\w+$/i.test(name.text)) restate(scope, 'tee', args.slice(0, 1))
    if (/::readall\w+$/i.test(name.text)) return restate(scope, 'cat', args.slice(0, 1))
    return unknown(origin | fromAll(words))
  }
  if (!equivalent) return runCommand(scope, words)
  const { commands } = scope.trace
  commands.push({ program, args: args.map((arg) => arg.text), cwd: scope.trace.place.cwd, wrapper: true })
  return restate(scope, equivalent, args)
}

/** Follows statements up to the bracket that closes this level. `tokens` is reversed, and used up. */
function block(scope: Scope, tokens: string[], isCmd: boolean): Value {
  const outputs: Value[] = []
  let [words, files, stdin, target] = [[] as Value[], [] as Value[], scope.stdin, '']
  let literal = false
  for (;;) {
    const token = tokens.pop() ?? ')'
    spend(scope.trace, 'words')
    if (/^(<#|#|`\r?\n|,$|[\d*]?>&)/.test(token)) continue
    if (words.length === 0 && (token === '&' || token === '.')) {
      // The call operator: what follows names a program, however it is quoted.
      const name = tokens.at(-1) ?? ''
      if (/^['"$](?![({])/.test(name)) words.push(word(scope, tokens.pop() as string, isCmd))
      continue
    }
    if (/^[$@]?[({]$/.test(token)) {
      // Script blocks and method calls can do anything, so only their plain commands are followed.
      scope.trace.opaque = true
      const inner = deeper(scope, { stdin: unknown() })
      if (stdin.text) assign(inner, '_', stdin)
      literal ||= words.length === 0
      words.push(block(inner, tokens, isCmd))
    } else if (/^[\d*]?>/.test(token)) files.push(word(scope, tokens.pop() ?? '', isCmd))
    else if (words.length === 0 && /^\$[\w:]+(=|$)/.test(token) && (token.includes('=') || tokens.at(-1) === '=')) {
      const [name = '', ...rest] = token.split('=')
      target = name.replace(/^\$(env:)?/i, '').toUpperCase()
      scope.trace.steered ||= /^\$env:/i.test(name)
      if (rest.length === 0) tokens.pop()
      else if (rest.join('')) tokens.push(rest.join('='))
    } else if (!/^(&&|\|\||[;|&)}\n])$/.test(token)) {
      literal ||= words.length === 0 && !isCmd && /^@?['"$]/.test(token)
      words.push(word(scope, token, isCmd))
    } else {
      const output: Value =
        literal && words.length === 1 ? (words[0] as Value) : statement({ ...scope, stdin }, words, isCmd)
      for (const file of files) if (!/^(nul|\$null)$/i.test(file.text)) write(scope, file, output)
      if (token !== '|' && target) assign(scope, target, output)
      else if (token !== '|' && files.length === 0) outputs.push(output)
      if (token === ')' || token === '}') return joined(outputs)
      ;[words, files, literal] = [[], [], false]
      ;[stdin, target] = token === '|' ? [output, target] : [scope.stdin, '']
    }
  }
}

/** Follows PowerShell text or, with `isCmd`, that of cmd. */
export function runWindows(scope: Scope, code: Value, isCmd = false): Value {
  execute(scope, code)
  spendText(scope, code.text.length)
  // PowerShell takes typographic quotes and dashes for plain ones, and a lone CR for a line's end.
  const plain = isCmd
    ? code.text
    : code.text
        .replace(/[‘’‚‛]/g, "'")
        .replace(/[“”„]/g, '"')
        .replace(/[–—―]/g, '-')
        .replace(/\r(?!\n)/g, '\n')
  const tokens = (plain.match(isCmd ? CMD_TOKEN : POWERSHELL_TOKEN) ?? []).reverse()
  const inner = deeper(scope)
  const outputs: Value[] = []
  while (tokens.length > 0) outputs.push(block(inner, tokens, isCmd))
  return joined(outputs)
}

function powershell(run: Run): Value | undefined {
  const { args, scope } = run
  for (let i = 0; i < args.length; i++) {
    const name = (args[i] as Value).text.toLowerCase().replace(/^(--|\/(?=\w+$))/, '-')
    const is = (parameter: string) => name.length > 1 && parameter.startsWith(name)
    const rest = args.slice(i + 1)
    if (is('-version') || is('-help')) return undefined
    if (name.endsWith('.ps1') || is('-file'))
      return runScript(run, (is('-file') ? rest[0] : args[i]) ?? unknown(), [], runWindows)
    const value = rest[0]?.text ?? ''
    if (is('-encodedcommand') || name === '-ec')
      return runWindows(wrapped(run), known(Buffer.from(value, 'base64').toString('utf16le'), bits('decoded')))
    if (is('-executionpolicy') || is('-windowstyle') || is('-workingdirectory') || among('-ep -wd', name)) i++
    else if (name[0] !== '-' || (is('-command') && rest[0]?.text !== '-')) {
      Object.assign(listingOf(run), { wrapper: true, args: [] })
      return runWindows(wrapped(run), joined(name[0] === '-' ? rest : args.slice(i), ' '))
    }
  }
  return runWindows(wrapped(run, { stdin: unknown() }), scope.stdin)
}

/** Windows shells started from any shell, and their commands that no POSIX program shares a name with. */
export function windowsHandler(program: string): Handler | undefined {
  if (program === 'pwsh' || program === 'powershell') return powershell
  if (among('remove-item rd del', program)) return ({ args, scope }) => restate(scope, 'rm', args)
  if (program !== 'cmd') return undefined
  return (run) => {
    const start = run.args.findIndex(({ text }) => /^\/\/?[ck]$/i.test(text))
    Object.assign(listingOf(run), { wrapper: true, args: [] })
    return runWindows(wrapped(run), start < 0 ? run.scope.stdin : joined(run.args.slice(start + 1), ' '), true)
  }
}
