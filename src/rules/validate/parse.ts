import { parse } from 'unbash'
import { safeParse } from 'valibot'
import { isFields } from '../../base/event.ts'
import { didYouMean } from '../../base/suggest.ts'
import { COMMAND_FACTS } from '../../calls/facts.ts'
import { programIndex } from '../../programs/matching.ts'
import { Misread, parseExpression } from '../language/expression-parser.ts'
import { namesReadBy } from '../language/references.ts'
import {
  type Config,
  type Disabled,
  isPackPath,
  loosens,
  PINNED_SETTINGS,
  type Rule,
  SELECTOR_KEYS,
} from '../language/rule.ts'
import { withCommonNames, withPlainSpaces } from './as-meant.ts'
import { type Location, type Problem, readDocument } from './document.ts'
import { ruleProblems, selectorProblems } from './rule-problems.ts'
import { type RuleFile, RuleFileSchema, type WrittenRule } from './schema.ts'
import { schemaProblems } from './schema-problems.ts'
import { contentOf, pinOf, selectorLists } from './written.ts'

/** The names that `packs`, `disable` and `thresholds` may use. */
export interface Catalogue {
  packs: string[]
  ruleIds: string[]
  modelRuleIds?: string[]
}

const NOT_FETCHED = 'a pack is never fetched from an address. Save the file, and name it by its path'
const FILE_FIELDS = ['file_path', 'content', 'new_string', 'old_string']

const within = (outer: Location, problems: Problem[]): Problem[] =>
  problems.map((problem) => ({ ...problem, location: [...outer, ...problem.location] }))

const readsFileFields = (rule: Rule): boolean =>
  namesReadBy(rule).some(
    ([name, field = '']) => (name === 'tool_input' || name === 'input') && FILE_FIELDS.includes(field),
  )

const readsCommandFacts = (rule: Rule): boolean =>
  namesReadBy(rule).some(([name, fact = '']) => name === 'call' && COMMAND_FACTS.includes(fact))

const readsRequest = (rule: Rule): boolean =>
  rule.event.some((event) =>
    namesReadBy(rule, event).some(([name]) => name === 'user_request' || name === 'user_requests'),
  )

/** The words of one plain command, unquoted. Nothing if the text holds more, such as a pipe or a variable. */
function plainWords(text: string): string[] | undefined {
  // A placeholder's spaces and filters are no shell syntax.
  const placeholders: string[] = []
  const script = parse(text.replace(/\{\{[^{}]*\}\}/g, (found) => `\0${placeholders.push(found) - 1}\0`))
  const [statement, another] = script.commands
  const command = statement?.command
  if (script.errors || another || statement?.background || command?.type !== 'Command' || !command.name)
    return undefined
  const words = [command.name, ...command.args].flatMap((word) => (word.type === 'Word' ? word : []))
  const expands = words.some(({ text }) => /[$`]/.test(text.replace(/'[^']*'|\\./g, '')))
  if (expands || command.prefix.length + command.redirects.length > 0 || words.length <= command.args.length)
    return undefined
  return words.map(({ value }) => value.replace(/\0(\d+)\0/g, (_, index) => placeholders[index] as string))
}

function compileRule(written: WrittenRule, index: number, line: number): [Rule, Problem[]] {
  const content = contentOf(written)
  const id = written.id ?? `rule-${index + 1}`
  const rule = { id, line, ...content, ...withPlainSpaces(selectorLists(written)) } as Rule
  if (written.with) rule.with = plainWords(written.with) ?? []
  if (written.examples) rule.examples = written.examples
  if (rule.tools) rule.tools = withCommonNames(rule.tools, rule.then)
  if (loosens(rule)) Object.assign(rule, { content, pin: pinOf(content) })
  try {
    if (rule.when) rule.condition = parseExpression(rule.when)
  } catch (error) {
    if (!(error instanceof Misread)) throw error
    return [rule, [{ location: ['when'], message: error.message, at: error.at }]]
  }
  const problems = ruleProblems(rule)
  if (problems.length === 0 && rule.runs) rule.programs = programIndex(rule.runs)
  if (readsFileFields(rule)) rule.perFile = true
  if (readsCommandFacts(rule)) rule.perCommand = true
  if (readsRequest(rule)) rule.readsRequest = true
  return [rule, problems]
}

function exactCallProblems(entry: Disabled): Problem[] {
  const keys = entry.call ? SELECTOR_KEYS : (['in', 'matched'] as const)
  const message = entry.call ? 'cannot stand beside "call", which names one call exactly' : 'needs "call" beside it'
  return keys.filter((key) => entry[key]).map((key) => ({ location: [key], message: `"${key}" ${message}` }))
}

function listProblems({ packs = [], disable = [], thresholds = {}, rules }: Config, catalogue: Catalogue): Problem[] {
  const unknown = (location: Location, what: string, name: string, known: string[]): Problem[] =>
    known.includes(name) ? [] : [{ location, message: `unknown ${what} "${name}".${didYouMean(name, known)}` }]
  // The rules of a pack named by path are not known here.
  const disableable = packs.some(isPackPath) ? undefined : [...catalogue.packs, ...catalogue.ruleIds]
  const firstUse = new Map(rules.toReversed().map((rule) => [rule.id, rule]))
  return [
    ...packs.flatMap((name, index) => {
      if (/^[a-z][\w+]+:\/\//i.test(name)) return [{ location: ['packs', index], message: NOT_FETCHED }]
      return isPackPath(name) ? [] : unknown(['packs', index], 'pack', name, catalogue.packs)
    }),
    ...disable.flatMap((entry, index) => [
      ...(disableable && !entry.call ? unknown(['disable', index], 'pack or pack rule', entry.id, disableable) : []),
      ...within(['disable', index], [...selectorProblems(entry), ...exactCallProblems(entry)]),
    ]),
    ...Object.keys(thresholds).flatMap((id) =>
      unknown(['thresholds', id], 'built-in model rule', id, catalogue.modelRuleIds ?? []),
    ),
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
  const isEmptyList = (key: string) => value[key] === null && ['rules', 'disable', 'thresholds'].includes(key)
  return Object.fromEntries(Object.entries(value).filter(([key]) => !key.startsWith('x-') && !isEmptyList(key)))
}

function disabledOf(entry: NonNullable<RuleFile['disable']>[number]): Disabled {
  const { description: _, ...written } = typeof entry === 'string' ? { id: entry } : entry
  const selectors = selectorLists(written)
  return { ...written, ...withPlainSpaces(selectors), pin: pinOf({ ...written, ...selectors }) } as Disabled
}

/** Validates a rule file's text, or throws a `ConfigError` that gives each problem's `source:line:column`. */
export function parseRules(text: string, source: string, catalogue: Catalogue): Config {
  const document = readDocument(text, source)
  const value = withoutScaffolding(document.value)
  if (!isFields(value))
    throw document.failure([{ location: [], message: 'a rule file is a mapping, with its list under "rules:"' }])
  const parsed = safeParse(RuleFileSchema, value)
  if (!parsed.success) throw document.failure(schemaProblems(parsed.issues))

  const { $schema: _schema, description: _description, packs, disable, rules = [], ...settings } = parsed.output
  const compiled = rules.map((rule, index) => compileRule(rule, index, document.lineOf(['rules', index])))
  const config: Config = { source, ...settings, rules: compiled.map(([rule]) => rule) }
  if (packs) config.packs = [packs].flat()
  if (disable) config.disable = disable.map(disabledOf)
  const problems = [
    ...compiled.flatMap(([, found], index) => within(['rules', index], found)),
    ...listProblems(config, catalogue),
  ]
  if (problems.length > 0) throw document.failure(problems)

  for (const key of PINNED_SETTINGS) {
    if (config[key]) config.pins = { ...config.pins, [key]: pinOf({ [key]: config[key] }) }
  }
  return config
}
