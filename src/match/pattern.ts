// Matches a parsed command pattern against a command. The manual's page on packs describes the language.
import { matchesRegex } from '../base/regex.ts'
import type { Command } from './command.ts'
import type { CommandLine, Option } from './command-line.ts'
import type { OptionGlob, Pattern, Term } from './pattern-parser.ts'
import { isDestructiveSql, sqlStatements } from './sql.ts'

/** A command with its arguments sorted. */
export interface Subject extends CommandLine {
  command: Command
  /** Its subcommand comes first, so a pattern's first plain word must be that. */
  subcommandFirst?: boolean
}

/** Whether the text fits a glob whose only wildcard is `*`. */
export function fitsGlob(glob: string, text: string): boolean {
  if (glob[0] !== '*' && glob[0] !== text[0]) return false
  if (!glob.includes('*')) return glob === text
  const parts = glob.split('*')
  const first = parts.shift() as string
  const last = parts.pop() as string
  if (!text.startsWith(first) || !text.endsWith(last)) return false
  let from = first.length
  for (const part of parts) {
    const found = text.indexOf(part, from)
    if (found < 0) return false
    from = found + part.length
  }
  return from <= text.length - last.length
}

export const fitsName = ({ name }: OptionGlob, option: Option): boolean =>
  option.names.some((spelling) => fitsGlob(name, spelling))

export function fitsOption(wanted: OptionGlob, option: Option): boolean {
  if (!fitsName(wanted, option)) return false
  if (!wanted.values) return option.value !== 'false' && !(wanted.name === '--dry-run' && option.value === 'none')
  const value = option.value ?? option.next
  return value !== undefined && wanted.values.some((glob) => fitsGlob(glob, value))
}

/** The options given that make up the wanted one: itself, or else each letter of a short cluster. */
export function findOptions(wanted: OptionGlob, options: Option[]): Option[] {
  const whole = options.filter((option) => fitsOption(wanted, option))
  if (whole.length > 0 || wanted.values || wanted.name.length < 3 || wanted.name.length > 5) return whole
  const letters = [...wanted.name.slice(1)].map((letter) => options.find(({ names }) => names.includes(`-${letter}`)))
  return letters.every((option) => option !== undefined) ? letters : []
}

export const fitsWord = (term: Term, text: string): boolean => term.plain.some((glob) => fitsGlob(glob, text))

/** Whether a term is a plain word, whose place among the others matters. */
export const isOrdered = (term: Term): boolean => !term.negated && !term.kind && term.options.length === 0

/** The texts that a command is handed: its words, its options' values and its stdin. */
function textsGiven({ command, options, words }: Subject): string[] {
  const values = options.flatMap((option) => option.value ?? [])
  return [...new Set([...words.map((word) => word.text), ...values, ...(command.stdin ? [command.stdin] : [])])]
}

/** Whether every option given is one that the pattern names. */
function hasOnlyNamedOptions({ terms }: Pattern, { options }: Subject): boolean {
  const named = terms.flatMap((term) => (term.negated ? [] : term.options))
  const isNamed = (option: Option) => named.some((it) => (it.values ? fitsOption(it, option) : fitsName(it, option)))
  return options.every((option) => option.cluster || isNamed(option))
}

/** Whether a term that has no place in the order is found in the command. */
export function isPresent(term: Term, pattern: Pattern, subject: Subject): boolean {
  const { command, options, words } = subject
  const hasRegex = (text: string) => matchesRegex(term.regex ?? '', text, pattern.builtIn)
  switch (term.kind) {
    case 'via':
      return command.via?.some((name) => fitsWord(term, name)) ?? false
    case 'env':
      return Object.entries(command.env ?? {}).some((pair) => fitsWord(term, pair.join('=')))
    case 'only':
      return hasOnlyNamedOptions(pattern, subject)
    case 'text':
      return textsGiven(subject).some(hasRegex)
    case 'sql':
      return textsGiven(subject).flatMap(sqlStatements).some(hasRegex)
    case 'destructive-sql':
      return textsGiven(subject).some(isDestructiveSql)
    default:
      return (
        term.options.some((wanted) => findOptions(wanted, options).length > 0) ||
        words.some((word) => fitsWord(term, word.text))
      )
  }
}

/** The pattern's plain words in order. One that follows an option and is that option's value here has no place in it. */
export function orderedTerms(terms: Term[], options: Option[]): { ordered: Term[]; bound: Option[] } {
  const bound: Option[] = []
  const ordered = terms.filter((term, index) => {
    if (!term.kind && term.options[0]?.name === '--') return !term.negated
    if (!isOrdered(term)) return false
    const before = terms[index - 1]
    if (!before || before.negated || before.kind || term.anchors > 0) return true
    const owners = before.options
      .flatMap(({ name }) => options.filter((option) => fitsOption({ name, values: term.plain }, option)))
      .filter((option) => option.value !== undefined)
    bound.push(...owners)
    return owners.length === 0
  })
  return { ordered, bound }
}

/** The positions at which a plain word can follow terms that end at `ends`. If `isNext`, no operand may lie between. */
function positionsAfter(ends: number[], term: Term, { words }: Subject, isNext: boolean): number[] {
  const reached: number[] = []
  let isOpen = false
  let passed = 0
  for (const word of words) {
    for (; (ends[passed] ?? Infinity) < word.at; passed++) isOpen = true
    const isEligible = word.role !== 'value' || !(isNext || term.anchors > 0)
    if (isOpen && isEligible && fitsWord(term, word.text)) reached.push(word.at)
    if (isNext && word.role === 'operand') isOpen = false
  }
  return reached
}

function fitsInOrder({ terms, closed }: Pattern, subject: Subject): boolean {
  const { options, words } = subject
  let ends = [-1]
  for (const [index, term] of orderedTerms(terms, options).ordered.entries()) {
    const earliest = ends[0] as number
    const isNext = term.anchors === 1 || (index === 0 && subject.subcommandFirst === true)
    ends = isOrdered(term)
      ? positionsAfter(ends, term, subject, isNext)
      : options.filter(({ names, at }) => names[0] === '--' && at > earliest).map(({ at }) => at)
    if (ends.length === 0) return false
  }
  return !closed || !words.some((word) => word.role !== 'value' && word.at > (ends.at(-1) as number))
}

/** The command as a pattern with `(?i)` sees it: in lower case, with no clusters of letters. */
export function inLowerCase(subject: Subject): Subject {
  const { command, options, words } = subject
  const isWhole = (option: Option) =>
    option.cluster || (option.names[0] as string).length > 2 || !/^-[a-z]{2}/i.test(command.args[option.at] ?? '')
  return {
    ...subject,
    options: options.filter(isWhole).map(({ names, at, value, next }) => ({
      names: names.map((name) => name.toLowerCase()),
      at,
      value: value?.toLowerCase(),
      next: next?.toLowerCase(),
    })),
    words: words.map((word) => ({ ...word, text: word.text.toLowerCase() })),
  }
}

/** Whether the command holds what the pattern names, wherever it stands. */
export const matchesAnywhere = (pattern: Pattern, subject: Subject): boolean =>
  fitsInOrder(pattern, subject) &&
  pattern.terms.every((term) => isOrdered(term) || isPresent(term, pattern, subject) !== term.negated)
