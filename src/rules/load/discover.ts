// Which rule files apply in a folder.
import { inListedCase, realpath } from '../../base/disk.ts'
import { homeOf } from '../../base/files.ts'
import { isAtOrInside } from '../../base/paths.ts'
import type { Environment } from '../../base/world.ts'
import { pathFrom } from './groups.ts'
import { isMisnamed, projectsAbove, ruleFilesIn } from './project.ts'
import { type Reached, ruleFoldersBeneath } from './reach.ts'

export interface ConfigSearch {
  env: Environment
  cwd: string
  /** Where the conversation started, if not at `cwd`. */
  start?: string
  /** `--config`: this file alone, trusted. */
  config?: string
  /** Further folders whose rules apply: those that a call touches, or `all` beneath the project's root. */
  reached?: Reached[] | 'all'
}

export interface FoundFile {
  path: string
  /** Set for a file that came with a repository. */
  root?: string
  /** The call also works outside its folder, so its `disable` does not count. */
  isPartlyTouched?: boolean
}

function reachedFiles(reached: ConfigSearch['reached'] = [], root: string): FoundFile[] {
  const folders = reached === 'all' ? ruleFoldersBeneath(root).map((folder) => ({ folder, holdsAll: true })) : reached
  return folders.flatMap(({ folder, holdsAll }) =>
    ruleFilesIn(folder).map((path) => ({ path, root: folder, isPartlyTouched: !holdsAll })),
  )
}

/** A repository can set the variable that names this file. So if it lies in the project's `folders`, it needs trust. */
function namedFile(path: string, folders: string[], home: string): FoundFile {
  const holds = (folder: string) => isAtOrInside(realpath(path), folder) || isAtOrInside(path, folder)
  const root = folders.find((folder) => !isAtOrInside(home, folder) && holds(folder))
  return { path: root ? realpath(path) : path, root }
}

/** The project root, and the rule files that apply in order, the user's first. */
export function discover({ env, cwd, start, config, reached }: ConfigSearch, home: string) {
  const starts = [...new Set([start ?? cwd, cwd])].map(realpath).map(inListedCase)
  const projects = starts.flatMap((folder) => projectsAbove(folder, home))
  const roots = projects.map((project) => project.root)
  const root = roots[0] ?? (starts[0] as string)
  const outerRoots = roots.filter((outer) => outer !== root && isAtOrInside(root, outer))
  if (config) return { root, outerRoots, users: [pathFrom('.', config, home)], others: [], misnamed: [] }

  const own = ruleFilesIn(home)
  const found: FoundFile[] = [...projects.toReversed().flatMap(({ files }) => files), ...reachedFiles(reached, root)]
  const misnamed = [...new Set([...own, ...found.map(({ path }) => path)])].filter(isMisnamed)
  const users = own.filter((path) => !isMisnamed(path))
  const others = found.filter(({ path }) => !isMisnamed(path))
  const named = env.XIANGXIN_HOOKS_CONFIG?.trim()
  if (named) others.push(namedFile(pathFrom(root, named, home), [...roots, ...starts], home))
  const isNew = ({ path }: FoundFile, index: number) =>
    !users.includes(path) && others.findIndex((other) => other.path === path) === index
  return { root, outerRoots, users, others: others.filter(isNew), misnamed }
}

/** The first rule file that applies in a folder: the one named, else the variable's, the nearest project's or the user's. */
export function findConfig(cwd = process.cwd(), explicit?: string): string | undefined {
  const home = realpath(homeOf(process.env))
  if (explicit) return pathFrom(cwd, explicit, home)
  const { users, others } = discover({ env: process.env, cwd }, home)
  return others.at(-1)?.path ?? users[0]
}
