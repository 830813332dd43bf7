import { createHash } from 'node:crypto'
import { safeParse } from 'valibot'
import { isFields } from '../event.ts'
import { type Location, type Problem, readDocument } from './document.ts'
import { Misread, parseExpression } from './expression-parser.ts'
import { namesReadBy } from './names.ts'
import { cuesFor } from './pattern-cues.ts'
import { type Config, type Disabled, isPackPath, loosens, type Rule, SELECTOR_KEYS, type Selectors } from './rule.ts'
import { ruleProblems, selectorProblems } from './rule-problems.ts'
import { type RuleFile, RuleFileSchema, type WrittenRule } from './schema.ts'
import { schemaProblems } from './schema-problems.ts'
import { didYouMean } from './suggest.ts'

/** The names that `packs` and `disable` may use. */
export interface Catalogue {
  packs: string[]
  ruleIds: string[]
}

const FILE_FIELDS = ['file_path', 'content', 'new_string', 'old_string']

const within = (outer: Location, problems: Problem[]): Problem[] =>
  problems.map((problem) => ({ ...problem, location: [...outer, ...problem.location] }))

/** Names a part by its content, whatever the order of its keys. */
const pinOf = (part: object): string =>
  createHash('sha256')
    .update(
      JSON.stringify(
        Object.entries(part)
          .filter(([, value]) => value !== undefined)
          .sort(([a], [b]) => (a < b ? -1 : 1)),
      ),
    )
    .digest('hex')

function selectorLists(written: Partial<Record<keyof Selectors, string | string[]>>): Selectors {
  return Object.fromEntries(SELECTOR_KEYS.flatMap((key) => (written[key] ? [[key, [written[key]].flat()]] : [])))
}

const readsFileFields = (rule: Rule): boolean =>
  namesReadBy(rule).some(
    ([name, field = '']) => (name === 'tool_input' || name === 'input') && FILE_FIELDS.includes(field),
  )

/** No tool's name has a space or comma, or ends in a run of underscores, so these can only mean one thing. */
const toolsAsMeant = (tools: string): string =>
  tools
    .trim()
    .replace(/\s*(?:[|｜，、]|,(?![\d}]))\s*/g, '|')
    .replaceAll('__*', '__.*')

function compileRule(written: WrittenRule, index: number, line: number): [Rule, Problem[]] {
  const { event, tools, questions, ...plain } = written
  const rule = {
    ...plain,
    ...selectorLists(written),
    id: written.id ?? `rule-${index + 1}`,
    event: [event].flat(),
    line,
  } as Rule
  if (tools && tools !== '*') rule.tools = toolsAsMeant([tools].flat().join('|'))
  for (const [name, question] of Object.entries(questions ?? {})) {
    const skills = question.type === 'choice' && question.skills ? { skills: [question.skills].flat() } : {}
    const filled = question.type === 'choice' ? { ...question, criteria: question.criteria ?? {}, ...skills } : question
    rule.questions = { ...rule.questions, [name]: filled } as Rule['questions']
  }
  if (loosens(rule)) rule.pin = pinOf({ ...rule, id: undefined, line: undefined, examples: undefined })
  try {
    if (rule.when) rule.condition = parseExpression(rule.when)
  } catch (error) {
    if (!(error instanceof Misread)) throw error
    return [rule, [{ location: ['when'], message: error.message, at: error.at }]]
  }
  const problems = ruleProblems(rule)
  if (problems.length === 0 && rule.runs) Object.assign(rule, cuesFor(rule.runs))
  if (readsFileFields(rule)) rule.perFile = true
  return [rule, problems]
}

function listProblems({ packs = [], disable = [], rules }: Config, catalogue: Catalogue): Problem[] {
  const unknown = (location: Location, what: string, name: string, known: string[]): Problem[] =>
    known.includes(name) ? [] : [{ location, message: `unknown ${what} "${name}".${didYouMean(name, known)}` }]
  // The rules of a pack named by path are not known here.
  const disableable = packs.some(isPackPath) ? undefined : [...catalogue.packs, ...catalogue.ruleIds]
  const firstUse = new Map(rules.toReversed().map((rule) => [rule.id, rule]))
  return [
    ...packs.flatMap((name, index) =>
      isPackPath(name) ? [] : unknown(['packs', index], 'pack', name, catalogue.packs),
    ),
    ...disable.flatMap((entry, index) => [
      ...(disableable ? unknown(['disable', index], 'pack or pack rule', entry.id, disableable) : []),
      ...within(['disable', index], selectorProblems(entry)),
    ]),
    ...rules.flatMap((rule, index) => {
      const first = firstUse.get(rule.id) as Rule
      return first === rule
        ? []
        : [{ location: ['rules', index, 'id'], message: `the id "${rule.id}" is already used on line ${first.line}` }]
    }),
  ]
}

/** Drops `x-` keys, which only hold anchors, and lists whose items are all commented out. */
function withoutScaffolding(value: unknown): unknown {
  if (!isFields(value)) return value ?? {}
  const isEmptyList = (key: string) => value[key] === null && (key === 'rules' || key === 'disable')
  return Object.fromEntries(Object.entries(value).filter(([key]) => !key.startsWith('x-') && !isEmptyList(key)))
}

const disabledOf = (entry: NonNullable<RuleFile['disable']>[number]): Disabled =>
  typeof entry === 'string' ? { id: entry } : { id: entry.id, ...selectorLists(entry) }

/** Validates a rule file's text, or throws a `Failure` that gives each problem's `source:line:column`. */
export function parseRules(text: string, source: string, catalogue: Catalogue): Config {
  const document = readDocument(text, source)
  const value = withoutScaffolding(document.value)
  if (!isFields(value))
    throw document.failure([{ location: [], message: 'a rule file is a mapping, with its list under "rules:"' }])
  const parsed = safeParse(RuleFileSchema, value)
  if (!parsed.success) throw document.failure(schemaProblems(parsed.issues))

  const { $schema: _, packs, disable, rules = [], ...settings } = parsed.output
  const compiled = rules.map((rule, index) => compileRule(rule, index, document.lineOf(['rules', index])))
  const config: Config = { source, ...settings, rules: compiled.map(([rule]) => rule) }
  if (packs) config.packs = [packs].flat()
  if (disable) config.disable = disable.map(disabledOf)
  const problems = [
    ...compiled.flatMap(([, found], index) => within(['rules', index], found)),
    ...listProblems(config, catalogue),
  ]
  if (problems.length > 0) throw document.failure(problems)

  for (const entry of config.disable ?? []) entry.pin = pinOf(entry)
  for (const key of ['log', 'base_url'] as const) {
    if (config[key]) config.pins = { ...config.pins, [key]: pinOf({ [key]: config[key] }) }
  }
  return config
}
