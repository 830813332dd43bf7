import { say, type UserLanguage } from '../../base/language.ts'
import { fewPaths, nearPath, shortPath } from '../../base/paths.ts'
import { timeText } from '../runner/summary.ts'
import { bold, clip, count, dim, type Style, screenWidth, styled, type Text } from '../terminal/text.ts'
import type { Report } from './report.ts'
import type { ReportedStop, StopEnding } from './stops.ts'

type Conversation = Report['conversations'][number]
type Say = (english: string, chinese: string) => string

const ENDINGS: Record<StopEnding, [style: Style, english: string, chinese: string]> = {
  denied: ['red', 'denied', '已拒绝'],
  waiting: ['yellow', 'waits for you', '等你批准'],
  unanswered: ['yellow', 'not answered', '无人答复'],
  asked: ['plain', 'you were asked', '已询问你'],
  declined: ['red', 'you said no', '你没有同意'],
  approved: ['green', 'approved, not yet run', '已批准，尚未运行'],
  ran: ['green', 'you said yes', '你已同意'],
  exempted: ['green', 'exempted', '已豁免'],
}

const minuteOf = (time: string): string => timeText(time).replace(/^(\d\d:\d\d):\d\d$/, '$1')

function stopView({ id, ending, rules, times, call, approve }: ReportedStop, t: Say): Text[] {
  const [style, ...words] = ENDINGS[ending]
  const repeats = times > 1 ? t(`, ${times} times`, `，共 ${times} 次`) : ''
  return [
    clip([`    ${id}  `, styled(style, t(...words) + repeats), dim(`  (${rules.join(', ')})`)], screenWidth()),
    clip(`      ${call}`, screenWidth()),
    ...(approve ? [['      ', styled('cyan', approve)]] : []),
  ]
}

function undoView({ kind, summary, files_changed, not_copied, command }: Conversation['undo'][number], t: Say): Text {
  const files =
    files_changed === null ? t('not ended', '尚未结束') : t(count(files_changed, 'file'), `${files_changed} 个文件`)
  const gaps = not_copied ? t(`, ${not_copied} not copied`, `，${not_copied} 个没有副本`) : ''
  const what = kind === 'turn' ? `"${summary}"` : summary
  return clip(['    ', styled('cyan', command), dim(`  ${files}${gaps}: `), what], screenWidth())
}

function conversationView(conversation: Conversation, home: string, t: Say): Text[] {
  const { host, folder, turns, profiles, prompt, files_changed: files, no_checkpoint, undo, stops } = conversation
  const failing = conversation.still_failing.join(', ')
  const times = [...new Set([conversation.from, conversation.to].map(minuteOf))].join(t(' to ', ' 至 '))
  const facts = [host, turns > 0 && t(count(turns, 'turn'), `${turns} 轮`), times, ...profiles].filter(Boolean)
  const names = fewPaths(files, (path) => nearPath(path, folder, home))
  const section = (title: string, lines: Text[]) => (lines.length > 0 ? [`  ${title}`, ...lines] : [])
  return [
    [bold(shortPath(folder, home)), `  ${facts.join(', ')}`],
    ...(prompt ? [clip(dim(`  "${prompt}"`), screenWidth())] : []),
    ...(files.length > 0
      ? [t(`  Changed ${count(files.length, 'file')}: `, `  改动了 ${files.length} 个文件：`) + names]
      : []),
    ...(failing ? [styled('red', t('  Ended with this still failing: ', '  结束时仍未通过：') + failing)] : []),
    ...(no_checkpoint ? [dim(t('  No checkpoint: ', '  没有检查点：') + no_checkpoint)] : []),
    ...section(
      t('To undo:', '撤销：'),
      undo.map((it) => undoView(it, t)),
    ),
    ...section(
      t('Stopped:', '被拦下的调用：'),
      stops.flatMap((it) => stopView(it, t)),
    ),
    '',
  ]
}

function summaryView({ since, conversations, waiting_from_before: before }: Report, t: Say): Text[] {
  const stops = conversations.flatMap((it) => it.stops)
  const waiting = stops.filter(({ ending }) => ending === 'waiting').length
  const files = new Set(conversations.flatMap((it) => it.files_changed)).size
  const start = timeText(since, true).slice(0, 16)
  const english = `${count(conversations.length, 'conversation')} since ${start}: ${count(files, 'file')} changed, ${count(stops.length, 'call')} stopped.`
  const chinese = `${start} 以来有 ${conversations.length} 个对话：改动了 ${files} 个文件，拦下了 ${stops.length} 次调用。`
  const lines = [
    conversations.length > 0
      ? bold(t(english, chinese))
      : t(`No conversations since ${start}.`, `${start} 以来没有对话。`),
    waiting > 0 &&
      styled(
        'yellow',
        t(`${count(waiting, 'call waits', 'calls wait')} for your approval.`, `${waiting} 次调用在等你批准。`),
      ),
    before > 0 &&
      t(
        `${count(before, 'earlier call still waits', 'earlier calls still wait')}: xiangxin-hook report --since 7d`,
        `更早还有 ${before} 次调用在等待：xiangxin-hook report --since 7d`,
      ),
    conversations.some(({ undo }) => undo.filter(({ kind }) => kind === 'turn').length > 1) &&
      dim(
        t(
          'To undo all the turns of a conversation, put --conversation in place of --turn.',
          '要撤销一个对话的所有轮次，请把 --turn 换成 --conversation。',
        ),
      ),
    stops.length > 0 && dim(t('For more on a stop: xiangxin-hook why ID', '查看某次拦截的详情：xiangxin-hook why ID')),
  ]
  return lines.filter((line) => line !== false)
}

/** The screen of `report`. */
export function reportView(report: Report, home: string, language: UserLanguage): Text[] {
  const t: Say = (english, chinese) => say(language, english, chinese)
  return [...report.conversations.flatMap((it) => conversationView(it, home, t)), ...summaryView(report, t)]
}
