import { say, type UserLanguage } from '../../base/language.ts'
import { shortPath } from '../../base/paths.ts'
import { shellWord } from '../../base/quote.ts'
import type { RuleTrace } from '../../engine/decision.ts'
import { obstacleTo, stoppersOf } from '../../exempt/entries.ts'
import { layersAt } from '../../exempt/exempt.ts'
import { isWaiting } from '../../hook/approval-codes.ts'
import { isPausable } from '../../hook/in-force.ts'
import type { RuleGroup } from '../../rules/language/rule.ts'
import { userLanguage } from '../../rules/load/layers.ts'
import type { LogEntry } from '../../store/log.ts'
import { defineCommand, type Given, toggle } from '../command.ts'
import { entriesView } from '../log/entries-view.ts'
import { answersView } from '../runner/answers-view.ts'
import { actionText, eventText, timeText, verdictOf } from '../runner/summary.ts'
import { fields, paragraph } from '../terminal/table.ts'
import { bold, dim, print, printJson, styled, type Text } from '../terminal/text.ts'
import { findStop, stopsHere } from './find.ts'

const FLAGS = { json: toggle('print the stop as a line of the log') }

const MAX_OTHERS = 5

const typed = (words: string): Text => styled('cyan', `xiangxin-hook ${words}`)

function ruleView(trace: RuleTrace, home: string): Text[] {
  const { rule, origin, source, message, advice } = trace
  return [
    ['  ', bold(rule), dim(`  (${origin === 'pack' ? 'pack ' : ''}${shortPath(source, home)})`)],
    ...paragraph([message, advice].filter(Boolean).join(' '), 4),
    ...answersView(trace, 4),
  ]
}

function thisOnce({ code, event, decision, outcome }: LogEntry, language: UserLanguage): Text {
  if (code && isWaiting(decision.trace.place.home, code)) return typed(`approve ${code}`)
  if (code) return say(language, 'have the agent try again, and then approve it', '让智能体再试一次，然后批准')
  if (outcome.action !== 'ask' || event.unattended) return say(language, 'do it yourself', '请自己动手')
  return say(language, "say yes at the host's prompt", '在确认提示中选择同意')
}

function waysForward(stop: LogEntry, groups: RuleGroup[], language: UserLanguage): Text[] {
  const stoppers = stoppersOf(stop.decision)
  const [first] = stoppers
  const obstacle = obstacleTo(stop, groups, language)
  const canPause = stoppers.every(({ rule }) => isPausable(rule, groups))
  const scope = stop.event.tool_input?.file_path
    ? say(language, '  (this tool, on this file)', '  （仅限这个工具和这个文件）')
    : say(language, '  (exactly this call, in this folder)', '  （仅限这个目录下完全相同的调用）')
  return fields([
    [say(language, 'this once', '仅此一次'), thisOnce(stop, language)],
    [
      say(language, 'from now on', '今后都放行'),
      obstacle ? say(language, 'no: ', '不行：') + obstacle : [typed(`exempt ${stop.id}`), dim(scope)],
    ],
    [say(language, 'for an hour', '一小时内'), first && canPause && typed(`pause ${shellWord(first.rule)} 60`)],
    [say(language, 'see the rule', '查看规则'), first && typed(`rules ${shellWord(first.rule)}`)],
  ])
}

async function stopView(stop: LogEntry, language: UserLanguage): Promise<Text[]> {
  const { id, event, decision, time } = stop
  const { cwd, home } = decision.trace.place
  const rules = stoppersOf(decision).flatMap((trace) => ruleView(trace, home))
  const others = stopsHere().filter((other) => other.id !== id)
  const othersTitle = bold(say(language, 'Other recent stops in this project', '本项目最近的其他拦截'))
  return [
    [actionText(verdictOf(decision)), `  ${id}`, dim(`  ${timeText(time)}, ${event.host}, ${shortPath(cwd, home)}`)],
    ...paragraph(eventText(event), 2),
    '',
    ...(rules.length > 0
      ? rules
      : paragraph(decision.reason ?? say(language, 'No rule stopped it.', '没有规则拦下它。'), 2)),
    '',
    bold(say(language, 'To let it run', '如何放行')),
    ...waysForward(stop, (await layersAt(stop, process.env)).groups, language),
    ...(others.length > 0 ? ['', othersTitle, ...entriesView(others.slice(0, MAX_OTHERS), undefined, language)] : []),
  ]
}

async function run({ json }: Given<typeof FLAGS>, [name]: string[]): Promise<number> {
  const stop = await findStop(name)
  const language = await userLanguage(process.env)
  const none = say(
    language,
    'No call has been stopped in this project lately. For all projects: xiangxin-hook report',
    '本项目最近没有调用被拦下。查看所有项目：xiangxin-hook report',
  )
  if (json) printJson(stop ?? null)
  else print(...(stop ? await stopView(stop, language) : [none]))
  return 0
}

export const command = defineCommand({
  summary: "show this project's latest stop, and the ways forward",
  usage: ['why [ID]'],
  about: `Shows the latest call that was stopped in this project, or the one with this ID:
the rules behind it, and how to let it run. Stops are kept, masked, with or
without a log.`,
  flags: FLAGS,
  operands: 1,
  agent: 'may',
  run,
})
