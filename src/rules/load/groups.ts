import { dirname, join, resolve } from 'node:path'
import { PACKS, PROFILE_PACKS } from '../../packs/compiled.ts'
import {
  type CallExemption,
  type Config,
  DEFAULT_SETTINGS,
  type Disabled,
  isPackPath,
  type RuleGroup,
  SELECTOR_KEYS,
  type Settings,
} from '../language/rule.ts'
import { tunedRules } from '../language/thresholds.ts'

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
  return {
    model: config.model ?? inherited.model,
    timeout_ms: config.timeout_ms ?? inherited.timeout_ms,
    on_error: config.on_error ?? inherited.on_error,
    max_chars: config.max_chars ?? inherited.max_chars,
    base_url: config.base_url ?? inherited.base_url,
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

/** What is left of a pack. It goes only if every route to it is disabled, so a part that is named outlives its whole. */
function withoutDisabled({ group, routes }: Included, entries: Disabled[]): RuleGroup[] {
  if (entries.length === 0) return [group]
  const isPartial = (entry: Disabled) => SELECTOR_KEYS.some((key) => entry[key])
  const off = new Set(entries.filter((entry) => !isPartial(entry)).map((entry) => entry.id))
  if (off.has(group.source) || routes.every((route) => route.some((name) => off.has(name)))) return []
  const names = routes.flat()
  const exemptions = entries
    .filter(isPartial)
    .map((entry) => (names.includes(entry.id) ? { ...entry, id: group.source } : entry))
  return [{ ...group, rules: group.rules.filter((rule) => !off.has(rule.id)), exemptions }]
}

/** A `disable` entry, and the root of the project that it comes from. */
type Sourced = [entry: Disabled, projectRoot?: string]

const reaching = (group: RuleGroup, entries: Sourced[]): Sourced[] =>
  entries.filter(([, projectRoot]) => !(group.isUsers && projectRoot))

/** An exemption for one call can lift any rule, and not only a pack's. */
function withExactCalls(group: RuleGroup, entries: Sourced[], home: string): RuleGroup {
  const exact = reaching(group, entries).filter(([entry]) => entry.call)
  if (exact.length === 0 || group.source === GUARD_PACK) return group
  const exactCalls = exact.map(([entry, projectRoot]) => ({
    ...(entry as CallExemption),
    in: entry.in && pathFrom(projectRoot ?? home, entry.in, home),
  }))
  return { ...group, exactCalls }
}

const inShadow = (group: RuleGroup): RuleGroup => ({
  ...group,
  rules: group.rules.map((rule) => ({ ...rule, shadow: true })),
})

/** The user's `packs` add to `recommended`, unless the list is empty. Shadow reaches it only if it is named. */
const defaultPacks = ({ packs }: Config): string[] =>
  packs?.length === 0 || packs?.includes('recommended') ? [] : ['recommended']

/**
 * The layers' own rules in order, then their packs'. The first layer is the user's: the others inherit its settings.
 * An active built-in profile adds its pack.
 */
export async function groupsOf(layers: Layer[], sources: Sources, profiles: string[] = []): Promise<RuleGroup[]> {
  const extraPacks = PROFILE_PACKS.filter((name) => profiles.includes(name))
  const own: RuleGroup[] = []
  const included = new Map<string, Included>()
  const disabled: Sourced[] = []

  const groupOf = ({ config, projectRoot }: Layer, origin: RuleGroup['origin'], inherited: Settings): RuleGroup => {
    for (const entry of config.disable ?? []) disabled.push([entry, projectRoot])
    const settings = settingsOf(config, inherited, sources.home)
    const isUsers = !projectRoot && !PACK_NAMES.includes(config.source)
    return { source: config.source, origin, isUsers, settings, rules: config.rules, confinedTo: projectRoot }
  }

  async function first(source: string, namedBy: Layer, inherited: Settings): Promise<Included | undefined> {
    const isFile = isPackPath(source)
    const layer = isFile ? await sources.loadPack(source, namedBy) : undefined
    if (isFile && !layer) return undefined
    const pack = layer ?? { config: sources.admitPack?.(builtInPack(source), namedBy) ?? builtInPack(source) }
    const group = groupOf(pack, 'pack', inherited)
    if (!isFile) group.rules = tunedRules(group.rules, inherited.thresholds)
    return { group, routes: [], layer, isShadow: true }
  }

  async function include(names: string[], namedBy: Layer, inherited: Settings, through: string[], isShadow = false) {
    for (const name of names) {
      const source = isPackPath(name) ? pathFrom(dirname(namedBy.config.source), name, sources.home) : name
      if (own.some((group) => group.source === source)) continue
      const pack = included.get(source) ?? (await first(source, namedBy, inherited))
      if (!pack) continue
      const { packs = [], shadow } = pack.layer?.config ?? builtInPack(name)
      const route = [name, ...through]
      const isNews = !included.has(source) || (pack.isShadow && !isShadow && !shadow)
      included.set(source, pack)
      pack.routes.push(route)
      pack.isShadow &&= isShadow || shadow === true
      if (isNews) await include(packs, pack.layer ?? namedBy, pack.group.settings, route, pack.isShadow)
    }
  }

  for (const layer of layers)
    own.push(groupOf(layer, layer.projectRoot ? 'project' : 'user', own[0]?.settings ?? DEFAULT_SETTINGS))
  // The user's layers go first, so that a pack named twice keeps the user's settings.
  for (const ofProject of [false, true]) {
    for (const [index, layer] of layers.entries()) {
      if (Boolean(layer.projectRoot) !== ofProject) continue
      const { settings } = own[index] as RuleGroup
      if (index === 0) await include([...defaultPacks(layer.config), ...extraPacks], layer, settings, [])
      await include(layer.config.packs ?? [], layer, settings, [], layer.config.shadow)
    }
  }
  const packs = [...included.values()].flatMap((pack) => {
    const entries = pack.layer ? disabled : [...disabled, ...(sources.disable ?? []).map((it): Sourced => [it])]
    const general = reaching(pack.group, entries).flatMap(([entry]) => (entry.call ? [] : [entry]))
    const left = withoutDisabled(pack, general).map((group) => withExactCalls(group, entries, sources.home))
    return pack.isShadow ? left.map(inShadow) : left
  })
  const files = own.map((group, index) => (layers[index]?.config.shadow ? inShadow(group) : group))
  return [...files.map((group) => withExactCalls(group, disabled, sources.home)), ...packs]
}

/** Whether the group is a built-in pack. */
export const isBuiltIn = ({ source }: RuleGroup): boolean => PACK_NAMES.includes(source)

/** Whether activating a profile would bring any rule into play. */
export const hasProfile = (groups: RuleGroup[], name: string): boolean =>
  groups.some((group) => group.rules.some((rule) => rule.profile === name))
