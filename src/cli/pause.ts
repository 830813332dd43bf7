import { Failure, UsageError } from '../base/failure.ts'
import { say } from '../base/language.ts'
import { shortPath } from '../base/paths.ts'
import { didYouMean } from '../base/suggest.ts'
import { isPausable } from '../hook/in-force.ts'
import type { RuleGroup } from '../rules/language/rule.ts'
import { GUARD_PACK } from '../rules/load/groups.ts'
import { projectOf } from '../rules/load/project.ts'
import { clockTime, readPauses, writePauses } from '../store/pause.ts'
import { defineCommand } from './command.ts'
import { layersHere } from './runner/rules.ts'
import { groupedRules } from './runner/run-case.ts'
import { print } from './terminal/text.ts'

const MAX_MINUTES = 24 * 60

function assertPausable(id: string, groups: RuleGroup[]): void {
  if (isPausable(id, groups)) return
  const rules = groupedRules(groups)
  const first = rules.find(({ rule }) => rule.id === id)
  const ids = rules.map(({ rule }) => rule.id)
  if (!first)
    throw new UsageError(`"${id}" is neither a number of minutes nor a rule in force here.${didYouMean(id, ids)}`)
  if (first.group.source === GUARD_PACK) throw new Failure(`${id} is self-protection, which no pause lifts`)
  if (first.group.isCompany) throw new Failure(`${id} is a company rule, which no pause lifts`)
  throw new Failure(`only a rule that asks can be paused, and ${id} has "then: ${first.rule.then ?? 'nothing'}"`)
}

async function run(_: unknown, operands: string[]): Promise<number> {
  const namesRule = operands.length > 1 || !/^[\d.]*$/.test(operands[0] ?? '')
  const [rule, minutes = '10'] = namesRule ? operands : [undefined, ...operands]
  if (!/^\d+(\.\d+)?$/.test(minutes) || Number(minutes) > MAX_MINUTES)
    throw new UsageError(`MINUTES must be a number from 0 to ${MAX_MINUTES}, not "${minutes}"`)
  const until = Date.now() + Number(minutes) * 60_000
  const { place, groups, language } = await layersHere(rule === undefined ? {} : { reached: 'all' })
  const { home } = place
  const pauses = readPauses(home)
  const [isEnding, end] = [Number(minutes) === 0, clockTime(until)]

  if (rule === undefined) {
    writePauses(home, { until, rules: isEnding ? [] : pauses.rules })
    const english = `Paused for ${minutes} min, until ${end}. Self-protection stays on. To end it sooner: xiangxin-hook pause 0`
    const chinese = `已暂停 ${minutes} 分钟，到 ${end} 为止。自我保护仍然生效。要提前结束：xiangxin-hook pause 0`
    print(isEnding ? say(language, 'The rules are on.', '规则已恢复。') : say(language, english, chinese))
    return 0
  }
  assertPausable(rule, groups)
  const project = projectOf(place.root, home)
  const others = pauses.rules.filter((it) => it.rule !== rule || it.project !== project)
  writePauses(home, { ...pauses, rules: [...others, { rule, project, until }] })
  const where = shortPath(project, home)
  const english = `${rule} is paused in ${where} for ${minutes} min, until ${end}. To end it sooner: xiangxin-hook pause ${rule} 0`
  const chinese = `${rule} 已在 ${where} 暂停 ${minutes} 分钟，到 ${end} 为止。要提前结束：xiangxin-hook pause ${rule} 0`
  print(isEnding ? say(language, `${rule} is on.`, `${rule} 已恢复。`) : say(language, english, chinese))
  return 0
}

export const command = defineCommand({
  summary: 'switch one asking rule, or all rules, off for a few minutes',
  usage: ['pause RULE [MINUTES]', 'pause [MINUTES]'],
  about: `With RULE, that rule stops asking in this project and its worktrees. A rule that
denies cannot be paused alone. Without RULE, all rules are off everywhere.
A pause lasts ten minutes, or MINUTES (at most ${MAX_MINUTES}). Self-protection and
company rules stay on. Each conversation is told, and the log marks what went
through. "xiangxin-hook pause 0" ends every pause.`,
  operands: 2,
  agent: 'never',
  run,
})
