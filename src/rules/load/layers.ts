import { resolve } from 'node:path'
import { realpath } from '../../base/disk.ts'
import { messageOf } from '../../base/failure.ts'
import { homeOf, storePath } from '../../base/files.ts'
import { languageOfLocale, type UserLanguage } from '../../base/language.ts'
import { isAtOrInside } from '../../base/paths.ts'
import type { Environment, Place } from '../../base/world.ts'
import type { Effects } from '../../calls/effects.ts'
import type { ActiveProfile, Config, Rule, RuleGroup } from '../language/rule.ts'
import { readRuleFile } from '../validate/read.ts'
import { COMPANY_FOLDERS, withCompany } from './company.ts'
import { type ConfigSearch, discover, type FoundFile } from './discover.ts'
import { fittedToDisk } from './folders.ts'
import { groupsOf, type Layer, type Owner } from './groups.ts'
import { parsedStore } from './parse-cache.ts'
import { isMisnamed, ruleFilesAt } from './project.ts'
import { reachedBy } from './reach.ts'
import { type PinnedPart, trustGate } from './untrusted.ts'

export interface LayerOptions extends ConfigSearch {
  /** The active profiles, since a built-in one brings its pack. */
  profiles?: ActiveProfile[]
  /** Include what awaits trust, to test rules without acting on them. */
  untrusted?: boolean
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
  /** It is the company's, or a pack that the company names. */
  isCompany?: boolean
}

export interface Layers {
  place: Place
  language: UserLanguage
  /** The user's rule file does not say `undo: false`. */
  keepsCopies: boolean
  /** No rule file says `resident: false`. */
  allowsResident: boolean
  groups: RuleGroup[]
  /** Every rule file that was found, loaded or not. */
  files: string[]
  /** Every log that some file in force names. */
  logs: string[]
  problems: LoadProblem[]
  waiting: PinnedPart[]
}

/** Reads rule files as far as they are trusted, and notes each file and each problem. */
function fileLoader(home: string, { untrusted, readOnly }: LayerOptions) {
  const gate = trustGate(home, untrusted, readOnly)
  const files: string[] = []
  const problems: LoadProblem[] = []

  async function read(file: string, isCompany?: boolean): Promise<Config | undefined> {
    const store = parsedStore<Config>(home, file, readOnly)
    const parse = async (text: string) => (await import('./config.ts')).parseConfig(text, file)
    try {
      return await store.parsed(readRuleFile(file), parse)
    } catch (error) {
      const { lastText } = store
      const last = lastText === undefined ? undefined : await store.parsed(lastText, parse).catch(() => undefined)
      problems.push({ file, message: messageOf(error), hasFallback: last !== undefined, isCompany })
      return last
    }
  }

  async function load(file: string, { projectRoot, isCompany }: Owner = {}): Promise<Layer | undefined> {
    files.push(file)
    const config = await read(file, isCompany)
    if (!config) return undefined
    return { config: projectRoot ? await gate.admitFile(config, projectRoot) : config, projectRoot, isCompany }
  }

  async function loadPack(file: string, namedBy: Layer): Promise<Layer | undefined> {
    const { config, projectRoot } = namedBy
    if (!projectRoot || isAtOrInside(realpath(file), projectRoot)) return load(file, namedBy)
    const message = `${config.source}: the pack ${file} is outside the project. Name it in ~/.xiangxin/hooks.yaml instead`
    problems.push({ file: config.source, message, hasFallback: false })
    return undefined
  }

  const admitPack = (pack: Config, { config, projectRoot }: Layer) =>
    projectRoot ? gate.admitPack(pack, config.source) : pack

  function rejectName(file: string, { isCompany }: Owner = {}): void {
    if (files.includes(file)) return
    files.push(file)
    const message = `${file}: a rule file is read only as hooks.yaml, hooks.yml or hooks.json. Rename or remove it`
    problems.push({ file, message, hasFallback: false, isCompany })
  }

  return { files, problems, waiting: gate.waiting, load, loadPack, admitPack, rejectName }
}

type Loader = ReturnType<typeof fileLoader>

async function loadAll({ load }: Loader, found: FoundFile[], isCompany?: boolean): Promise<Layer[]> {
  const layers: Layer[] = []
  for (const { path, root, isPartlyTouched } of found) {
    const layer = await load(path, { projectRoot: root, isCompany })
    if (layer) layers.push(isPartlyTouched ? { ...layer, config: { ...layer.config, disable: [] } } : layer)
  }
  return layers
}

const asFound = (path: string): FoundFile => ({ path })

/** All the rules in force in a folder. It never throws for a bad file: see `problems`. */
export async function loadLayers(options: LayerOptions): Promise<Layers> {
  const home = realpath(homeOf(options.env))
  const { root, outerRoots, users, others, misnamed } = discover(options, home)
  const loader = fileLoader(home, options)
  const { files, problems, waiting, loadPack, admitPack } = loader

  const [first, ...more] = users
  const user: Layer = (first && (await loader.load(first))) || {
    config: { source: storePath(home, 'hooks.yaml'), rules: [] },
  }
  const layers = [user, ...(await loadAll(loader, [...more.map(asFound), ...others]))]
  const companyFiles = COMPANY_FOLDERS.flatMap(ruleFilesAt)
  const company = await loadAll(loader, companyFiles.filter((path) => !isMisnamed(path)).map(asFound), true)

  const sources = { home, loadPack, admitPack, disable: company.flatMap(({ config }) => config.disable ?? []) }
  const profiles = options.profiles?.map((it) => it.name)
  const groups = await withCompany(await groupsOf(layers, sources, profiles), company, sources)
  for (const file of misnamed) loader.rejectName(file)
  for (const file of companyFiles.filter(isMisnamed)) loader.rejectName(file, { isCompany: true })
  for (const group of groups)
    if (group.origin !== 'pack' && !group.confinedTo && outerRoots.length > 0) group.outerRoots = outerRoots

  const logs = [...new Set(groups.flatMap((group) => group.settings.log ?? []))]
  const place = { cwd: resolve(options.cwd), root, home }
  const language = user.config.language ?? languageOfLocale(options.env)
  const worded = language === 'zh' ? groups.map((await import('./chinese.ts')).inChinese) : groups
  const allowsResident = [...layers, ...company].every(({ config }) => config.resident !== false)
  const keepsCopies = user.config.undo !== false
  const fitted = fittedToDisk(worded, place)
  return { place, language, keepsCopies, allowsResident, groups: fitted, files, logs, problems, waiting }
}

/** The user's language, for code that needs no rules. */
export const userLanguage = async (env: Environment): Promise<UserLanguage> =>
  (await loadLayers({ env, cwd: homeOf(env), readOnly: true })).language

/** The same layers with the rules of the folders that a call reaches into, if there are any. */
export async function withReached(layers: Layers, options: LayerOptions, effects: Effects): Promise<Layers> {
  const reached = options.config ? [] : reachedBy(effects, layers.place)
  return reached.length > 0 ? loadLayers({ ...options, reached }) : layers
}

export const someRule = ({ groups }: Layers, test: (rule: Rule) => boolean): boolean =>
  groups.some((group) => group.rules.some(test))
