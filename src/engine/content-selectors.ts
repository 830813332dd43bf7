// `adds`, `removes` and `reaches`, which narrow what the other selectors found.
import { checkDeadline } from '../base/deadline.ts'
import type { Fields } from '../base/event.ts'
import { matchesRegex } from '../base/regex.ts'
import type { Effects } from '../calls/effects.ts'
import { matchesHost } from '../match/host-glob.ts'
import { LINE_KEYS, type LineKey, type Rule } from '../rules/language/rule.ts'
import type { Context } from './context.ts'
import type { Selection } from './selectors.ts'

function linesByFile(key: LineKey, effects: Effects, context: Context): [path: string, lines: string[]][] {
  const edited = effects.lines?.() ?? []
  if (key === 'adds') return edited.map(({ path, added }) => [path, added])
  const wholeText = (path: string) => context.readScript(path)?.split(/\r?\n/) ?? []
  return [
    ...edited.map(({ path, removed }): [string, string[]] => [path, removed]),
    ...effects.deletes.map((path): [string, string[]] => [path, wholeText(path)]),
  ]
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
    ...new Set(linesByFile(key, effects, context).flatMap(([path, lines]) => (lines.some(matches) ? path : []))),
  ]
  return facts[name] as string[]
}

function reachedBy(effects: Effects, context: Context, facts: Fields): string[] {
  const hosts = (context.facts?.reaches ?? context.fact('reaches', effects)) as string[]
  if (hosts.length > 0) facts.reaches = hosts
  return hosts
}

/** The selection, if the rule's `adds`, `removes` and `reaches` hold too. An `allow` must cover every host. */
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
