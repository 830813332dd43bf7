import { dirname } from 'node:path'
import { pinsFor } from '../store/trust.ts'
import { pathFrom } from './groups.ts'
import { identityOf, isInside, targetOf } from './project.ts'
import { type Config, loosens, type Rule } from './rule.ts'

const MOST_BLOCKS = 3
const MOST_TIMEOUT_MS = 30_000

/** A part of a project's file that could loosen or run something. */
export interface PinnedPart {
  file: string
  /** The same for this file in every worktree. */
  identity: string
  pin: string
  /** Such as `rule lint` or `log`. */
  name: string
  value: unknown
}

/** Sorts the parts of project files into those that are trusted and those that wait. */
export function trustGate(home: string, admitsAll = false) {
  const waiting: PinnedPart[] = []

  function gateFor(file: string) {
    let identity: string | undefined
    let pins: string[] | undefined
    return (pin: string | undefined, name: string, value: unknown): boolean => {
      if (!pin) return true
      identity ??= identityOf(file)
      pins ??= pinsFor(home, identity)
      if (pins.includes(pin)) return true
      waiting.push({ file, identity, pin, name, value })
      return admitsAll
    }
  }

  const capped = (rule: Rule): Rule =>
    (rule.max_blocks ?? 0) > MOST_BLOCKS ? { ...rule, max_blocks: MOST_BLOCKS } : rule

  /** A project's file, less what awaits trust. */
  function admitFile(config: Config, root: string): Config {
    const admits = gateFor(config.source)
    // A link in the repository could lead a harmless name anywhere, so where it leads is shown and pinned too.
    const named = config.log && pathFrom(dirname(config.source), config.log, home)
    const link = named && isInside(named, root) && targetOf(named) !== named ? ` -> ${targetOf(named)}` : ''
    return {
      ...config,
      timeout_ms: config.timeout_ms && Math.min(config.timeout_ms, MOST_TIMEOUT_MS),
      log: admits(config.log && `${config.pins?.log}${link}`, 'log', `${config.log}${link}`) ? config.log : undefined,
      base_url: admits(config.pins?.base_url, 'base_url', config.base_url) ? config.base_url : undefined,
      disable: config.disable?.filter((entry) => admits(entry.pin, `disable ${entry.id}`, entry)),
      rules: config.rules.filter((rule) => admits(rule.pin, `rule ${rule.id}`, rule)).map(capped),
    }
  }

  /** A built-in pack that a project names. It is pinned by name, so that an upgrade voids nothing. */
  function admitPack(pack: Config, file: string): Config {
    const loosening = pack.rules.filter(loosens).map((rule) => `${rule.id}: ${rule.then}`)
    if (loosening.length === 0 || gateFor(file)(`pack ${pack.source}`, `pack ${pack.source}`, loosening)) return pack
    return { ...pack, rules: pack.rules.filter((rule) => !loosens(rule)) }
  }

  return { waiting, admitFile, admitPack }
}
