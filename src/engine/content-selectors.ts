// The selectors of lines and of hosts, which narrow what the other selectors found.

import { checkDeadline } from '../base/deadline.ts'
import type { Fields } from '../base/event.ts'
import { matchesRegex } from '../base/regex.ts'
import type { Effects } from '../calls/effects.ts'
import { matchesHost } from '../match/hosts.ts'
import { LINE_KEYS, type LineKey, type Rule } from '../rules/language/rule.ts'
import type { Context } from './context.ts'
import type { Selection } from './selectors.ts'

type Change = { path: string; added: string[]; removed: string[] }

const HOLDS: Record<LineKey, (change: Change, matches: (line: string) => boolean) => boolean> = {
  adds: ({ added }, matches) => added.some(matches),
  removes: ({ removed }, matches) => removed.some(matches),
  fewer: ({ added, removed }, matches) => removed.filter(matches).length > added.filter(matches).length,
}

function changesOf(key: LineKey, effects: Effects, context: Context): Change[] {
  const deleted = key === 'adds' ? [] : effects.deletes
  const linesOf = (path: string) => context.readScript(path)?.split(/\r?\n/) ?? []
  return [...(effects.lines?.() ?? []), ...deleted.map((path) => ({ path, added: [], removed: linesOf(path) }))]
}

/** The files that gain or lose a matching line. Only their paths are recorded, for `replay` and for after the tool. */
export function filesWithLine(
  key: LineKey,
  regex: string,
  effects: Effects,
  context: Context,
  facts: Fields,
): string[] {
  const name = `${key} ${regex}`
  const matches = (line: string) => {
    checkDeadline()
    return matchesRegex(regex, line)
  }
  facts[name] ??= context.facts?.[name] ?? [
    ...new Set(changesOf(key, effects, context).flatMap((it) => (HOLDS[key](it, matches) ? it.path : []))),
  ]
  return facts[name] as string[]
}

function reachedBy(effects: Effects, context: Context, facts: Fields): string[] {
  const hosts = (context.facts?.reaches ?? context.fact('reaches', effects)) as string[]
  if (hosts.length > 0) facts.reaches = hosts
  return hosts
}

/** The selection, if the rule's selectors of lines and hosts hold too. An `allow` must cover every host. */
export function narrowed(
  selection: Selection,
  rule: Rule,
  effects: Effects,
  context: Context,
  facts: Fields,
): Selection | undefined {
  const { reaches, writes, then } = rule
  let found = selection
  let paths = writes ? selection.paths : effects.writes
  for (const key of LINE_KEYS) {
    const regex = rule[key]
    if (!regex) continue
    const wanted = new Set(paths)
    if (wanted.size > 0) paths = filesWithLine(key, regex, effects, context, facts).filter((path) => wanted.has(path))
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
