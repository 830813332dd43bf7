import { sum } from '../../base/lists.ts'
import { shortPath } from '../../base/paths.ts'
import { actionText, timeText } from '../runner/summary.ts'
import { paragraph, tabulated } from '../terminal/table.ts'
import { bold, count, dim, grouped, percent, styled, type Text } from '../terminal/text.ts'
import type { Audit } from './audit.ts'
import type { Dependence } from './judge.ts'
import type { RuleStops } from './tally.ts'

/** With the shell's prompt, the smallest usual screen. */
const MIN_LINES = 23
const MAX_LINES = 29
const MIN_RULES = 3
const SHOWN_REPEATS = 3

const HOST_TITLES: Record<string, string> = { 'claude-code': 'Claude Code', codex: 'Codex' }

const DEPENDENCES: Record<Dependence, string> = {
  unsaved: 'unsaved work',
  script: 'scripts',
  branch: 'the branch',
  content: "files' content",
  gone: 'a folder that is gone',
}

const dayOf = (time: string): string => timeText(time, true).slice(0, 10)
const typed = (text: string): Text => styled('cyan', text)

/** The first of a list by name, and the others by number. */
const firstOf = ([first, ...more]: string[]): string =>
  more.length > 0 ? `${first} and ${more.length} more` : `${first}`

function heading({ calls, conversations, since, denied, asked }: Audit): Text[] {
  const hosts = Object.keys(conversations)
    .sort()
    .map((host) => HOST_TITLES[host])
  const where = count(sum(Object.values(conversations)), `${hosts.join(' and ')} conversation`)
  const stopped = denied + asked
  const outcome =
    stopped === 0
      ? bold('None would have been stopped.')
      : [
          bold(`${grouped(stopped)} would have been stopped`),
          ` (${percent(stopped, calls)}): ${grouped(denied)} denied, ${grouped(asked)} to ask you first`,
        ]
  return [...paragraph([bold(count(calls, 'call')), ` in ${where} since ${dayOf(since)}`]), ...paragraph(outcome)]
}

/** The rules that fit in so many lines: the most frequent of each verdict in turn, so that neither crowds out the other. */
function rulesTable(rules: RuleStops[], lines: number): Text[] {
  const rankOf = (stops: RuleStops) => rules.filter(({ action }) => action === stops.action).indexOf(stops)
  const room = rules.length <= lines ? lines : lines - 1
  const leftOut = rules.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(room)
  const rows = rules
    .filter((stops) => !leftOut.includes(stops))
    .map(({ action, calls, rule, depends_on_disk, example }) => [
      grouped(calls),
      actionText(action),
      [rule, Object.keys(depends_on_disk).length > 0 ? dim('*') : ''],
      example.matched_part,
    ])
  const rest = sum(leftOut.map(({ calls }) => calls))
  return [
    ...tabulated(rows, { header: ['CALLS', '', 'RULE', 'EXAMPLE'], right: [0] }),
    ...(rest > 0 ? [dim(`${grouped(rest).padStart(5)}  by ${count(leftOut.length, 'more rule')} (see --json)`)] : []),
  ]
}

function diskNote({ depends_on_disk: { stopped } }: Audit): Text[] {
  const kinds = Object.entries(stopped).map(([kind, calls]) => `${DEPENDENCES[kind as Dependence]} (${grouped(calls)})`)
  const note = `* Judged by today's disk: ${kinds.join(', ')}. At the time they may have passed.`
  return kinds.length > 0 ? paragraph(dim(note), 0, 2) : []
}

function repeats({ repeated }: Audit): Text[] {
  const rows = repeated.slice(0, SHOWN_REPEATS).map(({ calls, call }) => [`${grouped(calls)}×`.padStart(5), call])
  const title = [bold('Most repeated prompts'), dim(' (`xiangxin-hook exempt` ends one for good)')]
  return rows.length > 0 ? [...paragraph(title), ...tabulated(rows, { right: [0] })] : []
}

/** Hosts let many read-only calls through unasked, so an approval is not always a prompt saved. */
function savedText({ approved, prompted, unknown }: Audit['approve_readonly']): Text {
  const calls = count(approved, 'call')
  if (prompted === 0 && unknown > 0)
    return [bold(`approve-readonly would have approved ${calls}.`), ' No record shows that any of them had a prompt.']
  const saved = `approve-readonly would have saved ${unknown > 0 ? 'at least ' : ''}${count(prompted, 'prompt')}`
  const untold = unknown > 0 ? ` For ${grouped(unknown)} of those, the host did not record whether it asked.` : ''
  return [bold(saved), `: it approves ${calls}.${untold}`]
}

function savings({ approve_readonly: readonly }: Audit, home: string): Text[] {
  if (readonly.approved === 0) return []
  const { turn_on } = readonly
  const saved = savedText(readonly)
  if (!turn_on) return paragraph([saved, ' It is on.'])
  if (readonly.prompted === 0) return readonly.unknown > 0 ? paragraph(saved) : []
  const { file, line, replaces, also_disable } = turn_on
  const how = `Turn it on with this ${replaces ? '`packs` ' : ''}line in ${shortPath(file, home)}:  `
  const also = also_disable ? `, and list ${also_disable} under \`disable\` to keep that off` : ''
  const inOneLine = paragraph([how, typed(line), also])
  const lines = inOneLine.length === 1 ? inOneLine : [...paragraph(how), ...paragraph([typed(line), also], 2)]
  return [...paragraph(saved), ...lines]
}

/** All that the figures leave out. */
function gaps({ left_out, skipped, unjudged, depends_on_disk }: Audit, home: string): Text[] {
  const files = (paths: string[]) => firstOf(paths.map((path) => shortPath(path, home)))
  const { rules, profiles, untrusted_files: untrusted, broken_files: broken } = left_out
  const gone = depends_on_disk.gone_folders
  const parts = [
    rules.length > 0 && `${count(rules.length, 'rule')} needing a program or a model (${firstOf(rules)})`,
    profiles.length > 0 && `the rules of ${count(profiles.length, 'profile')} (${firstOf(profiles)})`,
    untrusted.length > 0 && `what awaits trust in ${files(untrusted)}`,
    broken.length > 0 && `rules that do not load, in ${files(broken)}`,
    gone.length > 0 && `any rules and scripts of ${count(gone.length, 'folder that is', 'folders that are')} gone`,
    unjudged.calls > 0 && `${count(unjudged.calls, 'call')} that could not be read`,
    skipped.lines > 0 && count(skipped.lines, 'damaged or oversized line'),
    skipped.files.length > 0 && `${count(skipped.files.length, 'unreadable file')} (${files(skipped.files)})`,
  ].filter(Boolean)
  return parts.length > 0 ? paragraph(dim(`Left out: ${parts.join('; ')}.`), 0, 2) : []
}

function nothingFound({ since, searched, has_older }: Audit, home: string): Text[] {
  const hint = has_older
    ? 'There are older ones: try --since 365d.'
    : `Looked in ${searched.map((folder) => shortPath(folder, home)).join(', ')}. If yours are elsewhere, set CLAUDE_CONFIG_DIR or CODEX_HOME.`
  return [
    ...paragraph(bold(`No Claude Code or Codex conversations with tool calls since ${dayOf(since)}.`)),
    ...paragraph(hint),
  ]
}

const spaced = (blocks: Text[][]): Text[] =>
  blocks.filter((block) => block.length > 0).flatMap((block, index) => (index > 0 ? ['', ...block] : block))

/** The screen of `audit`. The table of rules takes the lines that the rest leaves. */
export function auditView(audit: Audit, home: string): Text[] {
  const next = paragraph([bold('Next: '), typed('xiangxin-hook install'), ' turns the guard on in your agents.'])
  const ending = [...gaps(audit, home), ...(audit.installed ? [] : next)]
  if (audit.calls === 0) return spaced([nothingFound(audit, home), ending])
  const around = (rules: Text[]) =>
    spaced([heading(audit), [...rules, ...diskNote(audit)], repeats(audit), savings(audit, home), ending])
  if (audit.rules.length === 0) return around([])
  const height = Math.min(MAX_LINES, Math.max(MIN_LINES, (process.stdout.rows ?? 0) - 1))
  return around(rulesTable(audit.rules, Math.max(MIN_RULES, height - around(['']).length)))
}
