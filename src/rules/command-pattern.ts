/*
 * Command patterns read like the command: `git push --force|-f`, `aws * delete-*`.
 *
 *   git|hg          the first word is the program, in any case
 *   push            a plain word: they must appear in this order among the arguments
 *   ^push           …as the very next operand, past options and their values (implied for git's subcommand)
 *   ^^push          …as any later operand, but not as the value of a known option
 *   $               no operand follows the last plain word
 *   -f  --force     an option, anywhere before `--`, alone or in a cluster; `-rf` also matches `-f -r`
 *   --context=prod* an option with its value, attached or separate; `--context prod*` means the same
 *   --              a literal `--`, which the plain words after it must follow
 *   a|b  a*  'a b'  alternatives, a wildcard, quotes. A word that mixes options and plain words matches anywhere
 *   !word           no argument may match the word
 *   text:/regex/i   found in some word, option value or the known stdin (`i` is optional)
 *   sql:/regex/     found in some SQL statement of those: lower case, single-spaced, no comments, literals emptied
 *   env:CI=1|A=*    the call sets such a variable for it; `via:ssh|xargs` is a wrapper that it runs under
 *   (?i)            before the program: the words ignore case, and options do not cluster
 *
 * Prose (`--message`, `--grep`, `git commit -m`) is never a plain word or an option. `--flag=false` is not `--flag`.
 */
import { type CommandLine, commandLine, fitsGlob, type Option, textsOf, type Word } from '../effects/command-line.ts'
import type { Command } from '../effects/effects.ts'
import { sqlStatements } from '../effects/sql.ts'
import { messageOf } from '../failure.ts'
import { type OptionGlob, type Pattern, parsePattern, programGlobs, type Term } from './command-pattern-parser.ts'
import { matchesRegex, regexProblem } from './regex.ts'
import type { Selectors } from './rule.ts'

/** The rules of the built-in packs in use. Their regexes are linear, so they need no guard against backtracking. */
export const builtInRules: Selectors[][] = []

const isBuiltIn = (pattern: string): boolean =>
  builtInRules.some((rules) => rules.some(({ runs, unless }) => runs?.includes(pattern) || unless?.includes(pattern)))

const regexOf = ({ flags, source }: NonNullable<Term['search']>): string => (flags ? `(?i)${source}` : source)

/** Why a pattern is not valid, if it is not. */
export function commandPatternProblem(pattern: string): string | undefined {
  if (programGlobs(pattern).some((name) => !/^[^-!^"'$]/.test(name))) return 'a pattern starts with a program name'
  try {
    for (const { search, plain } of parsePattern(pattern).terms) {
      const problem = search && regexProblem(regexOf(search))
      if (problem) return problem
      if (plain.includes('&&') || plain.includes(';')) return 'a pattern matches one command; list several instead'
    }
  } catch (error) {
    return messageOf(error)
  }
  return undefined
}

/** The only programs that a pattern can match, or nothing if its first word has a wildcard. */
export function patternPrograms(pattern: string): string[] | undefined {
  const names = programGlobs(pattern)
  return names.some((name) => name.includes('*')) ? undefined : names
}

function fitsOption({ name, values }: OptionGlob, option: Option): boolean {
  if (!option.names.some((spelling) => fitsGlob(name, spelling))) return false
  if (!values) return option.value !== 'false' && !(name === '--dry-run' && option.value === 'none')
  const value = option.value ?? option.next
  return value !== undefined && values.some((glob) => fitsGlob(glob, value))
}

/** The options given that make up the wanted one: itself, or else each letter of a short cluster. */
function findOptions(wanted: OptionGlob, options: Option[]): Option[] {
  const whole = options.filter((option) => fitsOption(wanted, option))
  if (whole.length > 0 || wanted.values || wanted.name.length < 3 || wanted.name.length > 5) return whole
  const letters = [...wanted.name.slice(1)].map((letter) => options.find(({ names }) => names.includes(`-${letter}`)))
  return letters.every((option) => option !== undefined) ? letters : []
}

const fitsWord = (term: Term, text: string): boolean => term.plain.some((glob) => fitsGlob(glob, text))
const isOrdered = (term: Term): boolean => !term.negated && !term.search && !term.within && term.options.length === 0

function isPresent(term: Term, command: Command, { options, words }: CommandLine, pattern: string): boolean {
  if (term.within) {
    const found = term.within === 'via' ? command.via : Object.entries(command.env ?? {}).map((pair) => pair.join('='))
    return found?.some((text) => fitsWord(term, text)) ?? false
  }
  const { search } = term
  if (search) {
    search.native ??= isBuiltIn(pattern) && new RegExp(search.source, search.flags)
    const texts = search.sql ? textsOf(command).flatMap(sqlStatements) : textsOf(command)
    return texts.some((text) => (search.native ? search.native.test(text) : matchesRegex(regexOf(search), text)))
  }
  return (
    term.options.some((wanted) => findOptions(wanted, options).length > 0) ||
    words.some((word) => fitsWord(term, word.text))
  )
}

/** The pattern's plain words in order. One that follows an option and is that option's value here has no place in it. */
function orderedTerms(terms: Term[], options: Option[]): { ordered: Term[]; bound: Option[] } {
  const bound: Option[] = []
  const ordered = terms.filter((term, index) => {
    if (term.options[0]?.name === '--') return !term.negated
    if (!isOrdered(term)) return false
    const before = terms[index - 1]
    if (!before || before.negated || term.anchors > 0) return true
    const owners = before.options
      .flatMap(({ name }) => options.filter((option) => fitsOption({ name, values: term.plain }, option)))
      .filter((option) => option.value !== undefined)
    bound.push(...owners)
    return owners.length === 0
  })
  return { ordered, bound }
}

/** Whether the terms fit the words in order. Each step keeps every position at which the terms so far can end. */
function fitsInOrder(ordered: Term[], line: CommandLine, anchorFirst: boolean, closed: boolean): boolean {
  let ends = [-1]
  for (const [index, term] of ordered.entries()) {
    if (term.options.length > 0) {
      ends = line.options.filter(({ names, at }) => names[0] === '--' && at > (ends[0] as number)).map(({ at }) => at)
    } else {
      const anchored = term.anchors === 1 || (anchorFirst && index === 0)
      const reached: number[] = []
      let [open, passed] = [false, 0]
      for (const word of line.words) {
        for (; (ends[passed] ?? Infinity) < word.at; passed++) open = true
        const isEligible = word.role !== 'value' || !(anchored || term.anchors > 0)
        if (open && isEligible && fitsWord(term, word.text)) reached.push(word.at)
        if (anchored && word.role === 'operand') open = false
      }
      ends = reached
    }
    if (ends.length === 0) return false
  }
  return !closed || !line.words.some((word) => word.role !== 'value' && word.at > (ends.at(-1) as number))
}

/**
 * Whether the command opens with the pattern and nothing else. An option that the pattern does not name could take
 * the next word as its value (`npm --tag test publish`) or change what runs (`git -c core.pager=… log`).
 */
function leads({ terms, closed }: Pattern, { options, words }: CommandLine): boolean {
  const { ordered, bound } = orderedTerms(terms, options)
  const wanted = terms.flatMap((term) => (term.negated ? [] : term.options))
  const named = new Set(wanted.flatMap((glob) => findOptions(glob, options)))
  const valueAt = new Set<number>()
  for (const option of options) {
    const spelledOut = wanted.some((glob) => glob.values && fitsOption(glob, option))
    if (spelledOut && option.value === undefined) valueAt.add(option.at + 1)
    // A value that the pattern does not give is not approved, nor is the rest of a word that only starts like a flag.
    if (option.value !== undefined && !spelledOut && !bound.includes(option)) named.delete(option)
  }
  const wholes = new Set([...named].filter((option) => option.cluster).map((option) => option.at))
  const strangers = options.filter((option) => !option.cluster && !named.has(option) && !wholes.has(option.at))
  const operands = words.filter((word) => word.role !== 'value' && !valueAt.has(word.at))
  const plain = ordered.filter(isOrdered)
  const fits = (term: Term, word?: Word) =>
    word !== undefined &&
    (word.text.split(/[\\/]/).includes('..') ? term.plain.includes(word.text) : fitsWord(term, word.text))
  if (!plain.every((term, index) => fits(term, operands[index]))) return false
  if (closed) return operands.length === plain.length && strangers.length === 0
  const strangeAt = new Set(strangers.map((option) => option.at))
  if ([...named].some((option) => strangeAt.has(option.at))) return false
  // With no plain word, the options are what leads: `python --version` is not `python x.py --version`.
  const end = plain.length > 0 ? (operands[plain.length - 1] as Word).at : Math.max(-1, ...[...named].map((o) => o.at))
  return !strangers.some((option) => option.at < end) && (operands[plain.length]?.at ?? Infinity) > end
}

function lowered(command: Command): CommandLine {
  const { options, words } = commandLine(command)
  const lower = (text?: string) => text?.toLowerCase()
  return {
    options: options
      .filter((option) => option.cluster || !/^-[a-z]{2}/i.test(command.args[option.at] as string))
      .map(({ names, at, value, next }) => ({
        names: names.map((name) => name.toLowerCase()),
        at,
        value: lower(value),
        next: lower(next),
      })),
    words: words.map((word) => ({ ...word, text: word.text.toLowerCase() })),
  }
}

/** With `leading`, as `allow` needs, the pattern's plain words must be the command's first ones. */
export function matchesCommand(text: string, command: Command, leading = false): boolean {
  const program = command.program.toLowerCase()
  if (!programGlobs(text).some((glob) => fitsGlob(glob, program))) return false
  const pattern = parsePattern(text)
  const line = pattern.ignoreCase ? lowered(command) : commandLine(command)
  const { ordered } = orderedTerms(pattern.terms, line.options)
  return (
    fitsInOrder(ordered, line, program === 'git', pattern.closed) &&
    pattern.terms.every((term) => isOrdered(term) || isPresent(term, command, line, text) !== term.negated) &&
    (!leading || leads(pattern, line))
  )
}
