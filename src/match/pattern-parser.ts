import { memoize } from '../base/cache.ts'
import { Failure } from '../base/failure.ts'

/** An option that a pattern names, and the values that it may have. */
export interface OptionGlob {
  name: string
  values?: string[]
}

/** One word of a pattern, with its alternatives. */
export interface Term {
  negated: boolean
  /** How many `^` it starts with. */
  anchors: number
  /** Its prefix, if it is not simply looked for among the arguments. */
  kind?: 'env' | 'via' | 'only' | 'text' | 'sql' | 'destructive-sql'
  plain: string[]
  options: OptionGlob[]
  /** For `text` and `sql`, with a leading `(?i)` if it ignores case. */
  regex?: string
}

/** All of a pattern but its program. */
export interface Pattern {
  ignoreCase: boolean
  terms: Term[]
  /** It has a `$`. */
  closed: boolean
  /** It is one of ours, so its regexes are known to run in linear time. */
  builtIn?: boolean
}

const spaced = (pattern: string): string =>
  (pattern.startsWith('(?i)') ? pattern.slice(4) : pattern).replaceAll('\n', ' ').replaceAll('\t', ' ').trim()

function splitWords(text: string): string[] {
  // Compiling the regex costs more than matching all of a call's patterns.
  if (!['"', "'", ':/'].some((mark) => text.includes(mark))) return text.split(' ').filter(Boolean)
  return text.match(/!?(?:text|sql):\/(?:\\.|[^\\/])*\/i?(?!\S)|(?:"[^"]*"|'[^']*'|\S)+/g) ?? []
}

/** The alternatives of the first word, as bare names or `<family>`. */
export const programGlobs = memoize((pattern) => {
  const names = (spaced(pattern).split(' ', 1)[0] as string).toLowerCase().split('|')
  return names.map((name) => name.slice(name.lastIndexOf('/') + 1, name.endsWith('.exe') ? -4 : undefined))
})

const isLetter = (char = ''): boolean => char >= 'a' && char <= 'z'

/** A pattern's second word, if it is only a choice of plain names such as `reset|clean`. It is found without parsing. */
export function requiredChoice(pattern: string): string | undefined {
  let start = pattern.indexOf(' ') + 1
  if (start === 0 || pattern[0] === '(') return undefined
  while (pattern[start] === '^') start++
  let end = start
  while (isLetter(pattern[end]) || (isLetter(pattern[end - 1]) && (pattern[end] === '|' || pattern[end] === '-'))) end++
  return end > start && (pattern[end] ?? ' ') === ' ' ? pattern.slice(start, end) : undefined
}

function unquote(found: string, double?: string, single?: string): string {
  if (found.length === 1) throw new Failure(`a ${found} is not closed`)
  return double ?? single ?? ''
}

function addAlternatives(term: Term, body: string, ignoreCase: boolean): void {
  const quoted = body.includes('"') || body.includes("'")
  for (const raw of quoted ? (body.match(/(?:"[^"]*"|'[^']*'|[^|])+/g) ?? []) : body.split('|')) {
    if (raw === '') throw new Failure(`"${body}" has an empty alternative; write a|b with no spaces`)
    const bare = quoted ? raw.replace(/"([^"]*)"|'([^']*)'|["']/g, unquote) : raw
    const choice = ignoreCase ? bare.toLowerCase() : bare
    const equals = choice.indexOf('=')
    if (!choice.startsWith('-') || choice === '-') (term.options.at(-1)?.values ?? term.plain).push(choice)
    else if (equals < 0) term.options.push({ name: choice })
    else term.options.push({ name: choice.slice(0, equals), values: [choice.slice(equals + 1)] })
  }
}

function regexIn(body: string, ignoreCase: boolean): string {
  const start = body.indexOf('/')
  const end = body.lastIndexOf('/')
  if (start === end) throw new Failure(`the regex in "${body}" has no closing "/"`)
  return (ignoreCase || body.endsWith('/i') ? '(?i)' : '') + body.slice(start + 1, end)
}

function parseTerm(word: string, ignoreCase: boolean): Term {
  const anchors = word.startsWith('^^') ? 2 : Number(word[0] === '^')
  const term: Term = { negated: word[0] === '!', anchors, plain: [], options: [] }
  let body = word.slice(term.negated ? 1 : anchors)
  if (body === 'sql:<destructive>') return { ...term, kind: 'destructive-sql' }
  if (body.startsWith('text:/')) return { ...term, kind: 'text', regex: regexIn(body, ignoreCase) }
  if (body.startsWith('sql:/')) return { ...term, kind: 'sql', regex: regexIn(body, true) }
  if (body === 'only:') return { ...term, kind: 'only' }
  if (body.startsWith('env:') || body.startsWith('via:') || body.startsWith('only:-')) {
    const colon = body.indexOf(':')
    term.kind = body.slice(0, colon) as Term['kind']
    body = body.slice(colon + 1)
  }
  addAlternatives(term, body, ignoreCase)
  if (anchors > 0 && term.options.length > 0) throw new Failure(`"^" goes before a plain word, not "${body}"`)
  return term
}

const parsed = memoize(parseAfresh)

/** Throws a `Failure` for a word that cannot be read. */
export function parsePattern(pattern: string, builtIn = false): Pattern {
  const result = parsed(pattern)
  result.builtIn ||= builtIn
  return result
}

function parseAfresh(pattern: string): Pattern {
  const ignoreCase = pattern.startsWith('(?i)')
  const words = splitWords(spaced(pattern)).slice(1)
  const terms = words.filter((word) => word !== '$').map((word) => parseTerm(word, ignoreCase))
  return { ignoreCase, terms, closed: words.includes('$') }
}
