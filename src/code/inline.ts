import { hostIn } from '../base/addresses.ts'
import { among, table } from '../base/table.ts'
import { isWild } from '../base/wildcard.ts'
import { known, originMask, unescaped, unknown, type Value, withText } from '../programs/value.ts'
import { execute, runShell } from '../shell/bash.ts'
import { read } from '../shell/reads.ts'
import { runCommand } from '../shell/run.ts'
import { deeper, isVetted, type Scope } from '../shell/scope.ts'
import { variable } from '../shell/variables.ts'
import { withHome } from '../shell/words.ts'
import { remove, write } from '../shell/writes.ts'

/** A string, a comment, a name or one other character, in any of the scripting languages. */
export const TOKEN =
  /"""[\s\S]*?"""|'''[\s\S]*?'''|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|`[^`]*`?|(?<!\S)(?:#|\/\/) .*|[\w$]+|[^ \t\r]/g
/** In tokens. */
const LONGEST_CALL = 200
const MAX_ROUNDS = 16
const LONGEST_PATH = 4096

export type Verb = 'run' | 'eval' | 'tree' | 'delete' | 'write' | 'read' | 'open' | 'copy' | 'move' | 'fetch' | 'decode'

/** What the well-known functions of Python, JavaScript, Ruby, Perl, PHP and Lua do. */
const verbs = table<Verb>(() => ({
  'system popen Popen run call check_call check_output getoutput exec execSync execFile execFileSync spawn spawnSync shell_exec passthru execute execvp execv script':
    'run',
  'eval Function': 'eval',
  'rmtree rm_rf rm_r remove_tree remove_dir remove_entry removedirs rimraf removeSync emptyDirSync': 'tree',
  'remove unlink unlinkSync rm rmSync rmdir rmdirSync rm_f delete': 'delete',
  'write writeFile writeFileSync appendFile appendFileSync createWriteStream write_text write_bytes file_put_contents writeTextFile truncate truncateSync chmod chmodSync':
    'write',
  'read readFile readFileSync createReadStream read_text read_bytes file_get_contents readTextFile readlines': 'read',
  'open openSync fopen': 'open',
  'copy copy2 copyfile copytree copyFile copyFileSync cpSync cp symlink symlinkSync': 'copy',
  'move rename renameSync replace mv': 'move',
  'urlopen urlretrieve fetch requests httpx socket Socket fsockopen TCPSocket LWP': 'fetch',
  'b64decode b32decode a85decode decodebytes unhexlify fromhex atob decode64 decode_base64 base64_decode': 'decode',
}))

/** Names so common that, as methods, they count only on one of the modules. */
const COMMON_NAMES = 'run call exec execute remove delete write read readlines copy move rename replace truncate'
const MODULES = 'os subprocess sp shutil fs promises cp child_process File FileUtils IO Kernel Deno Bun'

/** A program's tokens, and the strings last assigned to each name. */
interface Source {
  tokens: string[]
  names: Map<string, string[]>
  /** What each variable of a loop takes in turn, each as the strings that it is made of. */
  loops: Map<string, string[][]>
  /** Other names for the modules. */
  modules: Set<string>
}

export const isString = (token = ''): boolean => token[0] === '"' || token[0] === "'" || token[0] === '`'

export function stringOf(token: string): string {
  const quote = token.length >= 6 && token[1] === token[0] ? 3 : 1
  const text = unescaped(token.slice(quote, -quote))
  return token[0] === '`' ? text.replace(/\$\{(process\.env\.HOME|os\.homedir\(\))\}/g, '~') : text
}

function tokensOf(scope: Scope, code: Value): string[] {
  scope.budget.spend('text', code.text.length)
  return code.text.match(TOKEN) ?? []
}

/** The arguments that start at `at`, each as the strings that it is made of. Ruby and Perl need no brackets. */
function argumentsAt({ tokens, names }: Source, at: number): string[][] {
  const args: string[][] = [[]]
  const bracketed = tokens[at] === '('
  for (let i = at, depth = bracketed ? 0 : 1; i < Math.min(tokens.length, at + LONGEST_CALL); i++) {
    const token = tokens[i] as string
    const joinsString =
      (tokens[i - 1] === '+' && isString(tokens[i - 2])) || (tokens[i + 1] === '+' && isString(tokens[i + 2]))
    if (among('homedir home HOME \'HOME\' "HOME"', token)) args[args.length - 1] = ['~']
    else if (among('( [ {', token)) depth++
    else if (among(') ] }', token)) depth--
    else if ((token === ';' || token === '\n') && depth === 1 && !bracketed) break
    else if (token === ',' && depth === 1) args.push([])
    else if (isString(token) || names.get(token)?.length) args.at(-1)?.push(...(names.get(token) ?? [stringOf(token)]))
    if (depth === 0) break
    if (joinsString && args.at(-1)?.length === (tokens[i + 1] === '+' ? 0 : 1) && !isString(token))
      args.at(-1)?.push('$value')
  }
  return args
}

/** The arguments of the call named at `at`. For a method of a path object, that is what comes before the dot. */
function operandsOf(source: Source, at: number): string[][] {
  const { tokens } = source
  const onPath = /_(text|bytes)$/.test(tokens[at] as string) || (tokens[at - 1] === '.' && tokens[at + 2] === ')')
  const opensPath = tokens[at] === 'open' && /^.[rwax][bt+]*.$/.test(tokens[at + 2] ?? '') && tokens[at - 1] === '.'
  if (!onPath && !opensPath) return argumentsAt(source, at + 1)
  const before = tokens.slice(Math.max(0, at - 24), at)
  const start = tokens[at - 2] === ')' ? before.findLastIndex((token) => among('Path ;', token) || token === '\n') : -2
  return [argumentsAt({ ...source, tokens: ['', ...before.slice(start)] }, 0).flat(), ...argumentsAt(source, at + 1)]
}

function followCall(scope: Scope, verb: Verb, args: string[][], recursive: boolean): Value | undefined {
  if (verb === 'run') {
    const words = args.flat().map((text) => withHome(scope, known(text)))
    const [line = ''] = args[0] ?? []
    return /\s/.test(line) ? runShell(scope, known((args[0] as string[]).join(''))) : runCommand(scope, words)
  }
  const paths = args.map((parts) => withHome(scope, known(parts.join('/').slice(0, LONGEST_PATH))))
  return followFileCall(scope, verb, paths, { recursive })
}

/** Follows a call that deletes, writes or reads a file, and gives what it reads. */
export function followFileCall(
  scope: Scope,
  verb: Verb,
  paths: Value[],
  { recursive = false, measured = false },
): Value | undefined {
  const [first = known(''), second = known(''), third] = paths
  // A name with a wildcard stands for what a loop's search finds. The loop may spare some, so it never empties a folder.
  const found =
    isWild(first.text) && !first.unknown
      ? { ...first, text: first.text.replace(/(^|\/)\*$/, '$1?*'), glob: true }
      : first
  if (verb === 'tree' || verb === 'delete') remove(scope, found, { recursive: verb === 'tree' || recursive })
  if (verb === 'move') remove(scope, first, { moved: true })
  if (verb === 'copy' || verb === 'move') write(scope, second, read(scope, first))
  // Perl puts the mode before the name, and the others after it.
  const arrow = verb === 'open' ? paths.find(({ text }) => text[0] === '>') : undefined
  const hasMode = verb === 'open' && paths.slice(1).some(({ text }) => /^([wax]|r\+)[bt+]*$/.test(text))
  if (arrow) write(scope, third ?? withText(arrow, arrow.text.replace(/^>+ */, '')))
  else if (verb === 'write' || hasMode) write(scope, first)
  else if (verb === 'read' || verb === 'open') return read(scope, first.text ? first : (third ?? second), { measured })
  return undefined
}

/** The origin of what is printed, if the token at `at` names the environment. */
function environmentShown(scope: Scope, tokens: string[], at: number): number {
  if (!tokens.slice(Math.max(0, at - 8), at).some((token) => among('p print log puts dumps stringify', token))) return 0
  const name = tokens.slice(at + 1, at + 5).find((token) => /\w/.test(token) && token !== 'get') ?? ''
  if (among(') ;', tokens[at + 1] ?? ';') || among('to_h inspect copy', name))
    return tokens[at - 3] === 'in' ? 0 : originMask('environment')
  const isCompared = tokens.slice(at + 3, at + 8).some((token) => among('is undefined nil length', token))
  const isCondition = tokens[at + 3] === '?' && isString(tokens[at + 4])
  const isMeasured = tokens.slice(Math.max(0, at - 5), at).some((token) => among('bool Boolean len ! if', token))
  return isCompared || isCondition || isMeasured
    ? 0
    : variable(scope, name.replace(/\W/g, ''), '').from & originMask('secret-value')
}

export function verbAt({ tokens, modules }: Pick<Source, 'tokens' | 'modules'>, at: number): Verb | undefined {
  const name = tokens[at] as string
  const receiver =
    tokens[at - 2] === ')' && isString(tokens[at - 3])
      ? stringOf(tokens[at - 3] as string).replace('node:', '')
      : (tokens[at - 2] ?? '')
  return tokens[at - 1] === '.' && among(COMMON_NAMES, name) && !among(MODULES, receiver) && !modules.has(receiver)
    ? undefined
    : verbs(name)
}

/** The parts of a glob for the files that a loop takes in turn, if it goes over a search or a folder. */
function namesLooped(source: Source, at: number): string[] {
  const rest = source.tokens.slice(at, at + LONGEST_CALL)
  const end = rest.findIndex((token) => among(': { ; ]', token) || token === '\n')
  const tokens = end < 0 ? rest : rest.slice(0, end)
  const parts = argumentsAt({ ...source, tokens }, 0)[0] ?? []
  // A search in a folder that is not known says nothing of the working directory.
  const isMethod = tokens.includes('rglob') || (tokens.includes('glob') && !among('glob globSync', tokens[0] ?? ''))
  if (parts.length < (isMethod ? 2 : 1)) return []
  if (tokens.includes('rglob')) return [...parts.slice(0, -1), '**', ...parts.slice(-1)]
  if (tokens.includes('iterdir')) return [...parts, '?*']
  if (tokens.includes('listdir') || tokens.includes('readdirSync')) return ['?*']
  return parts.some(isWild) ? parts : []
}

function itemsLooped(source: Source, at: number): string[][] {
  const { tokens } = source
  if (!among('[ (', tokens[at] ?? '')) return [namesLooped(source, at)]
  const listed = argumentsAt({ ...source, tokens: ['(', ...tokens.slice(at + 1, at + LONGEST_CALL)] }, 0)
  return listed.slice(0, MAX_ROUNDS)
}

/** The source as it is in each round of a loop whose variable the call at `at` uses. */
function roundsAt(source: Source, at: number): Source[] {
  const name = source.tokens.slice(Math.max(0, at - 2), at + 16).find((token) => source.loops.has(token)) ?? ''
  return (
    source.loops.get(name)?.map((item) => ({ ...source, names: new Map(source.names).set(name, item) })) ?? [source]
  )
}

/** Remembers the strings that a name is given, and other names for the modules. */
function noteNames(source: Source, at: number): void {
  const [token = '', next, after] = source.tokens.slice(at, at + 3)
  if (next === '=' && after !== '=' && !isString(token) && !among('( ,', source.tokens[at - 1] ?? '')) {
    source.names.set(token, (argumentsAt(source, at + 2)[0] ?? []).slice(0, 16))
    source.loops.delete(token)
  }
  if (among('in of', next ?? '') && source.tokens.slice(Math.max(0, at - 3), at).includes('for'))
    source.loops.set(token, itemsLooped(source, at + 2))
  if (next === 'as' && after && among(MODULES, token)) source.modules.add(after)
}

/** The origins of what a token gives the program, apart from any call. */
export function obtainedAt(scope: Scope, tokens: string[], at: number, verb: Verb | undefined): number {
  const token = tokens[at] as string
  if (among('environ env ENV getenv', token)) return environmentShown(scope, tokens, at)
  if (token === 'stdin') return scope.stdin.from
  if (verb === 'fetch') return originMask('download')
  const decodes = verb === 'decode' || (among(`'base64' "base64"`, token) && tokens[at - 1] === ',')
  return decodes ? originMask('decoded') : 0
}

/** Follows the call named at `at`, if it is one. It `evaluates` if it runs something that is not spelled out. */
function followCallAt(scope: Scope, source: Source, at: number, verb: Verb): { from: number; evaluates: boolean } {
  const { tokens } = source
  const [token, next = '', argument] = tokens.slice(at, at + 3)
  const isCall = next === '(' || isString(next) || verb === 'open' || (verb === 'eval' && next === ')')
  if (!isCall) return { from: 0, evaluates: false }
  const args = operandsOf(source, at)
  const [text, ...more] = args[0] ?? []
  const isEval = verb === 'eval' || (token === 'exec' && tokens[at - 1] !== '.')
  const isLiteral = isString(next === '(' ? argument : next) || argument === '['
  if (isEval && text && more.length === 0) followCode(scope, known(text))
  return {
    from: followCall(scope, verb, args, tokens.slice(at, at + 32).includes('recursive'))?.from ?? 0,
    evaluates: (isEval || verb === 'run') && (!isLiteral || /^(\/bin\/)?(ba)?sh( -i| <|$)/.test(text ?? '')),
  }
}

/** A statement that is handed to a database driver counts as if a client ran it. */
export function followQuery(scope: Scope, tokens: string[], at: number): void {
  const isQuery = tokens[at - 1] === '.' && among('execute executescript query exec', tokens[at] as string)
  if (!isQuery) return
  const [text = '', next] = tokens.slice(at + 2, at + 6).filter((token) => token !== '\n')
  const sql = isString(text) ? stringOf(text).trim() : ''
  // The condition of a DELETE may be in a string that is added to this one.
  const destroys = /^(DROP|TRUNCATE) /i.test(sql) || (/^DELETE FROM /i.test(sql) && next === ')')
  const namesScratch = (token: string) => /:memory:|^.\/tmp\/[^'"]*\.(db|sqlite)/.test(token)
  if (destroys && !tokens.some(namesScratch) && !isVetted(scope))
    runCommand({ ...scope, stdin: known(sql) }, [known('sql')])
}

/** Follows the plain calls in a program's text. It is always opaque, since the rest may do anything. */
export function followCode(outer: Scope, code: Value): Value {
  execute(outer, { ...code, unknown: true })
  const scope = deeper(outer, { indirect: true, stdin: known('') })
  const { findings } = scope
  const tokens = tokensOf(scope, code)
  const source: Source = { tokens, names: new Map(), loops: new Map(), modules: new Set() }
  const runsBackticks = among('perl ruby php', outer.via.at(-1) ?? '')

  let obtained = 0
  let evaluates = false
  for (const [at, token] of tokens.entries()) {
    noteNames(source, at)
    followQuery(scope, tokens, at)
    if (token[0] === '`' && (runsBackticks || tokens[at - 1] === '$')) runShell(scope, known(stringOf(token)))
    if (obtained & originMask('download') && /^.https?:\/\/\S+$/.test(token))
      scope.findings.hosts.add(hostIn(stringOf(token)))
    const verb = verbAt(source, at)
    obtained |= obtainedAt(outer, tokens, at, verb)
    for (const call of verb ? roundsAt(source, at).map((round) => followCallAt(scope, round, at, verb)) : []) {
      obtained |= call.from
      evaluates ||= call.evaluates
    }
  }
  if (tokens.includes('fork') && tokens.includes('while') && tokens.length < 24) findings.forks = true
  return noteFlows(scope, obtained, evaluates)
}

/** All that a program obtains may reach whatever it runs, sends or prints. */
export function noteFlows({ findings }: Scope, obtained: number, evaluates: boolean): Value {
  if (evaluates) findings.executes |= obtained
  if (obtained & originMask('download')) findings.sends |= obtained & originMask('secret-file', 'environment')
  return unknown(obtained)
}

/** Follows the commands and output files in an awk program. */
export function followAwk(scope: Scope, program: Value): Value {
  const tokens = tokensOf(scope, program)
  for (const [i, token] of tokens.entries()) {
    const [before, after] = [tokens[i - 1], tokens[i + 1]]
    if (token === 'system' && after === '(' && !isString(tokens[i + 2]))
      execute(scope, unknown(scope.stdin.from | originMask('input')))
    if (token[0] !== '"') continue
    const text = withText(program, stringOf(token))
    const piped = before === '|' && tokens[i - 2] !== '|'
    if (piped || tokens[i - 2] === 'system' || (after === '|' && tokens[i + 2] === 'getline'))
      runShell(deeper(scope, { indirect: true, stdin: piped ? unknown(scope.stdin.from) : known('') }), text)
    else if (before === '<' && tokens.slice(Math.max(0, i - 3), i).includes('getline')) read(scope, text)
    else if (before === '>' && /^[\w.~-]*[/.]\w[\w./-]*$/.test(text.text)) write(scope, text)
  }
  return unknown()
}
