// Judging past events by today's rules: the log's for `replay`, and the transcripts' for `audit`.
import { memoize } from '../../base/cache.ts'
import { causeOf } from '../../base/failure.ts'
import type { Place } from '../../base/world.ts'
import type { Effects } from '../../calls/effects.ts'
import type { RuleGroup } from '../../rules/language/rule.ts'
import type { LayerOptions, Layers } from '../../rules/load/layers.ts'
import { reachedBy } from '../../rules/load/reach.ts'

export type PastPlace = Pick<LayerOptions, 'cwd' | 'start' | 'profiles' | 'reached' | 'config'>

/** The rules now in force where an event happened, and the event's effects there. */
export interface Setting {
  place: Place
  groups: RuleGroup[]
  effects?: Effects
}

/** What a command knows of its past events, and does with each. */
export interface Past<Item> {
  items: Iterable<Item>
  /** How many to judge at once. */
  batch?: number
  loadRules(where: PastPlace): Promise<Pick<Layers, 'place' | 'groups'>>
  locate(item: Item): PastPlace & { effectsAt(place: Place): Effects | undefined }
  judge(item: Item, setting: Setting): Promise<void>
  /** Told of each event for which one of the above threw. */
  unjudged(item: Item, why: string): void
}

export async function judgePast<Item>({ items, batch = 1, loadRules, locate, judge, unjudged }: Past<Item>) {
  const loaded = memoize((key) => loadRules(JSON.parse(key)))

  async function judgeOne(item: Item): Promise<void> {
    try {
      const { effectsAt, ...where } = locate(item)
      const around = await loaded(JSON.stringify(where))
      const effects = effectsAt(around.place)
      const reached = effects && !where.config ? reachedBy(effects, around.place) : []
      const { groups } = reached.length > 0 ? await loaded(JSON.stringify({ ...where, reached })) : around
      await judge(item, { place: around.place, groups, effects })
    } catch (error) {
      unjudged(item, causeOf(error))
    }
  }

  const pending: Promise<void>[] = []
  for (const item of items) if (pending.push(judgeOne(item)) >= batch) await Promise.all(pending.splice(0))
  await Promise.all(pending)
}
