import { findOptions, fitsWord, isOrdered, orderedTerms, type Subject } from './pattern.ts'
import type { Pattern, Term } from './pattern-parser.ts'

/** Stands for an option that shares its word with others, as in `-fu`. */
const INSIDE_WORD = -1

function optionPositions(term: Term, { options, command }: Subject): number[] {
  return term.options.flatMap((wanted) => {
    const found = findOptions(wanted, options)
    return found.flatMap(({ at, cluster }) => {
      const isWhole = cluster || options.every((other) => other.at !== at || other.cluster || found.includes(other))
      if (!isWhole) return INSIDE_WORD
      const isAttached = /=|^-[^-]./.test(command.args[at] as string)
      return wanted.values && !isAttached ? [at, at + 1] : at
    })
  })
}

/**
 * The arguments that a matching pattern spells out, in the pattern's order. A lone `*` spells out none.
 * Nothing, if one is only a part of a word.
 */
export function matchedPositions({ terms }: Pattern, subject: Subject): number[] | undefined {
  const { ordered } = orderedTerms(terms, subject.options)
  let last = -1
  const positions = terms.flatMap((term) => {
    if (term.negated || term.kind) return []
    const isInOrder = isOrdered(term) && ordered.includes(term)
    const fitting = subject.words.filter(({ at, text }) => fitsWord(term, text) && (!isInOrder || at > last))
    const word = fitting.find(({ role }) => role !== 'value') ?? fitting[0]
    if (isInOrder && word) last = word.at
    return [...(word && term.plain[0] !== '*' ? [word.at] : []), ...optionPositions(term, subject)]
  })
  return positions.includes(INSIDE_WORD) ? undefined : [...new Set(positions)]
}
