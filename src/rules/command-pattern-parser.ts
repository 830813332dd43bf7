import { Failure } from '../failure.ts'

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
  /** Where its plain words are looked for, if not among the arguments. */
  within?: 'env' | 'via'
  plain: string[]
  options: OptionGlob[]
  search?: { sql: boolean; source: string; flags: string; native?: RegExp | false }
}

/** All of a pattern but its program. */
export interface Pattern {
  ignoreCase: boolean
  terms: Term[]
  /** It has a `$`. */
  closed: boolean
}

const parsed = new Map<string, Pattern>()
const programs = new Map<string, string[]>()

const spaced = (pattern: string): string =>
  (pattern.startsWith('(?i)') ? pattern.slice(4) : pattern).replaceAll('\n', ' ').replaceAll('\t', ' ').trim()

/** Most patterns need no regex to split, and compiling one would cost more than matching them all. */
function wordsOf(text: string): string[] {
  if (!['"', "'", ':/'].some((mark) => text.includes(mark))) return text.split(' ').filter(Boolean)
  return text.match(/!?(?:text|sql):\/(?:\\.|[^\\/])*\/i?(?!\S)|(?:"[^"]*"|'[^']*'|\S)+/g) ?? []
}

/** The alternatives of the first word, as bare names. */
export function programGlobs(pattern: string): string[] {
  let globs = programs.get(pattern)
  if (!globs) {
    const names = (spaced(pattern).split(' ', 1)[0] as string).toLowerCase().split('|')
    globs = names.map((name) => name.slice(name.lastIndexOf('/') + 1, name.endsWith('.exe') ? -4 : undefined))
    programs.set(pattern, globs)
  }
  return globs
}

function parseTerm(word: string, ignoreCase: boolean): Term {
  const anchors = word.startsWith('^^') ? 2 : Number(word[0] === '^')
  const term: Term = { negated: word[0] === '!', anchors, plain: [], options: [] }
  let body = word.slice(term.negated ? 1 : anchors)
  if (body.startsWith('env:') || body.startsWith('via:')) {
    term.within = body[0] === 'e' ? 'env' : 'via'
    body = body.slice(4)
  }
  if (body.startsWith('text:/') || body.startsWith('sql:/')) {
    const [start, end] = [body.indexOf('/'), body.lastIndexOf('/')]
    if (start === end) throw new Failure(`the regex in "${word}" has no closing "/"`)
    const flags = ignoreCase || body[0] === 's' ? 'i' : body.slice(end + 1)
    return { ...term, search: { sql: body[0] === 's', source: body.slice(start + 1, end), flags } }
  }
  const quoted = body.includes('"') || body.includes("'")
  for (const raw of quoted ? (body.match(/(?:"[^"]*"|'[^']*'|[^|])+/g) ?? []) : body.split('|')) {
    const bare = quoted ? raw.replace(/"([^"]*)"|'([^']*)'|["']/g, unquote) : raw
    const choice = ignoreCase ? bare.toLowerCase() : bare
    if (raw === '') throw new Failure(`"${word}" has an empty alternative; write a|b with no spaces`)
    const equals = choice.indexOf('=')
    if (!choice.startsWith('-') || choice === '-') (term.options.at(-1)?.values ?? term.plain).push(choice)
    else if (equals < 0) term.options.push({ name: choice })
    else term.options.push({ name: choice.slice(0, equals), values: [choice.slice(equals + 1)] })
  }
  if (anchors > 0 && term.options.length > 0) throw new Failure(`"^" goes before a plain word, not "${body}"`)
  return term
}

function unquote(found: string, double?: string, single?: string): string {
  if (found.length === 1) throw new Failure(`a ${found} is not closed`)
  return double ?? single ?? ''
}

/** Throws a `Failure` for a word that cannot be read. */
export function parsePattern(pattern: string): Pattern {
  let result = parsed.get(pattern)
  if (result) return result
  const ignoreCase = pattern.startsWith('(?i)')
  const words = wordsOf(spaced(pattern)).slice(1)
  const terms = words.filter((word) => word !== '$').map((word) => parseTerm(word, ignoreCase))
  result = { ignoreCase, terms, closed: words.includes('$') }
  parsed.set(pattern, result)
  return result
}
