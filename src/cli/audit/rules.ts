// The rules in force in each conversation's folder, as far as they can be tried offline.
import type { Place } from '../../base/world.ts'
import { listensTo } from '../../engine/candidates.ts'
import { type Rule, type RuleGroup, restricts } from '../../rules/language/rule.ts'
import { isBuiltIn } from '../../rules/load/groups.ts'
import type { Reached } from '../../rules/load/reach.ts'
import { shortlister } from '../replay/shortlist.ts'
import { layersHere, packGroups } from '../runner/rules.ts'
import { memo } from './memo.ts'

export const READONLY_PACK = 'approve-readonly'
const MAX_FOLDERS = 64
const MAX_RULE_SETS = 8

type Shortlist = ReturnType<typeof shortlister>

export interface FolderRules {
  place: Place
  /** The rules that may apply to a call. With `approve-readonly` among them, whether or not it is on. It changes no stop. */
  shortlist: Shortlist
}

/** What was not applied, in any folder. */
export interface LeftOut {
  /** The rules that run a program or ask a model. */
  rules: Set<string>
  /** The project files with parts that await trust. */
  untrusted: Set<string>
  /** The rule files that do not load. */
  broken: Set<string>
}

/** Only a stop's words are shown, and masking any costs time. */
const unworded = (rule: Rule): Rule => (restricts(rule.then) ? rule : { ...rule, message: undefined })

export function rulesByFolder(config: string | undefined) {
  const leftOut: LeftOut = { rules: new Set(), untrusted: new Set(), broken: new Set() }
  const known = memo<Promise<FolderRules>>(MAX_FOLDERS)
  const shortlists = memo<Shortlist>(MAX_RULE_SETS)

  function offline(group: RuleGroup): RuleGroup {
    const acting = group.rules.filter((rule) => !rule.shadow && listensTo(rule, 'PreToolUse'))
    const isOnline = (rule: Rule) => Boolean(rule.run ?? rule.questions)
    for (const { id } of acting.filter(isOnline)) leftOut.rules.add(id)
    return { ...group, rules: acting.filter((rule) => !isOnline(rule)).map(unworded) }
  }

  async function load(cwd: string, start: string, reached: Reached[]): Promise<FolderRules> {
    const layers = await layersHere({ config, cwd, start, reached, readOnly: true })
    for (const { file } of layers.problems) leftOut.broken.add(file)
    for (const { file } of layers.waiting) leftOut.untrusted.add(file)
    const own = layers.groups.filter(({ source }) => source !== READONLY_PACK)
    const groups = [...own, ...packGroups([READONLY_PACK], layers)].map(offline)
    // Most folders have the same rules, and can share what has been learnt of them.
    const key = JSON.stringify(
      groups.map((it) => (isBuiltIn(it) ? { ...it, rules: it.rules.map(({ id }) => id) } : it)),
    )
    return { place: layers.place, shortlist: shortlists(key, () => shortlister(groups)) }
  }

  const at = (cwd: string, start: string, reached: Reached[] = []): Promise<FolderRules> =>
    known(JSON.stringify([cwd, start, reached]), () => load(cwd, start, reached))

  return { at, leftOut }
}
