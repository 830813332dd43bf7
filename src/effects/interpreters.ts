import { has, parseOptions, valuesOf } from './options.ts'
import { runCommand } from './run.ts'
import { deeper, type Handler, type Run, type Scope } from './scope.ts'
import { execute, runShell } from './shell.ts'
import { runScript } from './shells.ts'
import { among, table } from './table.ts'
import { contact, read, remove, spend, write } from './trace.ts'
import { bits, joined, known, retext, unescaped, unknown, type Value } from './value.ts'
import { isSecretName } from './variables.ts'
import { withHome } from './words.ts'
import { wrapped } from './wrappers.ts'

/** A string, a comment, a name or one other character, in any of the scripting languages. */
const TOKEN =
  /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|`[^`]*`?|(?<!\S)(?:#|\/\/) .*|[\w$]+|[^ \t\r]/g
const LONGEST_CALL = 200

type Verb = 'run' | 'eval' | 'tree' | 'delete' | 'write' | 'read' | 'open' | 'copy' | 'move' | 'fetch' | 'decode'

/** What the well-known functions of Python, JavaScript, Ruby, Perl, PHP and Lua do. */
const verbs = table<Verb>(() => ({
  'system popen Popen run call check_call check_output getoutput exec execSync execFile execFileSync spawn spawnSync shell_exec passthru execute execvp execv qx':
    'run',
  'eval Function': 'eval',
  'rmtree rm_rf rm_r remove_tree remove_dir remove_entry removedirs rimraf removeSync emptyDirSync': 'tree',
  'remove unlink unlinkSync rm rmSync rmdir rmdirSync rm_f delete': 'delete',
  'writeFile writeFileSync appendFile appendFileSync createWriteStream write_text write_bytes file_put_contents writeTextFile truncate truncateSync chmod chmodSync':
    'write',
  'readFile readFileSync createReadStream read_text read_bytes file_get_contents readTextFile readlines': 'read',
  'open openSync fopen': 'open',
  'copy copy2 copyfile copytree copyFile copyFileSync cpSync cp': 'copy',
  'move rename renameSync mv': 'move',
  'urlopen urlretrieve fetch requests httpx socket Socket LWP': 'fetch',
  'b64decode b32decode a85decode decodebytes unhexlify fromhex atob decode64 decode_base64 base64_decode': 'decode',
}))

const isString = (token: string): boolean => /^['"`]/.test(token)

function stringOf(token: string): string {
  const quote = /^("""|''')/.test(token) && token.length >= 6 ? 3 : 1
  return unescaped(token.slice(quote, -quote))
}

/** The arguments that start at `at`, each as the known strings in it. Ruby and Perl need no brackets. */
function argumentsAt(tokens: string[], at: number, names: Map<string, string[]>): string[][] {
  const args: string[][] = [[]]
  const bracketed = tokens[at] === '('
  for (let i = at, depth = bracketed ? 0 : 1; i < Math.min(tokens.length, at + LONGEST_CALL); i++) {
    const token = tokens[i] as string
    if (among('( [ {', token)) depth++
    else if (among(') ] }', token) && --depth === 0) break
    else if ((token === ';' || token === '\n') && depth === 1 && !bracketed) break
    else if (token === ',' && depth === 1) args.push([])
    else if (among('homedir home HOME', isString(token) ? stringOf(token) : token) && token !== "'home'")
      args.at(-1)?.push('~')
    else args.at(-1)?.push(...(isString(token) ? [stringOf(token)] : (names.get(token) ?? [])))
  }
  return args
}

function followCall(scope: Scope, verb: Verb, args: string[][], nearby: string[]): Value | undefined {
  const paths = args.map((parts) => withHome(scope, known(parts.join('/'))))
  const [first = known(''), second = known('')] = paths
  if (first.text.length > 4096 && verb !== 'run') return undefined
  if (verb === 'run') {
    const words = args.flat().map((text) => withHome(scope, known(text)))
    return args[0]?.length === 1 && /\s/.test(first.text) ? runShell(scope, first) : runCommand(scope, words)
  }
  if (verb === 'tree' || verb === 'delete') remove(scope, first, verb === 'tree' || nearby.includes('recursive'))
  if (verb === 'move') remove(scope, first, false, true)
  if (verb === 'copy' || verb === 'move') write(scope, second, read(scope, first))
  const writing =
    verb === 'write' || (verb === 'open' && paths.slice(1).some(({ text }) => /^([wax]|r\+)[bt+]*$/.test(text)))
  if (writing) write(scope, first)
  else if (verb === 'open' && first.text[0] === '>') write(scope, retext(first, first.text.replace(/^>+ */, '')))
  else if (verb === 'open' && second.text[0] === '>')
    write(scope, paths[2] ?? retext(second, second.text.replace(/^>+ */, '')))
  else if (verb === 'read' || verb === 'open') return read(scope, first.text ? first : (paths.at(-1) as Value))
  return undefined
}

/** Follows the plain calls in a program's text. It is always opaque, since the rest may do anything. */
export function followCode(outer: Scope, code: Value): Value {
  execute(outer, { ...code, unknown: true })
  spend(outer.trace, 'characters of shell text, expansions included', code.text.length)
  const scope = deeper(outer, { indirect: true, stdin: known('') })
  const tokens: string[] = code.text.match(TOKEN) ?? []
  const names = new Map<string, string[]>()
  const seen = new Set<Verb>()
  let [from, computed] = [0, false]
  for (const [i, token] of tokens.entries()) {
    const next = tokens[i + 1] ?? ''
    if (next === '=' && tokens[i + 2] !== '=' && !among('( ,', tokens[i - 1] ?? '')) {
      const value = argumentsAt(tokens, i + 2, names)[0] ?? []
      names.set(token, value.length <= 16 ? value : [])
    }
    if (among('environ env ENV getenv', token) && tokens[i - 1] !== 'import') {
      const name = tokens.slice(i + 1, i + 5).find((each) => /\w/.test(each) && each !== 'get') ?? ''
      const shown = tokens.slice(Math.max(0, i - 8), i).some((each) => among('print log puts dumps stringify', each))
      if (shown && next === ')') from |= bits('environment')
      else if (shown && isSecretName(name.replace(/\W/g, ''))) from |= bits('secret-value')
    }
    if (token[0] === '`' && among('perl ruby php', outer.via.at(-1) ?? '')) runShell(scope, known(stringOf(token)))
    if (/^.https?:\/\/\S+$/.test(token) && seen.has('fetch')) contact(scope, known(stringOf(token)))
    const verb = verbs(token) ?? (tokens[i - 2] === 'File' && among('read write', token) ? (token as Verb) : undefined)
    if (!verb) continue
    seen.add(verb)
    if (next !== '(' && !isString(next) && !(verb === 'open' && /^\w/.test(next))) continue
    spend(scope.trace, 'words', 10)
    let args = argumentsAt(tokens, i + 1, names)
    // A method of a path object works on what comes before the dot.
    if (/_(text|bytes)$/.test(token) || (tokens[i - 1] === '.' && tokens[i + 2] === ')')) {
      const start = tokens
        .slice(Math.max(0, i - 24), i)
        .reverse()
        .findIndex((each) => each === 'Path' || each === '\n' || each === ';')
      const own = tokens.slice(tokens[i - 2] === ')' && start >= 0 ? i - start - 1 : i - 2, i)
      args = [argumentsAt(own, 0, names).flat()]
    }
    const evaluates =
      verb === 'eval' ||
      (verb === 'run' && !among('run call execute', token) && tokens[i - 1] !== '.') ||
      (verb === 'run' && among('os subprocess pty', tokens[i - 2] ?? ''))
    const nearby = tokens.slice(i + 1, i + 24)
    computed ||= evaluates && (!isString(tokens[i + 2] ?? '') || token === 'spawn') && tokens[i + 2] !== '['
    if (args[0]?.length === 1 && (verb === 'eval' || token === 'exec')) followCode(scope, known(args[0][0] as string))
    from |= followCall(scope, verb, args, nearby)?.from ?? 0
    if (among('call spawn', token) && seen.has('fetch') && tokens.includes('dup2')) computed = true
  }
  if (computed)
    scope.trace.executes |=
      (seen.has('fetch') ? bits('download') : 0) |
      (seen.has('decode') ? bits('decoded') : 0) |
      (tokens.includes('stdin') ? outer.stdin.from : 0)
  if (seen.has('fetch')) scope.trace.sends |= from | outer.stdin.from
  return unknown(
    from |
      (seen.has('fetch') ? bits('download') : 0) |
      (seen.has('decode') ? bits('decoded') : 0) |
      (outer.stdin.from & bits('download')),
  )
}

/** Follows the commands and output files in an awk program. */
export function followAwk(run: Run, program: Value): void {
  const tokens: string[] = program.text.match(TOKEN) ?? []
  for (const [i, token] of tokens.entries()) {
    const [before, after] = [tokens[i - 1], tokens[i + 1]]
    if (token === 'system' && after === '(' && !isString(tokens[i + 2] ?? ''))
      execute(run.scope, unknown(run.scope.stdin.from | bits('input')))
    if (token[0] !== '"') continue
    const text = retext(program, stringOf(token))
    const piped = before === '|' && tokens[i - 2] !== '|'
    if (piped || tokens[i - 2] === 'system' || (after === '|' && tokens[i + 2] === 'getline'))
      runShell(wrapped(run, { indirect: true, stdin: piped ? unknown(run.scope.stdin.from) : known('') }), text)
    else if (before === '>' && /^\W*[/.]\w/.test(text.text)) write(run.scope, text)
  }
}

/** The options that give each interpreter its code, and the others that take a value. */
const interpreters = table<{ code: string; takes: string }>(() => ({
  'python pypy py': { code: '-c', takes: '-m -W -X' },
  'node nodejs bun deno tsx ts-node': {
    code: '-e --eval -p --print -pe',
    takes: '-r --require --import --loader --title --env-file',
  },
  ruby: { code: '-e', takes: '-r -I' },
  perl: { code: '-e -E', takes: '-M -I' },
  php: { code: '-r', takes: '-d -c' },
  'lua luajit rscript julia osascript': { code: '-e', takes: '-l' },
}))

function interpret(run: Run, language: { code: string; takes: string }): Value | undefined {
  const { program, args, scope } = run
  const options = parseOptions(args, `${language.code} ${language.takes}`, 0)
  const subcommand = among('deno bun', program) && among('run eval x', args[0]?.text ?? '') ? args[0]?.text : undefined
  const [first, ...rest] = subcommand ? parseOptions(args.slice(1), '', 0).operands : options.operands
  const codes = subcommand === 'eval' && first ? [first] : valuesOf(options, language.code)
  const inner = wrapped(run)
  if (codes.length > 0) {
    const files = has(options, '-n -p -i') && among('perl ruby', program) ? options.operands : []
    if (has(options, '-i')) for (const file of files) write(scope, file)
    return joined([followCode(inner, joined(codes, '\n')), ...files.map((file) => unknown(read(scope, file).from))])
  }
  const [module] = valuesOf(options, '-m')
  if (module || subcommand === 'x')
    return runCommand({ ...inner, implied: true }, module ? args.slice(args.indexOf(module)) : args.slice(1))
  if (first && /^https?:/.test(first.text)) execute(scope, unknown(bits('download')))
  if (first) return runScript({ ...run, scope: inner }, first, rest, followCode)
  return has(options, '-V -v --version -h --help --test') ? undefined : followCode(inner, scope.stdin)
}

/** The interpreters of scripting languages, whatever their version. */
export function interpreterHandler(program: string): Handler | undefined {
  const language = interpreters(program.replace(/(?<=[a-z])[\d.]{1,8}$/, ''))
  return language && ((run) => interpret(run, language))
}
