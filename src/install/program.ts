import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join, resolve, sep } from 'node:path'
import { realpath } from '../base/disk.ts'
import { Failure, messageOf } from '../base/failure.ts'
import { attempt, storePath } from '../base/files.ts'
import { isAtOrInside } from '../base/paths.ts'
import type { Environment } from '../base/world.ts'
import { placesOnPath } from './executables.ts'
import { type Finding, note } from './finding.ts'
import type { Machine } from './setup.ts'

const NAME = 'xiangxin-hook'
const IS_BINARY = Boolean(process.versions.bun)

/** The file that is running: the binary, or the package's `dist/cli.js`. */
const runningFile = (): string => realpath(IS_BINARY ? process.execPath : (process.argv[1] as string))

const SHARED_PLACE =
  process.platform === 'win32' ? `C:\\Program Files\\xiangxin\\${NAME}.exe` : `/usr/local/bin/${NAME}`

function copyPlace(home: string): string {
  if (!IS_BINARY) return storePath(home, 'package', 'dist', 'cli.js')
  return join(home, '.local', 'bin', process.platform === 'win32' ? `${NAME}.exe` : NAME)
}

function isInSourceTree(folder: string, home: string): boolean {
  if (isAtOrInside(home, folder) || folder === dirname(folder)) return false
  return fs.existsSync(join(folder, 'package.json')) || isInSourceTree(dirname(folder), home)
}

/** In a clone, a project's dependencies, a download or a temporary folder: all are moved or deleted without a thought. */
function isTemporary(path: string, home: string): boolean {
  const [owner = path] = path.split(`${sep}node_modules${sep}`)
  if (isInSourceTree(owner, home)) return true
  if (isAtOrInside(path, home)) return isAtOrInside(path, join(home, 'Downloads'))
  return [tmpdir(), '/tmp'].some((folder) => isAtOrInside(path, realpath(folder)))
}

/** The next release will have another path. */
const isVersioned = (path: string, home: string): boolean => /\d\.\d|[\\/]v\d+[\\/]/.test(path.replace(home, ''))

/** A path to a file that will outlast a clean-up and an upgrade. A link comes first, since upgrades move its target. */
function lastingPath(file: string, links: string[], home: string): string | undefined {
  if (isTemporary(file, home)) return undefined
  const lasts = (path: string) => realpath(path) === file && !isTemporary(path, home) && !isVersioned(path, home)
  return [...links, file].find(lasts)
}

/** The words that will go on starting this program. They name a copy, yet to be made, if its own path will not last. */
export function stableProgram(home: string, env: Environment): string[] {
  const invoked = resolve(IS_BINARY ? process.argv0 : (process.argv[1] as string))
  const ours = lastingPath(runningFile(), [...placesOnPath(NAME, env), invoked], home) ?? copyPlace(home)
  if (IS_BINARY) return [ours]
  return [lastingPath(realpath(process.execPath), placesOnPath('node', env), home) ?? process.execPath, ours]
}

/** Whether every user can run or enter a path, and only root can change it. */
function isRootsForAll(path: string): boolean {
  const { uid, mode } = fs.statSync(path)
  return process.platform === 'win32' ? path === SHARED_PLACE : uid === 0 && (mode & 0o003) === 0o001
}

const isShared = (path: string): boolean => isRootsForAll(path) && (path === dirname(path) || isShared(dirname(path)))

/** Like `stableProgram`, for all the users of a machine. */
export function sharedProgram(home: string, env: Environment): Pick<Machine, 'program' | 'sharesCopy'> {
  if (!IS_BINARY) throw new Failure('--managed needs the binary, since not every user may be able to run this Node')
  const [lasting = ''] = stableProgram(home, env)
  const isUsable = realpath(lasting) === runningFile() && [lasting, runningFile()].every(isShared)
  return isUsable ? { program: [lasting] } : { program: [SHARED_PLACE], sharesCopy: true }
}

/** The files to copy, each with its new place. The file that hosts start comes last. */
function filesToCopy({ program, home, sharesCopy }: Machine): [from: string, to: string][] {
  const [from, to] = [runningFile(), copyPlace(home)]
  if (sharesCopy) return [[from, SHARED_PLACE]]
  if (program.at(-1) !== to || (realpath(to) === from && !isTemporary(from, home) && !isVersioned(from, home)))
    return []
  if (IS_BINARY) return [[from, to]]
  const modules = fs.readdirSync(join(from, '../lib'), { recursive: true, encoding: 'utf8' })
  const names = ['../package.json', ...modules.filter((name) => name.endsWith('.js')).map((name) => `lib/${name}`)]
  return [...names, 'cli.js'].map((name) => [join(from, '..', name), join(to, '..', name)])
}

const isCopyOf = (from: string, to: string): boolean =>
  attempt(() => fs.lstatSync(to).isFile() && fs.readFileSync(to).equals(fs.readFileSync(from))) ?? false

const outdatedFiles = (machine: Machine) =>
  filesToCopy(machine).filter(([from, to]) => !isCopyOf(from, to) || (machine.sharesCopy && !isRootsForAll(to)))

/** Windows lets a running program be renamed, but not replaced. What is moved aside goes with a later upgrade. */
function moveAside(program: string): void {
  const folder = dirname(program)
  const isAside = (name: string) => name.startsWith(basename(program)) && /\.\d+\.old$/.test(name)
  fs.renameSync(program, `${program}.${Date.now()}.old`)
  for (const name of fs.readdirSync(folder).filter(isAside)) attempt(() => fs.rmSync(join(folder, name)))
}

/** By renaming, so that an agent at work never meets half a program. */
function copy(from: string, to: string): void {
  const draft = `${to}.${process.pid}.tmp`
  try {
    fs.mkdirSync(dirname(to), { recursive: true })
    // Linux caches a file from one large write in large pages, which makes each start quicker.
    fs.writeFileSync(draft, fs.readFileSync(from), { mode: 0o755 })
    if (process.platform === 'win32' && fs.existsSync(to)) moveAside(to)
    fs.renameSync(draft, to)
  } catch (error) {
    attempt(() => fs.rmSync(draft))
    throw new Failure(`cannot copy this program to ${to}, so no settings were changed: ${messageOf(error)}`)
  }
}

/** Puts this program where `machine.program` names it, and gives what to tell the user. */
export function settleProgram(machine: Machine, dryRun = false): string[] {
  const file = machine.program.at(-1) as string
  const outdated = outdatedFiles(machine)
  const steps: string[] = []
  if (outdated.length > 0) steps.push(`${dryRun ? 'Would copy' : 'Copied'} this program to ${file}, for agents to run.`)
  if (dryRun) return steps
  fs.mkdirSync(storePath(machine.home), { recursive: true, mode: 0o700 })
  for (const [from, to] of outdated) copy(from, to)
  if (placesOnPath(NAME, machine.env).length === 0) {
    const way = IS_BINARY ? `Add ${dirname(file)} to it` : 'Install the package globally'
    steps.push(`${NAME} is not on your PATH. ${way}, for the commands that our messages name.`)
  }
  return steps
}

/** What may be amiss with the program that hosts run. */
export function programFindings(machine: Machine): Finding[] {
  const [first = '', script] = machine.program
  const file = script ?? first
  const findings: Finding[] = []
  if (fs.existsSync(file) && outdatedFiles(machine).length > 0)
    findings.push(note(`${file} differs from the program that you ran`, `Run \`${NAME} install\` to replace it.`))
  if (script && isVersioned(first, machine.home))
    findings.push(note(`tool calls will be blocked if ${first} is removed`, 'Install the binary, which needs no Node.'))
  return findings
}
