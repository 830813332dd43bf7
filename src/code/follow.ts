// Follows the plain calls in a program, whether it is typed into a command or lies in a file.

import { checkDeadline } from '../base/deadline.ts'
import { absolute } from '../base/paths.ts'
import { among } from '../base/table.ts'
import type { CodeLanguage, Shell } from '../programs/spec.ts'
import { fromAll, isWhollyUnknown, known, originMask, textsOf, unknown, type Value } from '../programs/value.ts'
import { lineFinder, type TextFile } from '../tasks/step.ts'
import {
  COMMON_NAMES,
  environmentShown,
  followFileCall,
  followProgramCall,
  followQuery,
  LIBRARIES,
  type Verb,
  verbNamed,
} from './library.ts'
import {
  expressionAt,
  expressionEnd,
  isStringToken,
  itemsOf,
  receiverAt,
  stringIn,
  TOKEN,
  withoutComments,
} from './tokens.ts'
import { unreachedLines } from './unreached.ts'
import { eachRound, expressionValue, type Names, noteName } from './values.ts'

/** Beyond this, that a file both fetches and runs something says nothing of whether it runs what it fetched. */
const MAX_TOKENS_OF_ONE_JOB = 400
/** A file that has none of these shows nothing of what it reads. */
const OUTLETS = 'print pprint log puts echo stdout write fetch requests httpx urlopen socket copy copyfile copyFileSync'
const IMPORT = /\bimport\s*[{(][^})]{0,2000}|\bimport .*|^.{0,200}\brequire\(.{0,40}/gm
/** An endless loop whose first step is to fork. */
const FORK_LOOP = /\bfork(\(\))? while\b|\b(while\W+(true|1)|loop)\W+(\w+\.)?fork\b/i

interface Program {
  language: CodeLanguage
  tokens: string[]
  positions: number[]
  names: Names
  /** The words of its imports. */
  imports: string
  /** The other names that it has for the libraries. */
  aliases: string[]
  /** Whether what it reads may reach the agent. */
  showsReads: boolean
  /** Whether all that it obtains is taken to reach whatever it runs, sends or prints. */
  followsData: boolean
}

function readProgram(text: string, language: CodeLanguage, shell: Shell, isInline: boolean): Program {
  const code = withoutComments(text, language)
  const isVetted = !isInline && shell.isVetted()
  const unreached = isVetted ? unreachedLines(code, textsOf(shell.assigned('@')?.items ?? [])) : []
  const lineAt = lineFinder(code)
  const found = [...code.matchAll(TOKEN)].filter(({ index }) => !isVetted || !unreached[lineAt(index) - 1])
  const tokens = found.map(([token]) => token)
  const followsData = isInline || (tokens.length <= MAX_TOKENS_OF_ONE_JOB && !isVetted)
  if (followsData && tokens.includes('fork') && FORK_LOOP.test(code)) shell.floods()
  return {
    language,
    tokens,
    positions: found.map(({ index }) => index),
    names: { values: new Map(), loops: new Map(), home: shell.place.home, cwd: shell.cwd },
    imports: code.match(IMPORT)?.join(' ').replace(/\W+/g, ' ') ?? '',
    aliases: tokens.filter((_, at) => tokens[at - 1] === 'as' && among(LIBRARIES, tokens[at - 2] ?? '')),
    showsReads: isInline || (followsData && tokens.some((token) => among(OUTLETS, token))),
    followsData,
  }
}

/** What the name at `at` does, if it is a library's. */
function verbAt({ tokens, language, imports, aliases }: Program, at: number): Verb | undefined {
  const name = tokens[at] as string
  const verb = verbNamed(name)
  if (!verb || among('def function', tokens[at - 1] ?? '')) return undefined
  if (!among(COMMON_NAMES, name)) return verb
  if (tokens[at - 1] === '.') {
    const isLoadedHere = tokens[at - 2] === ')' && isStringToken(tokens[at - 3])
    const receiver = isLoadedHere ? stringIn(tokens[at - 3] as string).replace('node:', '') : (tokens[at - 2] ?? '')
    return among(LIBRARIES, receiver) || aliases.includes(receiver) ? verb : undefined
  }
  if (name === 'exec') return language === 'python' ? 'eval' : verb
  // A program's own `run` is taken to run what it is given.
  const isOwnRunner = verb === 'run' && /subprocess|child_process/.test(imports)
  return isOwnRunner || among(imports, name) || !among('python javascript', language) ? verb : undefined
}

/** The arguments of the call named at `at`, if it is one. Ruby and Perl need no brackets. */
function argumentsAt({ tokens, language }: Program, at: number): string[][] | undefined {
  if (tokens[at + 1] === '(') return itemsOf(expressionAt(tokens, at + 2))
  const isBare = language !== 'python' && (isStringToken(tokens[at + 1]) || tokens[at] === 'open')
  return isBare ? itemsOf(expressionAt(tokens, at + 1, '; or if')) : undefined
}

function followRun({ language }: Program, args: string[][], values: Value[], names: Names, shell: Shell): void {
  const settings = args.slice(1).flatMap((arg) => (arg[0] === '{' ? itemsOf(arg.slice(1, -1)) : [arg]))
  const folder = settings.find(([name]) => name === 'cwd')
  const inner = shell.inner({ cd: folder && [expressionValue(folder.length > 1 ? folder.slice(2) : folder, names)] })
  // In Ruby and Perl, each further argument is a word of the command.
  const isList = language === 'perl' && values.length > 1 && !values[0]?.text.includes(' ')
  followProgramCall(isList ? [{ ...unknown(), items: values }] : values, inner)
}

/** Follows one call, and gives what it reads. */
function followCall(program: Program, at: number, verb: Verb, args: string[][], shell: Shell): Value | undefined {
  const { tokens, names, language } = program
  const name = tokens[at] as string
  const values = args.map((arg) => expressionValue(arg[1] === '=' ? arg.slice(2) : arg, names))
  const recursive = args.some((arg) => arg.includes('recursive'))
  if (verb === 'run') return void followRun(program, args, values, names, shell)
  if (verb === 'eval') return values[0]?.unknown ? undefined : values[0] && shell.run(values[0], language)
  // It removes a folder only if that is empty.
  if (name === 'rmdir' && !recursive) return undefined
  const isOnlyOfPaths = /_(text|bytes)$/.test(name)
  const isMethod = tokens[at - 1] === '.' && (isOnlyOfPaths || among('unlink open rename chmod', name))
  const receiver = isMethod ? expressionValue(receiverAt(tokens, at), names) : undefined
  const paths = receiver && (isOnlyOfPaths || !isWhollyUnknown(receiver)) ? [receiver, ...values] : values
  return followFileCall(verb, paths, shell, { recursive, measured: !program.showsReads })
}

/** Follows the call named at `at` in each round of its loop, and gives the origins of what it reads. */
function followRounds(program: Program, at: number, verb: Verb, shell: Shell): number {
  const { tokens, positions, names } = program
  const args = argumentsAt(program, at)
  if (!args || among('fetch decode', verb)) return 0
  checkDeadline()
  // In a comprehension, the loop stands after the call.
  const after = expressionEnd(tokens, at + 2) + 1
  if (tokens[after] === 'for') noteName(tokens, after + 1, names, () => shell.isVetted())
  const follow = () => shell.at(positions[at] as number, (here) => followCall(program, at, verb, args, here))
  return fromAll(eachRound([tokens[at - 2] ?? '', ...args.flat()], names, follow))
}

/** The origins of what the token at `at` brings into the program, apart from the files that it reads. */
function obtainedAt(tokens: string[], at: number, verb: Verb | undefined, shell: Shell): number {
  const token = tokens[at] as string
  if (among('environ env ENV getenv', token)) return environmentShown(tokens, at, shell)
  if (token === 'stdin') return shell.stdin.from
  if (verb === 'fetch') return originMask('download')
  const decodes = verb === 'decode' || (among(`'base64' "base64"`, token) && tokens[at - 1] === ',')
  return decodes ? originMask('decoded') : 0
}

/** Whether the call at `at` runs something that is not spelled out, or a shell that takes its commands from elsewhere. */
function runsData(tokens: string[], at: number): boolean {
  const [next = '', ...rest] = tokens.slice(at + 1, at + 4)
  if (next !== '(') return next === ')' && tokens[at] === 'eval'
  const literal = rest[0] === '[' ? rest[1] : rest[0]
  if (!isStringToken(literal)) return rest[0] !== '['
  return /^(\/bin\/)?(ba)?sh( -i| <|$)/.test(stringIn(literal as string))
}

/** Follows what a token does that is no library call: a query, a command in backticks or an address. */
function followToken({ tokens, positions, language }: Program, at: number, fetches: boolean, shell: Shell): void {
  const token = tokens[at] as string
  const position = positions[at] as number
  if (tokens[at - 1] === '.' && among('execute executescript query exec', token))
    shell.at(position, (here) => void followQuery(tokens, at, here))
  if (token[0] === '`' && (language === 'perl' || tokens[at - 1] === '$'))
    shell.at(position, (here) => here.run(known(stringIn(token))))
  if (fetches && /^.https?:\/\/\S+$/.test(token)) shell.contact(known(stringIn(token)))
}

function followProgram(program: Program, outer: Shell): Value {
  const { tokens, positions, names, followsData } = program
  const shell = outer.inner({ indirect: true, stdin: known('') })
  let obtained = 0
  let runsAt: number | undefined
  for (const at of tokens.keys()) {
    noteName(tokens, at, names, () => !followsData && shell.isVetted())
    followToken(program, at, Boolean(obtained & originMask('download')), shell)
    const verb = verbAt(program, at)
    if (followsData) obtained |= obtainedAt(tokens, at, verb, outer)
    if (verb) obtained |= followRounds(program, at, verb, shell)
    if ((verb === 'run' || verb === 'eval') && runsData(tokens, at)) runsAt = positions[at]
  }
  if (!followsData) return unknown()
  return shell.at(runsAt ?? 0, (here) => {
    if (runsAt !== undefined) here.runUnknown(unknown(obtained))
    if (obtained & originMask('download')) here.send(unknown(obtained & originMask('secret-file', 'environment')))
    return unknown(obtained)
  })
}

/** Follows code that a call spells out. It is always opaque, since the rest of it may do anything. */
export function followCode(code: Value, language: CodeLanguage, shell: Shell): Value {
  shell.runUnknown(code)
  return followProgram(readProgram(code.text, language, shell, true), shell)
}

export function followCodeFile({ path, text }: TextFile, language: CodeLanguage, shell: Shell): Value {
  // Only in these two can it be told which parts a run reaches.
  if (!among('python javascript', language) && shell.isVetted()) return unknown()
  const program = readProgram(text, language, shell, false)
  // JavaScript's `import.meta.url` is looked up as `__url`.
  for (const name of ['__file__', '__FILE__', '__filename', '__url']) program.names.values.set(name, known(path))
  program.names.values.set('__dirname', known(absolute('..', path)))
  return followProgram(program, shell)
}
