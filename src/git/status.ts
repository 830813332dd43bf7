// What one checkout holds that its HEAD does not, by git's own answer.
import { dirname } from 'node:path'
import { entryAt, exists } from '../base/disk.ts'
import { decodeNames } from '../base/file-names.ts'
import { attempt } from '../base/files.ts'
import { type Checkout, checkoutAt } from './checkout.ts'
import { blobOf, type GitBlob, holdsBlob, mayChangeUnseen, SUBMODULE_MODE } from './objects.ts'
import { type Git, settingsAt, withoutFilters } from './run.ts'

const STATUS = `status --porcelain=v2 -z --branch --no-ahead-behind --no-renames --untracked-files=all --ignored=matching
  --ignore-submodules=all`

export interface StatusEntry {
  path: string
  /** A `changed` file is in HEAD or in the index, and may be gone from the disk. */
  state: 'changed' | 'untracked' | 'ignored'
  /** Git does not look into an ignored folder, or into another repository. */
  isFolder?: boolean
  /** What HEAD holds at this path. */
  committed?: GitBlob
  /** What the index holds, if HEAD does not. */
  staged?: GitBlob
  /** The file on disk is as the index has it. */
  isAsStaged?: boolean
  isConflicted?: boolean
}

export interface Status {
  checkout: Checkout
  /** The id of HEAD, unless there is no commit yet. */
  commit?: string
  /** Unless HEAD is detached. */
  branch?: string
  entries: StatusEntry[]
  settings: Map<string, string>
  /** The top folders of the submodules that are checked out. What they hold is not among `entries`. */
  submodules: string[]
  /** Names the present state of the index, if that has no submodule and no file flagged as unchanged. */
  plainIndex?: string
  /** The folders that git could not open. */
  unreadable: string[]
  /** Whether the index has a file at or beneath a path that was asked about. A `.gitkeep` or the like does not count. */
  tracks(path: string): boolean
}

/** Reads one line of `git status --porcelain=v2`. */
function entryOf(line: string, root: string): StatusEntry {
  if (line[0] === '?' || line[0] === '!') {
    const isFolder = line.endsWith('/')
    const path = `${root}/${line.slice(2, isFolder ? -1 : undefined)}`
    return { path, state: line[0] === '?' ? 'untracked' : 'ignored', isFolder }
  }
  const fields = line.split(' ')
  // In a conflict, the second stage is what HEAD holds.
  if (line[0] === 'u') {
    const path = `${root}/${fields.slice(10).join(' ')}`
    return { path, state: 'changed', committed: blobOf(fields[4], fields[8]), isConflicted: true }
  }
  const [, [inIndex, onDisk] = '', , headMode, indexMode, , headId, indexId] = fields
  return {
    path: `${root}/${fields.slice(8).join(' ')}`,
    state: 'changed',
    committed: blobOf(headMode, headId),
    staged: inIndex === '.' ? undefined : blobOf(indexMode, indexId),
    isAsStaged: onDisk === '.',
  }
}

/** Pathspecs for the files that a filter strips on their way in, and that no filter makes whole again. */
function strippedFiles(settings: Map<string, string>): string[] {
  const filters = [...settings.keys()].flatMap((key) => /^filter\.([\w-]+)\.clean$/.exec(key)?.[1] ?? [])
  const isOneWay = (name: string) => (settings.get(`filter.${name}.smudge`) ?? 'cat') === 'cat'
  return filters.filter(isOneWay).map((name) => `:(attr:filter=${name})`)
}

interface IndexEntry {
  path: string
  blob: GitBlob
}

/** The entries in the output of `git ls-files -v -s -z` whose start matches a pattern. */
function indexEntries(listed: string, root: string, start: string): IndexEntry[] {
  const entries = `\0${listed}`.matchAll(new RegExp(`\\0(?=${start}). (\\d+) (\\w+) \\d\\t([^\\0]+)`, 'g'))
  return Array.from(entries, ([, mode = '', id = '', name]) => ({ path: `${root}/${name}`, blob: { mode, id } }))
}

const listIndex = (git: Git, folder: string, pathspecs: string[]): string =>
  git(folder, ['ls-files', '-v', '-s', '-z', '--full-name', '--', ...pathspecs])

function trackedPaths(index: string, root: string): Set<string> {
  const paths = new Set<string>()
  for (const { path } of indexEntries(index, root, '.')) {
    if (/\/\.(git)?(keep|ignore)$/.test(path)) paths.add(path)
    for (let each = path; !paths.has(each); each = dirname(each)) paths.add(each)
  }
  return paths
}

/** Adds what `git status` passes over: submodules, files that it is told to take as unchanged, and stripped ones. */
function addHidden(status: Status, git: Git, flagged: IndexEntry[]): void {
  const { root } = status.checkout
  const stripped = strippedFiles(status.settings)
  const isAskedAbout = ({ path }: { path: string }) => status.tracks(path)
  const doubtful = [
    ...flagged,
    ...(stripped.length > 0 ? indexEntries(listIndex(git, root, stripped), root, '.').filter(isAskedAbout) : []),
  ]
  const listed = new Map(status.entries.map((entry) => [entry.path, entry]))
  // A sparse checkout lacks such files on purpose, often whole folders of them.
  const isSparse = (status.settings.get('core.sparsecheckout') ?? 'false') !== 'false'
  let missingFolder = ''
  for (const { path, blob } of doubtful) {
    if (dirname(path) === missingFolder) continue
    if (isSparse && !exists(dirname(path))) missingFolder = dirname(path)
    else if (blob.mode === SUBMODULE_MODE) status.submodules.push(...(checkoutAt(path) ? [path] : []))
    else if ((!isSparse || exists(path)) && !holdsBlob(path, blob.id)) {
      const entry = listed.get(path)
      if (entry) entry.isAsStaged = false
      else status.entries.push({ path, state: 'changed', committed: blob })
    }
  }
}

/** Tells one state of an index from any other, since git replaces the whole file at each change. */
function stampOfIndex({ gitDir }: Checkout): string | undefined {
  const stats = entryAt(`${gitDir}/index`)
  return stats?.isFile() && !mayChangeUnseen(stats)
    ? `${stats.dev} ${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`
    : undefined
}

export interface StatusOptions {
  /** The folder from which the pathspecs are meant. */
  from?: string
  /** Gives the `plainIndex` of earlier answers. Such an index need not be listed again. */
  plainIndexes?(): string[] | undefined
}

/** The status of a checkout, or of the files in it that pathspecs name. Throws `NoAnswer`. */
export function statusOf(git: Git, checkout: Checkout, pathspecs: string[] = [], options: StatusOptions = {}): Status {
  const { root } = checkout
  const folder = (pathspecs.length > 0 && options.from) || root
  const stamp = stampOfIndex(checkout)
  const settings = settingsAt(git, root)
  const args = [...withoutFilters(settings), `--work-tree=${root}`, ...STATUS.split(/\s+/), '--', ...pathspecs]
  const { stdout, stderr } = git.raw(folder, args)
  const lines = decodeNames(stdout.toString('latin1')).split('\0')
  const header = (name: string) => lines.find((line) => line.startsWith(`# ${name} `))?.split(' ')[2]
  const [commit, branch] = [header('branch.oid'), header('branch.head')]
  const warnings = decodeNames(stderr.toString('latin1')).matchAll(/could not open directory '(.*)\/': /g)
  const index = stamp && options.plainIndexes?.()?.includes(stamp) ? undefined : listIndex(git, folder, pathspecs)
  const flagged = indexEntries(index ?? '', root, `[a-zS]|. ${SUBMODULE_MODE}`)
  let tracked: Set<string> | undefined
  const status: Status = {
    checkout,
    commit: commit === '(initial)' ? undefined : commit,
    branch: branch === '(detached)' ? undefined : branch,
    entries: lines.filter((line) => line && line[0] !== '#').map((line) => entryOf(line, root)),
    settings,
    submodules: [],
    plainIndex: pathspecs.length + flagged.length === 0 ? stamp : undefined,
    unreadable: Array.from(warnings, ([, name]) => `${root}/${name}`),
    tracks(path) {
      // Without an answer, the path is taken to hold sources.
      tracked ??= attempt(() => trackedPaths(index ?? listIndex(git, folder, pathspecs), root))
      return tracked?.has(path) ?? true
    },
  }
  addHidden(status, git, flagged)
  return status
}
