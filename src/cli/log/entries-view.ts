import { say, type UserLanguage } from '../../base/language.ts'
import type { Label } from '../../store/labels.ts'
import type { LogEntry } from '../../store/log.ts'
import { decisionView } from '../explain/decision-view.ts'
import { answersText } from '../runner/answers-view.ts'
import { actionText, eventText, rulesText, timeText, verdictOf, verdictText } from '../runner/summary.ts'
import { fields, tabulated } from '../terminal/table.ts'
import { bold, dim, screenWidth, type Text } from '../terminal/text.ts'

const CHINESE_TITLES: Record<string, string> = {
  TIME: '时间',
  HOST: '宿主',
  VERDICT: '结论',
  RULE: '规则',
  EVENT: '事件',
}

/** The table of `log`. Given a rule, it shows that rule's answers in place of the rules that fired. */
export function entriesView(entries: LogEntry[], rule?: string, language?: UserLanguage): Text[] {
  const answersTo = ({ decision }: LogEntry) => decision.trace.rules.find((it) => it.rule === rule && it.answers)
  const hasAnswers = entries.some(answersTo)
  const hasHosts = screenWidth() >= 100 && entries.some(({ event }) => event.host !== entries[0]?.event.host)
  const rows = entries.map((entry) => [
    entry.id,
    dim(timeText(entry.time)),
    ...(hasHosts ? [entry.event.host ?? ''] : []),
    verdictText(entry),
    hasAnswers ? answersText(answersTo(entry) ?? {}) : rulesText(entry.decision),
    eventText(entry.event),
  ])
  const header = ['ID', 'TIME', ...(hasHosts ? ['HOST'] : []), 'VERDICT', hasAnswers ? 'ANSWERS' : 'RULE', 'EVENT']
  return tabulated(rows, { header: header.map((title) => say(language, title, CHINESE_TITLES[title] ?? title)) })
}

const LIFTED = {
  approved: 'the user had approved this call',
  paused: 'the hook was paused, so only self-protection judged this',
  max_blocks: 'the agent had been sent back as often as max_blocks allows',
}

/** The screen of `log show`. */
export function entryView(entry: LogEntry, labels: Label[]): Text[] {
  const { event, decision, outcome, lifted, profiles = [], shortened } = entry
  const isFitted = outcome.action !== undefined && outcome.action !== verdictOf(decision)
  return [
    [bold(entry.id), `  ${timeText(entry.time, true)}`],
    ...fields([['conversation', event.session_id]]),
    '',
    ...decisionView(event, decision, [
      ['sent as', isFitted && actionText(outcome.action ?? '')],
      ['lifted', lifted && LIFTED[lifted]],
      ['notice', outcome.notice],
      ['profiles', profiles.map(({ name }) => name).join(', ')],
      ['labels', labels.map(({ rule, label }) => `${label} for ${rule}`).join(', ')],
      ['shortened', shortened?.join(', ')],
    ]),
  ]
}
