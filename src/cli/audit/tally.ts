// Adds judgements up. All text in the result is masked.

import { isFolder } from '../../base/disk.ts'
import { commonToolName } from '../../base/event.ts'
import { shortHash } from '../../base/files.ts'
import { sum } from '../../base/lists.ts'
import { baseName, nearPath } from '../../base/paths.ts'
import { truncateMiddle } from '../../base/printable.ts'
import { type Fired, strictness } from '../../engine/decision.ts'
import type { Selection } from '../../engine/selectors.ts'
import { mainFolder } from '../../rules/load/project.ts'
import { mask } from '../../secrets/mask.ts'
import { addOne, type Counts } from '../runner/counts.ts'
import { subjectOf } from '../runner/summary.ts'
import type { FoundCall } from './conversations.ts'
import type { Judgement } from './judge.ts'

const MAX_REPEATED = 20
const MAX_UNJUDGED = 20
const HALF_CALL_CHARS = 250

export interface RuleStops {
  rule: string
  action: Fired['action']
  calls: number
  depends_on_disk: Counts
  /** The shortest of its calls. */
  example: {
    call: string
    matched_part: string
    reason: string
    host: string
    time: string
    cwd: string
    transcript: string
  }
}

interface Repeated {
  rule: string
  calls: number
  call: string
}

/** A command as it was typed, or a tool and what it was used on. */
function callText({ event, effects, place }: Judgement): string {
  const { patch, file_path } = event.tool_input ?? {}
  const paths = patch ? effects.writes : [file_path].filter((path) => typeof path === 'string')
  if (paths.length > 0)
    return `${event.tool_name} ${paths.map((path) => nearPath(path, place.root, place.home)).join(', ')}`
  const subject = subjectOf({ ...event, tool_input: mask(event.tool_input) })
  return commonToolName(event) === 'Bash' ? subject : `${event.tool_name} ${subject}`
}

const shortened = (text: string): string =>
  text.length > 2 * HALF_CALL_CHARS ? truncateMiddle(text, HALF_CALL_CHARS, HALF_CALL_CHARS) : text

/** A command from the step that the rule matched, since its start is often only a `cd` or an `echo`. */
function matchedPart(text: string, selection: Selection | undefined): string {
  const command = selection?.commands[0]
  const words = command ? [command.program, ...command.args.slice(0, 1)] : [baseName(selection?.paths[0] ?? '')]
  const steps = text.split(/(?<=\n|&& |; )/)
  const at = steps.findIndex((step) => words.every((word) => step.includes(word)))
  return at > 0 ? `… ${steps.slice(at).join('').trimStart()}` : text
}

export function tally() {
  const sessions = new Map<string, string>()
  const starts = new Set<string>()
  const rules = new Map<string, RuleStops>()
  const askedOnce = new Set<string>()
  const repeated = new Map<string, Repeated>()
  const readonly = { approved: 0, prompted: 0, unknown: 0 }
  const onDisk: Counts = {}
  const unjudged = { calls: 0, first: [] as { transcript: string; why: string }[] }
  let calls = 0

  function met({ call, transcript, start }: FoundCall): void {
    calls++
    sessions.set(call.session, transcript.host)
    if (start) starts.add(start)
  }

  /** Counts the prompts that one exemption would end. */
  function noteAsk(rule: string, text: string, cwd: string): void {
    const key = shortHash(`${rule} ${mainFolder(cwd)} ${text}`)
    if (!askedOnce.has(key)) return void askedOnce.add(key)
    repeated.set(key, { rule, calls: (repeated.get(key)?.calls ?? 1) + 1, call: shortened(text) })
  }

  function noteStop({ call, transcript }: FoundCall, judgement: Judgement): void {
    if (!judgement.stop) return
    const { rule, action, message, selection, canExempt } = judgement.stop
    const text = callText(judgement)
    const { host } = transcript
    const { time, cwd, where } = call
    const example = {
      call: shortened(text),
      matched_part: shortened(matchedPart(text, selection)),
      reason: message,
      host,
      time,
      cwd,
      transcript: where,
    }
    const key = `${action} ${rule}`
    const stops = rules.get(key) ?? { rule, action, calls: 0, depends_on_disk: {}, example }
    rules.set(key, stops)
    stops.calls++
    addOne(stops.depends_on_disk, judgement.dependsOn)
    if (example.call.length < stops.example.call.length) stops.example = example
    if (action === 'ask' && canExempt) noteAsk(rule, text, cwd)
  }

  function judged(found: FoundCall, judgement: Judgement): void {
    const { isApproved, dependsOn } = judgement
    met(found)
    addOne(onDisk, dependsOn)
    noteStop(found, judgement)
    if (!isApproved) return
    readonly.approved++
    if (found.call.wasPrompted) readonly.prompted++
    if (found.call.wasPrompted === undefined) readonly.unknown++
  }

  function failed(found: FoundCall, why: string): void {
    met(found)
    if (++unjudged.calls <= MAX_UNJUDGED) unjudged.first.push({ transcript: found.call.where, why })
  }

  function totals() {
    const conversations: Record<string, number> = {}
    for (const host of sessions.values()) addOne(conversations, host)
    const stops = [...rules.values()].sort((a, b) => strictness(b.action) - strictness(a.action) || b.calls - a.calls)
    const callsOf = (some: RuleStops[]) => sum(some.map((it) => it.calls))
    return mask({
      conversations,
      calls,
      denied: callsOf(stops.filter(({ action }) => action !== 'ask')),
      asked: callsOf(stops.filter(({ action }) => action === 'ask')),
      rules: stops,
      repeated: [...repeated.values()].sort((a, b) => b.calls - a.calls).slice(0, MAX_REPEATED),
      approve_readonly: readonly,
      depends_on_disk: { stopped: onDisk, gone_folders: [...starts].filter((folder) => !isFolder(folder)) },
      unjudged,
    })
  }

  return { judged, unjudged: failed, totals }
}
