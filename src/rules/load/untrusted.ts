import { dirname } from 'node:path'
import { landingOf } from '../../base/disk.ts'
import { attempt } from '../../base/files.ts'
import { isAtOrInside } from '../../base/paths.ts'
import { sendsPrompts } from '../language/references.ts'
import { type Config, type Disabled, loosens, type Rule } from '../language/rule.ts'
import { pathFrom } from './groups.ts'
import { parsedStore } from './parse-cache.ts'
import { identityOf } from './project.ts'
import { fileTrust, type Part, type TrustedVersion } from './trust-store.ts'

const MAX_BLOCKS = 3
const MAX_TIMEOUT_MS = 30_000

/** A part that awaits trust. */
export interface PinnedPart extends Part {
  file: string
  /** The same for this file in every worktree. */
  identity: string
  /** Its last trusted version is in force. */
  hasFallback: boolean
}

/** How one kind of item is pinned. */
interface Kind<T> {
  /** Nothing, if the item needs no trust. */
  partOf(item: T): Part | undefined
  /** The item that an earlier version makes, in the place of the changed one. */
  restore(version: TrustedVersion, changed: T): Promise<T | undefined> | T
}

const DISABLED: Kind<Disabled> = {
  partOf: ({ pin, ...value }) => ({
    name: `disable ${value.id}${value.call ? ` for ${value.call}` : ''}`,
    pin: pin as string,
    value,
  }),
  restore: ({ pin, value }) => ({ ...(value as Disabled), pin }),
}

const settingKind = (name: string): Kind<TrustedVersion> => ({
  partOf: (it) => ({ name, ...it, sendsPrompts: name === 'send_prompts' }),
  restore: (it) => it,
})

const LINK = ' -> '

/** A link in the repository could lead a harmless name anywhere, so where it leads is shown and pinned too. */
const logKind = (file: string, root: string, home: string): Kind<TrustedVersion> => ({
  partOf({ pin, value }) {
    const named = pathFrom(dirname(file), String(value), home)
    // Where the landing cannot be told, nothing can be written either.
    const landing = (isAtOrInside(named, root) && attempt(() => landingOf(named))) || named
    const link = landing === named ? '' : LINK + landing
    return { name: 'log', pin: pin + link, value: value + link }
  },
  restore({ pin, value }) {
    const link = pin.includes(LINK) ? pin.slice(pin.indexOf(LINK)) : ''
    return { pin: pin.replace(link, ''), value: String(value).replace(link, '') }
  },
})

const ruleKind = (file: string, home: string, readOnly: boolean): Kind<Rule> => ({
  partOf: (rule) =>
    rule.pin
      ? { name: `rule ${rule.id}`, pin: rule.pin, value: rule.content, sendsPrompts: sendsPrompts(rule) }
      : undefined,
  async restore({ value }, { id, line }) {
    const parse = async (text: string) => (await import('./config.ts')).parseConfig(text, file)
    const store = parsedStore<Config>(home, `${file} rule ${id}`, readOnly)
    const config = await store.parsed(JSON.stringify({ rules: [value] }), parse).catch(() => undefined)
    return config && { ...(config.rules[0] as Rule), id, line }
  },
})

const capped = (rule: Rule): Rule => ((rule.max_blocks ?? 0) > MAX_BLOCKS ? { ...rule, max_blocks: MAX_BLOCKS } : rule)

/** Sorts the parts of project files into those that are trusted and those that wait. */
export function trustGate(home: string, admitsAll = false, readOnly = false) {
  const waiting: PinnedPart[] = []
  const opened = new Map<string, ReturnType<typeof fileTrust>>()

  function trustIn(file: string) {
    const trust = opened.get(file) ?? fileTrust(home, identityOf(file))
    opened.set(file, trust)
    return trust
  }

  /** The trusted items, and for each changed one its last trusted version. */
  async function admit<T>(file: string, items: T[], { partOf, restore }: Kind<T>): Promise<T[]> {
    const parts = items.map(partOf)
    if (admitsAll || !parts.some(Boolean)) return items
    const trust = trustIn(file)
    const present = new Set(parts.map((part) => part?.pin))

    async function standIn({ name }: Part, changed: T): Promise<T | undefined> {
      const version = trust.latestOf(name).find(({ pin }) => !present.has(pin))
      if (!version) return undefined
      present.add(version.pin)
      const item = await restore(version, changed)
      return item && trust.trusts(partOf(item) as Part) ? item : undefined
    }

    const admitted: T[] = []
    for (const [index, item] of items.entries()) {
      const part = parts[index]
      const waits = part && !trust.trusts(part)
      const kept = waits ? await standIn(part, item) : item
      if (waits) waiting.push({ ...part, file, identity: trust.identity, hasFallback: kept !== undefined })
      if (kept) admitted.push(kept)
    }
    if (!readOnly) trust.remember(admitted.flatMap((item) => partOf(item) ?? []))
    return admitted
  }

  /** A project's file, as far as it is trusted. */
  async function admitFile(config: Config, root: string): Promise<Config> {
    const file = config.source
    const setting = async <K extends keyof NonNullable<Config['pins']>>(key: K, kind = settingKind(key)) => {
      const stated = config[key] ? [{ pin: config.pins?.[key] as string, value: config[key] }] : []
      return (await admit(file, stated, kind))[0]?.value as Config[K]
    }
    return {
      ...config,
      timeout_ms: config.timeout_ms && Math.min(config.timeout_ms, MAX_TIMEOUT_MS),
      log: await setting('log', logKind(file, root, home)),
      base_url: await setting('base_url'),
      thresholds: await setting('thresholds'),
      send_prompts: config.send_prompts && (await setting('send_prompts')),
      disable: await admit(file, config.disable ?? [], DISABLED),
      rules: (await admit(file, config.rules, ruleKind(file, home, readOnly))).map(capped),
    }
  }

  /** A built-in pack that a project names. It is pinned by name, so that an upgrade voids nothing. */
  function admitPack(pack: Config, file: string): Config {
    const name = `pack ${pack.source}`
    const loosening = pack.rules.filter(loosens)
    const value = loosening.map((it) => `${it.id}: ${it.questions ? 'asks the model' : it.then}`)
    const part = { name, pin: name, value, sendsPrompts: loosening.some(sendsPrompts) }
    if (admitsAll || value.length === 0 || trustIn(file).trusts(part)) return pack
    waiting.push({ ...part, file, identity: trustIn(file).identity, hasFallback: false })
    return { ...pack, rules: pack.rules.filter((rule) => !loosens(rule)) }
  }

  return { waiting, admitFile, admitPack }
}
