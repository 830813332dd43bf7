import { resolve } from 'node:path'
import { isAtOrInside, realpath } from '../../base/disk.ts'
import { messageOf } from '../../base/failure.ts'
import { homeOf, storePath } from '../../base/files.ts'
import type { Environment, Place } from '../../base/world.ts'
import type { Effects } from '../../effects/effects.ts'
import type { ActiveProfile, Config, RuleGroup } from '../language/rule.ts'
import { readRuleFile } from '../validate/read.ts'
import { COMPANY_FOLDERS, withCompany } from './company.ts'
import { withFolderContents } from './folders.ts'
import { groupsOf, type Layer, pathFrom } from './groups.ts'
import { parsedStore } from './parse-cache.ts'
import { isMisnamed, projectsAbove, ruleFilesAt, ruleFilesIn } from './project.ts'
import { type Reached, reachedBy, ruleFoldersBeneath } from './reach.ts'
import { type PinnedPart, trustGate } from './untrusted.ts'

export interface LayerOptions {
  env: Environment
  cwd: string
  /** Where the conversation started, if not at `cwd`. */
  start?: string
  /** `--config`: this file alone, trusted. */
  config?: string
  /** The active profiles, since a built-in one brings its pack. */
  profiles?: ActiveProfile[]
  /** Include what awaits trust, to test rules without acting on them. */
  untrusted?: boolean
  /** Further folders whose rules apply: those that a call touches, or `all` beneath the project's root. */
  reached?: Reached[] | 'all'
  /** Write nothing: no parsed copy of a file, and no note of what is trusted. */
  readOnly?: boolean
}

/** A rule file that did not load. */
export interface LoadProblem {
  file: string
  /** With the file, line and cause. */
  message: string
  /** Its last version that loaded is in force. */
  hasFallback: boolean
}

export interface Layers {
  place: Place
  groups: RuleGroup[]
  /** Every rule file that was found, loaded or not. */
  files: string[]
  /** Every log that some file in force names. */
  logs: string[]
  problems: LoadProblem[]
  waiting: PinnedPart[]
}

async function loadFile(
  file: string,
  home: string,
  problems: LoadProblem[],
  readOnly?: boolean,
): Promise<Config | undefined> {
  const store = parsedStore<Config>(home, file, readOnly)
  const parse = async (text: string) => (await import('./config.ts')).parseConfig(text, file)
  try {
    return await store.parsed(readRuleFile(file), parse)
  } catch (error) {
    const last =
      store.lastText === undefined ? undefined : await store.parsed(store.lastText, parse).catch(() => undefined)
    problems.push({ file, message: messageOf(error), hasFallback: last !== undefined })
    return last
  }
}

interface FoundFile {
  path: string
  /** Set for a file that came with a repository. */
  root?: string
  /** The call also works outside its folder, so its `disable` does not count. */
  isPartlyTouched?: boolean
}

/** The project root, and the rule files that apply in order, the user's first. */
function discover({ env, cwd, start, config, reached = [] }: LayerOptions, home: string) {
  const starts = [...new Set([start ?? cwd, cwd])].map(realpath)
  const projects = starts.flatMap((folder) => projectsAbove(folder, home))
  const root = projects[0]?.root ?? (starts[0] as string)
  const outerRoots = projects
    .map((project) => project.root)
    .filter((outer) => outer !== root && isAtOrInside(root, outer))
  if (config) return { root, outerRoots, users: [pathFrom('.', config, home)], others: [], misnamed: [] }

  const own = ruleFilesIn(home)
  const further = reached === 'all' ? ruleFoldersBeneath(root).map((folder) => ({ folder, holdsAll: true })) : reached
  const found: FoundFile[] = [
    ...projects.toReversed().flatMap((project) => project.files),
    ...further.flatMap(({ folder, holdsAll }) =>
      ruleFilesIn(folder).map((path) => ({ path, root: folder, isPartlyTouched: !holdsAll })),
    ),
  ]
  const misnamed = [...new Set([...own, ...found.map(({ path }) => path)])].filter(isMisnamed)
  const users = own.filter((path) => !isMisnamed(path))
  const others = found.filter(({ path }) => !isMisnamed(path))
  if (env.XIANGXIN_HOOKS_CONFIG?.trim()) {
    // A repository can set this variable, so it lends no trust to a file in the project.
    const path = pathFrom(root, env.XIANGXIN_HOOKS_CONFIG.trim(), home)
    const folders = [...projects.map((project) => project.root), ...starts].filter(
      (folder) => !isAtOrInside(home, folder),
    )
    const holder = folders.find((folder) => isAtOrInside(realpath(path), folder) || isAtOrInside(path, folder))
    others.push({ path: holder ? realpath(path) : path, root: holder })
  }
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

/** All the rules in force in a folder. It never throws for a bad file: see `problems`. */
export async function loadLayers(options: LayerOptions): Promise<Layers> {
  const home = realpath(homeOf(options.env))
  const { root, outerRoots, users, others, misnamed } = discover(options, home)
  const gate = trustGate(home, options.untrusted, options.readOnly)
  const files: string[] = []
  const problems: LoadProblem[] = []

  async function load(file: string, projectRoot?: string): Promise<Layer | undefined> {
    files.push(file)
    const config = await loadFile(file, home, problems, options.readOnly)
    return config && { config: projectRoot ? await gate.admitFile(config, projectRoot) : config, projectRoot }
  }

  async function loadPack(file: string, { config, projectRoot }: Layer): Promise<Layer | undefined> {
    if (!projectRoot || isAtOrInside(realpath(file), projectRoot)) return load(file, projectRoot)
    const message = `${config.source}: the pack ${file} is outside the project. Name it in ~/.xiangxin/hooks.yaml instead`
    problems.push({ file: config.source, message, hasFallback: false })
    return undefined
  }

  const [first, ...more] = users
  const layers = [(first && (await load(first))) || { config: { source: storePath(home, 'hooks.yaml'), rules: [] } }]
  for (const { path, root, isPartlyTouched } of [...more.map((path): FoundFile => ({ path })), ...others]) {
    const layer = await load(path, root)
    if (layer) layers.push(isPartlyTouched ? { ...layer, config: { ...layer.config, disable: [] } } : layer)
  }
  const companyFiles = COMPANY_FOLDERS.flatMap(ruleFilesAt)
  const company: Layer[] = []
  for (const file of companyFiles.filter((path) => !isMisnamed(path))) {
    const layer = await load(file)
    if (layer) company.push(layer)
  }
  const admitPack = (pack: Config, { config, projectRoot }: Layer) =>
    projectRoot ? gate.admitPack(pack, config.source) : pack
  const sources = { home, loadPack, admitPack, disable: company.flatMap(({ config }) => config.disable ?? []) }
  const own = await groupsOf(
    layers,
    sources,
    options.profiles?.map((it) => it.name),
  )
  const groups = await withCompany(own, company, sources)
  for (const file of [...misnamed, ...companyFiles.filter(isMisnamed)].filter((path) => !files.includes(path))) {
    files.push(file)
    const message = `${file}: a rule file is read only as hooks.yaml, hooks.yml or hooks.json. Rename or remove it`
    problems.push({ file, message, hasFallback: false })
  }
  for (const group of groups)
    if (group.origin !== 'pack' && !group.confinedTo && outerRoots.length > 0) group.outerRoots = outerRoots
  const logs = [...new Set(groups.flatMap((group) => group.settings.log ?? []))]
  const place = { cwd: resolve(options.cwd), root, home }
  return { place, groups: withFolderContents(groups, place), files, logs, problems, waiting: gate.waiting }
}

/** The same layers with the rules of the folders that a call reaches into, if there are any. */
export async function withReached(layers: Layers, options: LayerOptions, effects: Effects): Promise<Layers> {
  const reached = options.config ? [] : reachedBy(effects, layers.place)
  return reached.length > 0 ? loadLayers({ ...options, reached }) : layers
}
