import { shortPath } from '../../base/paths.ts'
import type { RuleTrace } from '../../engine/decision.ts'
import { obstacleTo, stoppersOf } from '../../exempt/entries.ts'
import { layersAt } from '../../exempt/exempt.ts'
import { isWaiting } from '../../hook/approval-codes.ts'
import type { RuleGroup } from '../../rules/language/rule.ts'
import type { LogEntry } from '../../store/log.ts'
import { defineCommand, type Given, toggle } from '../command.ts'
import { entriesView } from '../log/entries-view.ts'
import { answersView } from '../runner/answers-view.ts'
import { actionText, eventText, timeText, verdictOf } from '../runner/summary.ts'
import { fields, paragraph } from '../terminal/table.ts'
import { bold, dim, print, printJson, styled, type Text } from '../terminal/text.ts'
import { findStop } from './find.ts'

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

function waysForward(stop: LogEntry, groups: RuleGroup[]): Text[] {
  const { id, code, decision, outcome } = stop
  const [first] = stoppersOf(decision)
  const obstacle = obstacleTo(stop, groups)
  const byHand = outcome.action === 'ask' ? "say yes at the host's prompt" : 'do it yourself'
  const once = code && isWaiting(decision.trace.place.home, code) ? typed(`approve ${code}`) : byHand
  return fields([
    ['this once', once],
    [
      'from now on',
      obstacle ? `no: ${obstacle}` : [typed(`exempt ${id}`), dim('  (exactly this call, in this folder)')],
    ],
    ['see the rule', first && typed(`rules ${first.rule}`)],
  ])
}

function othersView(stop: LogEntry, recent: LogEntry[]): Text[] {
  const isLatest = ({ id }: LogEntry, index: number) => recent.findIndex((it) => it.id === id) === index
  const others = recent.filter((it, index) => it.id !== stop.id && isLatest(it, index)).slice(0, MAX_OTHERS)
  return others.length > 0 ? ['', bold('Other recent stops'), ...entriesView(others)] : []
}

async function run({ json }: Given<typeof FLAGS>, [name]: string[]): Promise<number> {
  const { stop, recent } = await findStop(name)
  if (json) printJson(stop ?? null)
  else if (!stop) print('No call has been stopped lately.')
  else {
    const { event, decision, time } = stop
    const { cwd, home } = decision.trace.place
    const rules = stoppersOf(decision).flatMap((trace) => ruleView(trace, home))
    print(
      [actionText(verdictOf(decision)), dim(`  ${timeText(time)}, ${event.host}, in ${shortPath(cwd, home)}`)],
      ...paragraph(eventText(event), 2),
      '',
      ...(rules.length > 0 ? rules : paragraph(decision.reason ?? 'No rule stopped it.', 2)),
      '',
      bold('To let it run'),
      ...waysForward(stop, (await layersAt(stop, process.env)).groups),
      ...othersView(stop, recent),
    )
  }
  return 0
}

export const command = defineCommand({
  summary: 'show the latest stop, and the ways forward',
  usage: ['why [ID]'],
  about: `Shows the latest call that was stopped, or the one with this ID: the rules
behind it, and how to let it run. Recent stops are kept, masked, with or without
a log.`,
  flags: FLAGS,
  operands: 1,
  agent: 'may',
  run,
})
