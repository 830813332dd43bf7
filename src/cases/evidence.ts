import { existsSync } from 'node:fs'
import type { Place } from '../effects/effects.ts'
import type { GroupedRule } from '../engine/decision.ts'
import { type Fields, isFields } from '../event.ts'
import type { Example } from '../rules/rule.ts'
import type { OnSkip } from '../store/history.ts'
import { readJsonLines } from '../store/jsonl.ts'
import { readLabels } from '../store/labels.ts'
import { plain } from '../terminal/text.ts'
import { exampleText } from '../views/suite.ts'
import { eventText } from '../views/summary.ts'
import { examplesOf, tryExample } from './examples.ts'
import { loggedCase } from './logged.ts'
import type { Labelled } from './measure.ts'
import { tryRule } from './run.ts'

/** A line is `{"label": "hit" or "miss"}` with a `command` or `text`, an `event`, or event fields. */
function caseOnLine({ label, expect = label, event, ...fields }: Fields): { expect: unknown; example?: Example } {
  const text = fields.hook_event_name ? undefined : (fields.command ?? fields.text)
  if (isFields(event) || typeof event === 'string')
    return { expect, example: isFields(event) ? event : { ...fields, hook_event_name: event } }
  return {
    expect,
    example: typeof text === 'string' && !fields.cwd ? text : Object.keys(fields).length > 0 ? fields : undefined,
  }
}

interface Sources {
  real: Place
  file?: string
  /** The rule file may be a draft of the one that the labels name. */
  isDraft: boolean
  onSkip: OnSkip
}

/** All the cases for a rule: its examples, its labels, and a file's. */
export function evidenceFor({ rule, group }: GroupedRule, { real, file, isDraft, onSkip }: Sources): Labelled[] {
  const fromExample = (origin: Labelled['origin'], expect: Labelled['expect'], example: Example): Labelled => ({
    origin,
    expect,
    name: exampleText(example),
    attempt: (grouped, ask) => tryExample(example, grouped, { real, ask }),
  })
  const cases = examplesOf(rule).map(({ expect, example }) => fromExample('example', expect, example))

  // Two projects may each have a rule of this name.
  const isOurs = (source: string) => source === group.source || isDraft || !existsSync(source)
  const labels = readLabels(real.home, onSkip).filter((it) => it.rule === rule.id && isOurs(it.source))
  for (const { label, entry } of new Map(labels.map((it) => [it.entry.id, it])).values()) {
    cases.push({
      origin: 'label',
      expect: label as Labelled['expect'],
      name: `${entry.id}  ${plain(eventText(entry.event, 300))}`,
      attempt: (grouped, ask) => tryRule(loggedCase(entry), grouped, ask),
    })
  }

  for (const { where, value } of file === undefined ? [] : readJsonLines(file)) {
    const { expect, example } = caseOnLine(value ?? {})
    if ((expect === 'hit' || expect === 'miss') && example !== undefined)
      cases.push(fromExample('file', expect, example))
    else onSkip(where, 'a case reads {"label": "hit" or "miss", "command": "…"}, or has "text" or event fields')
  }
  return cases
}
