// What the well-known functions of Python, JavaScript, Ruby, Perl, PHP and Lua do.
import { among, table } from '../base/table.ts'
import { isWild } from '../base/wildcard.ts'
import type { Shell } from '../programs/spec.ts'
import { isWhollyUnknown, known, originMask, type Value, withText } from '../programs/value.ts'
import { isStringToken, stringIn } from './tokens.ts'

export type Verb = 'run' | 'eval' | 'tree' | 'delete' | 'write' | 'read' | 'open' | 'copy' | 'move' | 'fetch' | 'decode'

export const verbNamed = table<Verb>(() => ({
  'system popen Popen run call check_call check_output getoutput exec execSync execFile execFileSync spawn spawnSync shell_exec passthru execute execvp execv script':
    'run',
  'eval Function': 'eval',
  'rmtree rm_rf rm_r remove_tree remove_dir remove_entry rimraf removeSync emptyDirSync': 'tree',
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

/** Names so common that they count only as a module's: called on one, or imported. */
export const COMMON_NAMES = 'run call exec execute remove delete write read readlines copy move rename replace truncate'
export const LIBRARIES = 'os subprocess sp shutil fs promises cp child_process File FileUtils IO Kernel Deno Bun'

/** Follows a call that starts a program, given as shell text, as a list of words, or as a name and such a list. */
export function followProgramCall([first, second]: Value[], shell: Shell): void {
  if (!first) return
  const argv = first.items ?? (second?.items && [first, ...second.items])
  if (argv) shell.exec(argv.map((word) => shell.withHome(word)))
  else if (!isWhollyUnknown(first)) shell.run(first)
}

/** Follows a call that deletes, writes or reads a file, and gives what it reads. */
export function followFileCall(verb: Verb, args: Value[], shell: Shell, { recursive = false, measured = false }) {
  const paths = args.map((arg) => shell.withHome(arg))
  const [first = known(''), second = known(''), third] = paths
  // A name with a wildcard stands for what a loop's search finds. The loop may spare some, so it never empties a folder.
  const isFound = isWild(first.text) && !first.unknown
  const found = isFound ? { ...first, text: first.text.replace(/(^|\/)\*$/, '$1?*'), glob: true } : first
  if (verb === 'tree' || verb === 'delete') shell.remove(found, { recursive: verb === 'tree' || recursive })
  if (verb === 'move') shell.remove(first, { moved: true })
  if (verb === 'copy' || verb === 'move') shell.write(second, shell.read(first))
  // Perl puts the mode before the name, and the others after it.
  const perlMode = verb === 'open' ? paths.find(({ text }) => '<>'.includes(text[0] ?? ' ')) : undefined
  const file = perlMode ? (third ?? withText(perlMode, perlMode.text.replace(/^[<>]+ */, ''))) : first
  const opensToWrite = perlMode?.text[0] === '>' || paths.slice(1).some(({ text }) => /^([wax]|r\+)[bt+]*$/.test(text))
  if (verb === 'write' || (verb === 'open' && opensToWrite)) shell.write(file)
  else if (verb === 'read' || verb === 'open') return shell.read(file, { measured })
  return undefined
}

/** A statement that is handed to a database driver counts as if a client ran it. */
export function followQuery(tokens: string[], at: number, shell: Shell): void {
  const [text = '', next] = tokens.slice(at + 2, at + 6).filter((token) => token !== '\n')
  const sql = isStringToken(text) ? stringIn(text).trim() : ''
  // The condition of a DELETE may be in a string that is added to this one.
  const destroys = /^(DROP|TRUNCATE) /i.test(sql) || (/^DELETE FROM /i.test(sql) && next === ')')
  const namesScratch = (token: string) => /:memory:|^.\/tmp\/[^'"]*\.(db|sqlite)/.test(token)
  if (destroys && !tokens.some(namesScratch) && !shell.isVetted())
    shell.inner({ stdin: known(sql) }).exec([known('sql')])
}

/** The origin of what is printed, where the token at `at` names the environment. */
export function environmentShown(tokens: string[], at: number, shell: Shell): number {
  const hasNear = (from: number, to: number, words: string) =>
    tokens.slice(Math.max(0, at + from), at + to).some((token) => among(words, token))
  if (!hasNear(-8, 0, 'p print log puts dumps stringify')) return 0
  const name = tokens.slice(at + 1, at + 5).find((token) => /\w/.test(token) && token !== 'get') ?? ''
  const isWhole = among(') ;', tokens[at + 1] ?? ';') || among('to_h inspect copy', name)
  if (isWhole) return tokens[at - 3] === 'in' ? 0 : originMask('environment')
  const isCondition = tokens[at + 3] === '?' && isStringToken(tokens[at + 4])
  const isOnlyTested =
    isCondition || hasNear(3, 8, 'is undefined nil length') || hasNear(-5, 0, 'bool Boolean len ! if')
  return isOnlyTested ? 0 : shell.variable(name.replace(/\W/g, '')).from & originMask('secret-value')
}
