// `adds` and `reaches`, which narrow what the other selectors found.
import { checkDeadline } from '../base/deadline.ts'
import type { Fields } from '../base/event.ts'
import { matchesRegex } from '../base/regex.ts'
import type { Effects } from '../calls/effects.ts'
import { matchesHost } from '../match/host-glob.ts'
import type { Rule } from '../rules/language/rule.ts'
import type { Context } from './context.ts'
import type { Selection } from './selectors.ts'

/** The files that gain a matching line. Only their paths are recorded for `replay`. */
function filesGaining(regex: string, effects: Effects, context: Context, facts: Fields): string[] {
  const name = `adds ${regex}`
  const gains = (line: string) => {
    checkDeadline()
    return matchesRegex(regex, line)
  }
  const work = () => (effects.lines?.() ?? []).filter(({ added }) => added.some(gains)).map(({ path }) => path)
  facts[name] ??= context.facts?.[name] ?? work()
  return facts[name] as string[]
}

function reachedBy(effects: Effects, context: Context, facts: Fields): string[] {
  const hosts = (context.facts?.reaches ?? context.fact('reaches', effects)) as string[]
  if (hosts.length > 0) facts.reaches = hosts
  return hosts
}

/** The selection, if the rule's `adds` and `reaches` hold too. An `allow` must cover every host. */
export function narrowed(
  selection: Selection,
  { adds, reaches, writes, then }: Rule,
  effects: Effects,
  context: Context,
  facts: Fields,
): Selection | undefined {
  let found = selection
  if (adds) {
    const wanted = new Set(writes ? selection.paths : effects.writes)
    const paths = wanted.size > 0 ? filesGaining(adds, effects, context, facts).filter((path) => wanted.has(path)) : []
    if (paths.length === 0) return undefined
    found = { ...found, paths }
  }
  if (reaches) {
    const all = reachedBy(effects, context, facts)
    const hosts = all.filter((host) => matchesHost(reaches, host))
    if (hosts.length === 0 || (then === 'allow' && hosts.length < all.length)) return undefined
    found = { ...found, hosts }
  }
  return found
}
