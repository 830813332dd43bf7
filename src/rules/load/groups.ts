import { dirname, join, resolve } from 'node:path'
import { PACKS, PROFILE_PACKS } from '../../packs/compiled.ts'
import {
  type Config,
  DEFAULT_SETTINGS,
  type Disabled,
  isPackPath,
  type RuleGroup,
  type Settings,
} from '../language/rule.ts'
import { tunedRules } from '../language/thresholds.ts'
import { type Disabling, withExactCalls, withoutDisabled } from './disable.ts'

/** Whose a rule file is. With neither of these, it is the user's. */
export interface Owner {
  /** Set for a file that came with a repository. */
  projectRoot?: string
  isCompany?: boolean
}

/** One rule file among those in force. */
export interface Layer extends Owner {
  config: Config
}

export interface Sources {
  home: string
  /** A rule file that `packs` names by path, or nothing if it cannot be used. */
  loadPack(path: string, namedBy: Layer): Promise<Layer | undefined>
  /** A built-in pack, less any part that the naming layer may not bring. */
  admitPack?(pack: Config, namedBy: Layer): Config
  /** What the company switches off of the built-in packs, for everyone. */
  disable?: Disabled[]
}

export const GUARD_PACK = 'self-protection'

export const PACK_NAMES = Object.keys(PACKS)

const built: Record<string, Config> = {}

/** A built-in pack, without its examples. */
export function builtInPack(name: string): Config {
  built[name] ??= PACKS[name]?.() as Config
  return built[name]
}

/** Resolves `~` and relative paths. */
export const pathFrom = (folder: string, path: string, home: string): string =>
  /^~(?:$|[\\/])/.test(path) ? join(home, path.slice(1)) : resolve(folder, path)

function settingsOf(config: Config, inherited: Settings, home: string): Settings {
  // What was said about one server does not hold for another.
  const server = config.base_url && config.base_url !== inherited.base_url ? undefined : inherited
  return {
    model: config.model ?? inherited.model,
    timeout_ms: config.timeout_ms ?? inherited.timeout_ms,
    on_error: config.on_error ?? inherited.on_error,
    max_chars: config.max_chars ?? inherited.max_chars,
    base_url: config.base_url ?? inherited.base_url,
    api: config.api ?? server?.api,
    send_prompts: config.send_prompts ?? server?.send_prompts,
    // Once off, it stays off in later files.
    relay: inherited.relay === false ? false : config.relay,
    thresholds: config.thresholds ? { ...inherited.thresholds, ...config.thresholds } : inherited.thresholds,
    log: config.log ? pathFrom(dirname(config.source), config.log, home) : inherited.log,
  }
}

interface Included {
  group: RuleGroup
  /** For each time that it was named: that name, and those of the packs that brought it in. */
  routes: string[][]
  /** The file that it is, and whether every layer that names it is in shadow. */
  layer?: Layer
  isShadow: boolean
}

const inShadow = (group: RuleGroup): RuleGroup => ({
  ...group,
  rules: group.rules.map((rule) => ({ ...rule, shadow: true })),
})

/** The user's `packs` add to `recommended`, unless the list is empty. A file's `shadow` covers it only if it is listed. */
const defaultPacks = ({ packs }: Config): string[] =>
  packs?.length === 0 || packs?.includes('recommended') ? [] : ['recommended']

function groupOf(
  { config, projectRoot }: Layer,
  origin: RuleGroup['origin'],
  inherited: Settings,
  home: string,
): RuleGroup {
  const settings = settingsOf(config, inherited, home)
  const isUsers = !projectRoot && !PACK_NAMES.includes(config.source)
  return { source: config.source, origin, isUsers, settings, rules: config.rules, confinedTo: projectRoot }
}

async function openPack(
  source: string,
  namedBy: Layer,
  inherited: Settings,
  sources: Sources,
): Promise<Included | undefined> {
  if (isPackPath(source)) {
    const layer = await sources.loadPack(source, namedBy)
    return layer && { group: groupOf(layer, 'pack', inherited, sources.home), routes: [], layer, isShadow: true }
  }
  const config = sources.admitPack?.(builtInPack(source), namedBy) ?? builtInPack(source)
  const group = groupOf({ config }, 'pack', inherited, sources.home)
  group.rules = tunedRules(config, inherited.thresholds)
  return { group, routes: [], isShadow: true }
}

/** The packs that the layers name, and those that these name in turn. `own` are the layers' groups. */
async function packsOf(layers: Layer[], own: RuleGroup[], sources: Sources, profiles: string[]): Promise<Included[]> {
  const included = new Map<string, Included>()

  async function include(names: string[], namedBy: Layer, inherited: Settings, through: string[], isShadow = false) {
    for (const name of names) {
      const source = isPackPath(name) ? pathFrom(dirname(namedBy.config.source), name, sources.home) : name
      if (own.some((group) => group.source === source)) continue
      const pack = included.get(source) ?? (await openPack(source, namedBy, inherited, sources))
      if (!pack) continue
      const { packs = [], shadow } = pack.layer?.config ?? builtInPack(name)
      const route = [name, ...through]
      const hasChanged = !included.has(source) || (pack.isShadow && !isShadow && !shadow)
      included.set(source, pack)
      pack.routes.push(route)
      pack.isShadow &&= isShadow || shadow === true
      if (hasChanged) await include(packs, pack.layer ?? namedBy, pack.group.settings, route, pack.isShadow)
    }
  }

  const profilePacks = PROFILE_PACKS.filter((name) => profiles.includes(name))
  // The user's layers go first, so that a pack named twice keeps the user's settings.
  for (const layer of [...layers.filter((it) => !it.projectRoot), ...layers.filter((it) => it.projectRoot)]) {
    const { settings } = own[layers.indexOf(layer)] as RuleGroup
    if (layer === layers[0]) await include([...defaultPacks(layer.config), ...profilePacks], layer, settings, [])
    await include(layer.config.packs ?? [], layer, settings, [], layer.config.shadow)
  }
  return [...included.values()]
}

const disablings = (entries: Disabled[] | undefined, home: string, projectRoot?: string): Disabling[] =>
  (entries ?? []).map((entry) => ({
    entry: entry.in ? { ...entry, in: pathFrom(projectRoot ?? home, entry.in, home) } : entry,
    isProjects: projectRoot !== undefined,
  }))

/**
 * The layers' own rules in order, then their packs'. The first layer is the user's: the others inherit its settings.
 * An active built-in profile adds its pack.
 */
export async function groupsOf(layers: Layer[], sources: Sources, profiles: string[] = []): Promise<RuleGroup[]> {
  const { home } = sources
  const own: RuleGroup[] = []
  for (const layer of layers)
    own.push(groupOf(layer, layer.projectRoot ? 'project' : 'user', own[0]?.settings ?? DEFAULT_SETTINGS, home))
  const included = await packsOf(layers, own, sources, profiles)

  const ruleFiles = [...layers, ...included.flatMap(({ layer }) => layer ?? [])]
  const ofFiles = ruleFiles.flatMap(({ config, projectRoot }) => disablings(config.disable, home, projectRoot))
  const withCompanys = [...ofFiles, ...disablings(sources.disable, home)]
  function finished(group: RuleGroup, disabled: Disabling[], isShadow?: boolean): RuleGroup {
    const exempted = group.source === GUARD_PACK ? group : withExactCalls(group, disabled)
    return isShadow ? inShadow(exempted) : exempted
  }
  const packs = included.flatMap(({ group, routes, layer, isShadow }) => {
    const disabled = layer ? ofFiles : withCompanys
    const left = withoutDisabled(group, routes, disabled)
    return left ? finished(left, disabled, isShadow) : []
  })
  return [...own.map((group, index) => finished(group, ofFiles, layers[index]?.config.shadow)), ...packs]
}

/** Whether the group is a built-in pack. */
export const isBuiltIn = ({ source }: RuleGroup): boolean => PACK_NAMES.includes(source)

/** Whether activating a profile would bring any rule into play. */
export const hasProfile = (groups: RuleGroup[], name: string): boolean =>
  groups.some((group) => group.rules.some((rule) => rule.profile === name))
