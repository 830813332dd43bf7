import * as v from 'valibot'
import { EVENTS } from '../../base/event.ts'
import { USER_LANGUAGES } from '../../base/language.ts'
import { APIS } from '../../systemone/protocol.ts'
import { ACTIONS } from '../language/rule.ts'

/** The longest that a check, or all those of one event, may run: the hosts stop waiting for us at 600 s. */
const MAX_RUN_MS = 540_000
const MAX_MODEL_MS = 300_000

const text = v.pipe(v.string(), v.nonEmpty('must not be empty'))
const between = (least: number, most: number) =>
  v.pipe(
    v.number(),
    v.integer('must be a whole number'),
    v.minValue(least, `must be at least ${least}`),
    v.maxValue(most, `must be at most ${most}`),
  )
const listOf = <T extends v.GenericSchema>(item: T) =>
  v.pipe(v.array(item), v.minLength(1, 'must not be an empty list'))
const oneOrMore = <T extends v.GenericSchema>(item: T) => v.union([item, listOf(item)])
const optional = <T extends v.GenericSchema>(schema: T, description: string) =>
  v.optional(v.pipe(schema, v.description(description)))

const fields = v.record(v.string(), v.unknown())
const onError = v.picklist(['ignore', 'ask', 'deny'])
const description = optional(v.string(), 'A note for people. It changes nothing.')
const instructions = optional(v.union([text, fields, v.array(v.unknown())]), 'What the model is asked.')

const question = v.variant('type', [
  v.strictObject({
    type: v.literal('noul'),
    description,
    instructions,
    criteria: optional(
      v.strictObject({ true: v.optional(v.unknown()), false: v.optional(v.unknown()) }),
      'What yes and no mean.',
    ),
  }),
  v.strictObject({
    type: v.literal('choice'),
    description,
    instructions,
    criteria: optional(fields, 'Each option, with what it means.'),
    skills: optional(oneOrMore(text), 'Folders whose */SKILL.md files become further options.'),
  }),
  v.strictObject({
    type: v.literal('score'),
    description,
    instructions,
    criteria: v.pipe(
      v.array(v.union([v.string(), v.number(), fields, v.array(v.unknown())])),
      v.minLength(2, 'needs at least 2 levels'),
      v.maxLength(10, 'takes at most 10 levels'),
    ),
  }),
])

const selectors = {
  runs: optional(oneOrMore(text), 'Command patterns, such as `git push --force|-f`.'),
  unless: optional(oneOrMore(text), 'Command patterns that are exempt.'),
  reads: optional(oneOrMore(text), 'Path globs that the call reads; `!` excludes.'),
  writes: optional(oneOrMore(text), 'Path globs that the call writes, moves or deletes; `!` excludes.'),
  deletes: optional(oneOrMore(text), 'Path globs that the call deletes; `!` excludes.'),
}

const exactCall = {
  call: optional(text, 'Exactly this command, or this tool and its files or arguments.'),
  in: optional(text, 'The folder that the call is made in. Omitted means any.'),
  matched: optional(listOf(text), 'All that the rule may find beyond the words of the call, as `exempt` lists it.'),
}

// The editor's schema offers names wherever it finds these titles.
const pack = v.pipe(text, v.title('pack'))
const disabled = v.pipe(text, v.title('disabled'))

const examples = v.optional(v.array(v.union([v.string(), fields])))

const rule = v.strictObject({
  id: optional(text, 'The name that every verdict carries.'),
  description,
  event: v.pipe(oneOrMore(v.picklist(EVENTS)), v.description('When the rule is tried.')),
  tools: optional(oneOrMore(text), "A regex for the whole tool name: the host's own, or Claude Code's."),
  ...selectors,
  adds: optional(text, 'A regex for a line that the call adds to a file.'),
  removes: optional(text, 'A regex for a line that the call removes from a file.'),
  fewer: optional(text, 'A regex for lines of which the call removes more from a file than it adds.'),
  scripts: optional(v.boolean(), '`false`: the rule sees the call only as typed, and not the scripts that it runs.'),
  reaches: optional(oneOrMore(text), 'Globs for a host that the call contacts; `!` excludes.'),
  profile: optional(text, 'The rule applies only while this profile is active.'),
  state: optional(v.union([text, fields, v.array(v.unknown())]), 'What the model sees: a template.'),
  questions: optional(v.record(v.string(), question), 'Questions for the model, by the names that `when` uses.'),
  run: optional(listOf(v.string()), 'A program and its arguments. No shell is involved.'),
  run_timeout_ms: optional(between(1, MAX_RUN_MS), 'How long `run` may take.'),
  when: optional(text, 'The condition. Omitted means always.'),
  then: optional(v.picklist(ACTIONS), 'What to do.'),
  message: optional(v.string(), 'The reason or the context: a template.'),
  advice: optional(text, 'What the agent should do instead: a template. A prompt leaves it out.'),
  input: optional(fields, "For `rewrite`: fields merged into the tool's input."),
  with: optional(text, 'For `rewrite` or `deny`: the words to use in the place of those that `runs` matched.'),
  max_blocks: optional(between(1, 100), 'On Stop: how often one turn may be sent back.'),
  when_done: optional(v.boolean(), 'On Stop: `run` waits for the Stop at which no rule sends the agent back.'),
  model: optional(text, "Overrides the file's model."),
  on_error: optional(onError, "Overrides the file's `on_error`."),
  shadow: optional(v.boolean(), 'Evaluate and log, but do not act.'),
  examples: optional(v.strictObject({ hit: examples, miss: examples }), 'Cases for `xiangxin-hook test`.'),
})

/** A rule file as people write it. It holds no transforms, so that a JSON Schema can be made from it. */
export const RuleFileSchema = v.strictObject({
  $schema: v.optional(v.string()),
  description,
  language: optional(
    v.picklist(USER_LANGUAGES),
    "In the user's file: the language of built-in prompts, notices, `why` and `undo`. Omitted means the locale's.",
  ),
  model: optional(text, 'The model that answers questions.'),
  timeout_ms: optional(between(1, MAX_MODEL_MS), 'One deadline for all model work on an event.'),
  on_error: optional(onError, 'What a deny, ask or halt rule does when the model gives no usable answer.'),
  max_chars: optional(between(1, 10_000_000), 'The longest string in one request. Longer text is judged in windows.'),
  log: optional(text, 'A JSONL file that gets one line per judged event.'),
  relay: optional(v.boolean(), 'Whether a background process may keep the model connection open.'),
  undo: optional(
    v.boolean(),
    "In the user's file: whether checkpoints and copies are kept. Without them, a loss asks.",
  ),
  resident: optional(v.boolean(), 'On Linux: whether a background process may judge calls, to save a start for each.'),
  base_url: optional(
    v.pipe(v.string(), v.regex(/^https?:\/\/[^\s/]\S*$/, 'must be an http:// or https:// address')),
    "The model's server.",
  ),
  api: optional(
    v.picklist(APIS),
    "The protocol of `base_url`. `chat` is OpenAI's, which Ollama and most others speak.",
  ),
  send_prompts: optional(
    v.boolean(),
    'Lets `judge-shell` show the model your last three prompts before it stops a call.',
  ),
  thresholds: optional(
    v.record(v.string(), v.pipe(v.number(), v.minValue(0, 'must be at least 0'), v.maxValue(1, 'must be at most 1'))),
    "The thresholds of the built-in packs' model rules, by rule id. `xiangxin-hook tune PACK --write` sets them.",
  ),
  shadow: optional(v.boolean(), "The file's rules, and the packs that it names, only log."),
  packs: optional(
    v.union([pack, v.array(pack)]),
    'Built-in packs by name, or rule files by path, on top of `recommended`. `[]` means none.',
  ),
  disable: optional(
    v.array(v.union([disabled, v.strictObject({ id: disabled, description, ...selectors, ...exactCall })])),
    'Packs or pack rules to switch off, wholly, for what the selectors match, or for one call.',
  ),
  rules: optional(v.array(rule), 'The rules.'),
})

export type RuleFile = v.InferOutput<typeof RuleFileSchema>
export type WrittenRule = v.InferOutput<typeof rule>

/** The keys that may stand in a mapping, for suggestions. */
export function keysAt(path: unknown[]): string[] {
  const [section, , key] = path
  if (section === undefined) return Object.keys(RuleFileSchema.entries).filter((name) => name !== '$schema')
  if (section === 'disable') return ['id', ...Object.keys({ ...selectors, ...exactCall })]
  if (key === 'examples') return ['hit', 'miss']
  if (key === 'questions') return path.length > 4 ? ['true', 'false'] : ['type', 'instructions', 'criteria', 'skills']
  return Object.keys(rule.entries)
}
