// The stricter readings of a command pattern, for when a match approves the command.
import { type Option, operandsIn, type Word } from './command-line.ts'
import {
  findOptions,
  fitsName,
  fitsOption,
  fitsWord,
  isOrdered,
  isPresent,
  matchesAnywhere,
  orderedTerms,
  type Subject,
} from './pattern.ts'
import type { OptionGlob, Pattern, Term } from './pattern-parser.ts'

/** The options given that the pattern accounts for, and the words that are their values. */
function namedOptions({ terms }: Pattern, options: Option[], bound: Option[]) {
  const wanted = terms.flatMap((term) => (term.negated ? [] : term.options))
  const named = new Set(wanted.flatMap((glob) => findOptions(glob, options)))
  const valuesAt = new Set<number>()
  for (const option of options) {
    const isSpelledOut = wanted.some((glob) => glob.values && fitsOption(glob, option))
    if (isSpelledOut && option.value === undefined) valuesAt.add(option.at + 1)
    // A value that the pattern does not give is not approved, nor is the rest of a word that only starts like a flag.
    if (option.value !== undefined && !isSpelledOut && !bound.includes(option)) named.delete(option)
  }
  return { named: [...named], valuesAt }
}

function fitsOperand(term: Term, word: Word | undefined): boolean {
  if (!word) return false
  return word.text.split(/[\\/]/).includes('..') ? term.plain.includes(word.text) : fitsWord(term, word.text)
}

/**
 * For `allow`: whether the command opens with the pattern and nothing else. An option that the pattern does not name
 * could take the next word as its value (`npm --tag test publish`) or change what runs (`git -c core.pager=… log`).
 */
export function matchesLeading(pattern: Pattern, subject: Subject): boolean {
  if (!matchesAnywhere(pattern, subject)) return false
  const { options } = subject
  const { ordered, bound } = orderedTerms(pattern.terms, options)
  const { named, valuesAt } = namedOptions(pattern, options, bound)
  const clustersAt = new Set(named.filter((option) => option.cluster).map((option) => option.at))
  const unnamed = options.filter((option) => !option.cluster && !named.includes(option) && !clustersAt.has(option.at))
  const operands = operandsIn(subject).filter((word) => !valuesAt.has(word.at))
  const plain = ordered.filter(isOrdered)
  if (!plain.every((term, index) => fitsOperand(term, operands[index]))) return false
  if (pattern.closed) return operands.length === plain.length && unnamed.length === 0
  if (unnamed.some(({ at }) => named.some((option) => option.at === at))) return false
  // With no plain word, the options are what leads: `python --version` is not `python x.py --version`.
  const end = operands[plain.length - 1]?.at ?? Math.max(-1, ...named.map((option) => option.at))
  return !unnamed.some((option) => option.at < end) && (operands[plain.length]?.at ?? Infinity) > end
}

/** Many programs take any start of a long option for the whole. */
function mayBeOption(wanted: OptionGlob, option: Option): boolean {
  const isShortened = (name: string) => !option.known && name[1] === '-' && wanted.name.startsWith(name)
  if (option.names.some(isShortened) || option.shortFor?.includes(wanted.name)) return true
  return wanted.values ? fitsOption(wanted, option) : fitsName(wanted, option)
}

function opensWith(plain: Term[], closed: boolean, operands: Word[]): boolean {
  let next = 0
  const fits = plain.every((term, index) => {
    while (term.anchors === 2 && operands[next]?.role === 'operand' && !fitsOperand(term, operands[next])) next++
    const word = operands[next++]
    // An unknown option may have taken this word as its value, leaving a later word as the real subcommand.
    const isLastWildcard = term.plain[0] === '*' && index === plain.length - 1
    return word !== undefined && (word.role === 'operand' || isLastWildcard) && fitsWord(term, word.text)
  })
  return fits && (!closed || next >= operands.length)
}

/**
 * For a read-only form: the plain words are the first operands, and options that the program is known to have may come
 * before them. A `--` may be some option's value, so what is forbidden is also looked for in the `undivided` line.
 */
export function matchesForm(pattern: Pattern, subject: Subject, undivided: Subject): boolean {
  const mayBeIn = (line: Subject, term: Term) =>
    isPresent(term.kind ? term : { ...term, options: [] }, pattern, line) ||
    term.options.some((wanted) => line.options.some((option) => mayBeOption(wanted, option)))
  const isForbidden = (term: Term) => mayBeIn(subject, term) || (undivided !== subject && mayBeIn(undivided, term))
  const holds = (term: Term) => (term.negated ? !isForbidden(term) : isPresent(term, pattern, subject))
  return (
    opensWith(pattern.terms.filter(isOrdered), pattern.closed, operandsIn(subject)) &&
    pattern.terms.every((term) => isOrdered(term) || holds(term))
  )
}
