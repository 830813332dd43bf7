import type { Place } from '../../base/world.ts'
import type { Effects } from '../../calls/effects.ts'
import { quickTest } from '../../engine/candidates.ts'
import type { GroupedRule } from '../../engine/decision.ts'
import { selectIn } from '../../engine/roots.ts'
import { ACCESSES } from '../../engine/selectors.ts'
import { realWorld } from '../../hook/world.ts'
import type { Rule, RuleGroup } from '../../rules/language/rule.ts'
import { groupedRules } from '../runner/run-case.ts'

const GATES = ['deletes', 'writes', 'reads', 'runs'] as const
type Gate = (typeof GATES)[number]

const MAX_REMEMBERED_CHARS = 4_000_000
const NOTHING: Effects = { commands: [], reads: [], writes: [], deletes: [], opaque: false, readonly: false }

/** All that the effects say of one path. */
function aboutPath(effects: Effects, path: string): Partial<Effects> {
  const part: Record<string, string[]> = {}
  for (const [key, list] of Object.entries(effects)) if (Array.isArray(list) && list.includes(path)) part[key] = [path]
  return part
}

/**
 * Leaves out the rules that cannot apply to a call. A selector must find some one command or path, and a history
 * names the same ones over and over, so each is put to the rules once.
 */
export function shortlister(groups: RuleGroup[]): (effects: Effects, place: Place) => RuleGroup[] {
  const gateOf = (rule: Rule) => GATES.find((gate) => rule[gate])
  const all = groupedRules(groups)
  const behind = Object.fromEntries(GATES.map((gate) => [gate, all.filter(({ rule }) => gateOf(rule) === gate)]))
  const ungated = new Set(all.flatMap(({ rule }) => (gateOf(rule) ? [] : rule)))
  const known = new Map<string, Rule[]>()
  const world = realWorld(process.env)
  let chars = 0

  function opened(gate: Gate, part: Partial<Effects>, place: Place): Rule[] {
    const key = JSON.stringify(gate === 'runs' ? part : [gate, place.root, place.home, part])
    let rules = known.get(key)
    if (rules) return rules
    const effects = { ...NOTHING, ...part }
    const mayRun = quickTest(effects)
    const opens = ({ rule, group }: GroupedRule) => {
      if (gate === 'runs' && !mayRun(rule)) return false
      try {
        return selectIn(group, { [gate]: rule[gate], builtIn: rule.builtIn }, effects, { place, world })
      } catch {
        // A regex needs the linear engine or is past its limit, and the engine deals with both.
        return true
      }
    }
    rules = (behind[gate] ?? []).filter(opens).map(({ rule }) => rule)
    chars += key.length
    if (chars > MAX_REMEMBERED_CHARS) {
      known.clear()
      chars = 0
    }
    known.set(key, rules)
    return rules
  }

  return (effects, place) => {
    const open = new Set<Rule>()
    for (const command of effects.commands)
      for (const rule of opened('runs', { commands: [{ ...command, cwd: '' }] }, place)) open.add(rule)
    for (const access of ACCESSES) {
      for (const path of effects[access])
        for (const rule of opened(access, aboutPath(effects, path), place)) open.add(rule)
    }
    const kept = groups.map((group) => ({
      ...group,
      rules: group.rules.filter((rule) => open.has(rule) || ungated.has(rule)),
    }))
    // A rewritten call has other effects, which any rule may be about.
    return kept.some(({ rules }) => rules.some(({ then }) => then === 'rewrite')) ? groups : kept
  }
}
