// The syntax of PowerShell and cmd, as far as plain commands, pipes and variables need it.

import { hasDrive } from '../base/paths.ts'
import { among } from '../base/table.ts'
import { followCmdlet, followMethod } from '../programs/cmdlets.ts'
import { programName } from '../programs/index.ts'
import { fromAll, joined, known, originMask, unknown, type Value, withText } from '../programs/value.ts'
import { execute } from './bash.ts'
import { runCommand } from './run.ts'
import { assign, cwdOf, deeper, isVetted, lookup, type Scope } from './scope.ts'
import { atPosition, attributed, repositioned } from './script-files.ts'
import { runFile } from './scripts.ts'
import { shellOf } from './shell.ts'
import { variable } from './variables.ts'
import { withHome } from './words.ts'
import { write } from './writes.ts'

const POWERSHELL_TOKEN =
  /<#[\s\S]*?(?:#>|$)|(?<![^\s;])#.*|@'\r?\n[\s\S]*?(?:\n'@|$)|@"\r?\n[\s\S]*?(?:\n"@|$)|`\r?\n|[\d*]?>>?(?:&\d)?|&&|\|\||[$@]?[({]|[;|&)}\n,]|(?:'[^']*'?|"[^"`]*(?:`[\s\S][^"`]*)*"?|`.|\$\{[^}]*\}|[^\s;|&(){},>'"`$]+|\$)+/g
/** A here-string, a quoted string or plain text within a word. */
const POWERSHELL_PART = /^@['"][\s\S]*|'[^']*'?|"[^"`]*(?:`[\s\S][^"`]*)*"?|[^'"]+/g
const POWERSHELL_EXPANSION = /(\$\([^()]*\)|\$\(.{0,1000}\)|\$\{[\w:]+\}|\$(?:env:)?\w+)/is
const PROFILE = 'Documents/PowerShell/Microsoft.PowerShell_profile.ps1'
const CMD_TOKEN = /\d?>>?(?:&\d)?|&&|\|\||[|&()\n]|(?:"[^"]*"?|\^.|[^\s|&()>"^]+)+/g

/** A command's output is a value here, and has no line break at its end. */
const asValue = (output: Value): Value =>
  output.text.endsWith('\n') ? withText(output, output.text.trimEnd()) : output

/** A variable that is not known stands as `$Name`, as in bash, whether it was written `$env:Name` or `%Name%`. */
function variableIn(scope: Scope, written: string): Value {
  const name = written.replace(/env:|[%${}]/gi, '')
  if (/^\$(true|false|null)$/i.test(written)) return known(written)
  if (/^\$profile$/i.test(written) && !lookup(scope, 'PROFILE')) return known(`${scope.place.home}/${PROFILE}`)
  return variable(scope, name.toUpperCase(), `$${name}`)
}

function cmdText(scope: Scope, part: string): Value[] {
  const pieces = part.replaceAll('"', '').split(/(%\w+%)/)
  return pieces.map((piece, at) => (at % 2 ? variableIn(scope, piece) : known(piece.replace(/\^(.)/g, '$1'))))
}

function powershellText(scope: Scope, part: string): Value[] {
  const quotes = /^@?['"]/.exec(part)?.[0] ?? ''
  const margin = quotes.length === 2 ? 3 : quotes.length
  const text = part.slice(margin, part.length - margin)
  if (quotes.endsWith("'")) return [known(text)]
  if (text.includes('$(')) scope.findings.opaque = true
  return text.split(POWERSHELL_EXPANSION).map((piece, at) => {
    if (at % 2 === 0) return known(piece.replace(/`(.)/gs, '$1'))
    if (!piece.startsWith('$(')) return variableIn(scope, piece)
    const output = asValue(runWindows(scope, known(piece)))
    return output.text ? output : unknown(output.from, piece)
  })
}

function word(scope: Scope, written: string, isCmd: boolean): Value {
  // An item stands for its path, and one profile for the others.
  const token = written.replace(/^(\$\w+)\.(fullname|path|\w+Hosts?)$/i, '$1')
  const parts = token.match(isCmd ? /"[^"]*"?|[^"]+/g : POWERSHELL_PART) ?? []
  const value = joined(parts.flatMap((part) => (isCmd ? cmdText(scope, part) : powershellText(scope, part))))
  if (value.text.includes('\n')) return withHome(scope, value)
  // A path that starts with one backslash is on the working directory's drive, and `*.*` is any name.
  const drive = hasDrive(cwdOf(scope)) && /^\\(?!\\)/.test(value.text) ? cwdOf(scope).slice(0, 2) : ''
  return withHome(scope, withText(value, drive + value.text.replaceAll('\\', '/').replace(/(?<=^|\/)\*\.\*$/, '*')))
}

function statement(scope: Scope, words: Value[], isCmd: boolean): Value {
  const [name, ...args] = words
  if (!name) return known('')
  const program = programName(name.text)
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
    return followMethod(name.text, args, shellOf(scope)) ?? unknown(origin | fromAll(words))
  }
  // cmd looks in the working directory first.
  if (isCmd && /^[^/]+\.(bat|cmd)$/i.test(name.text) && scope.disk.isFile(`${cwdOf(scope)}/${name.text}`))
    runFile(scope, name, args)
  return followCmdlet(program, args, shellOf(scope)) ?? runCommand(scope, words)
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
    current.words.push(asValue(block(inner, tokens, isCmd)))
    if (/^\.(fullname|path)$/i.test(tokens.at(-1) ?? '')) tokens.pop()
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
      if (current.target) assign(scope, current.target, asValue(output))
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
