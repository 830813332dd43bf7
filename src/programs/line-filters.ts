// What text programs make of the lines of a settings file. Where a filter is not exact, it shows too much.
import { among } from '../base/table.ts'
import type { Line, LineFilter } from '../secrets/excerpt.ts'
import { keepsAll } from '../secrets/filtering.ts'
import { boundedRegex, type Dialect, regexSourceOf } from './search-pattern.ts'
import type { Call, FileUse } from './spec.ts'
import { textsOf } from './value.ts'

type MakeFilter = NonNullable<FileUse['filter']>

const UNREAD_SEARCH_OPTIONS = '-f -z --null-data -U --multiline --passthru --passthrough --replace'

/** How Perl's and ripgrep's patterns ask to ignore case. */
const IGNORE_CASE = /^\(\?i\)/

const rewriting = (rewrite: (text: string) => string): LineFilter => ({
  apply: (lines) => lines.map((line) => ({ ...line, text: rewrite(line.text) })),
})

/** A search for lines, as grep's options describe one. */
export interface LineSearch {
  patterns: string[]
  dialect: Dialect
  ignoresCase?: boolean
  inverts?: boolean
  showsOnlyMatch?: boolean
  /** What a match must be the whole of. */
  extent?: 'word' | 'line'
  before?: number
  after?: number
  /** What is printed in front of each line of a file. */
  prefix?(path: string): string
}

function searchSource({ patterns, dialect, extent }: LineSearch): string | undefined {
  const lines = patterns.flatMap((pattern) => pattern.split('\n'))
  const sources = lines.map((line) =>
    regexSourceOf(dialect === 'extended' ? line.replace(IGNORE_CASE, '') : line, dialect),
  )
  if (sources.includes(undefined)) return undefined
  const source = sources.join('|')
  if (extent === 'line') return `^(?:${source})$`
  return extent === 'word' ? `(?<!\\w)(?:${source})(?!\\w)` : source
}

function linesFound(lines: Line[], regex: RegExp, { inverts = false, before = 0, after = 0 }: LineSearch): Line[] {
  const hits = lines.flatMap(({ text }, at) => (text.search(regex) >= 0 !== inverts ? at : []))
  let next = 0
  return lines.filter((_, at) => {
    while (next < hits.length && (hits[next] as number) + after < at) next++
    return next < hits.length && (hits[next] as number) - before <= at
  })
}

export const searching = (search: LineSearch): LineFilter => ({
  searches: true,
  picks: search.inverts || search.before || search.after ? undefined : search.patterns,
  apply(lines, path) {
    const ignoresCase = search.ignoresCase || (!search.inverts && search.patterns.some((it) => IGNORE_CASE.test(it)))
    const regex = boundedRegex(searchSource(search), ignoresCase ? 'gi' : 'g', lines)
    if (!regex) return undefined
    const prefix = search.prefix?.(path) ?? ''
    const isCut = search.showsOnlyMatch && !search.inverts
    return linesFound(lines, regex, search).flatMap(({ text, source }) =>
      (isCut ? (text.match(regex) ?? [text]) : [text]).map((shown) => ({ text: prefix + shown, source })),
    )
  },
})

function dialectOf(call: Call): Dialect {
  if (call.program === 'fgrep' || call.has('-F --fixed-strings')) return 'fixed'
  return among('grep ggrep zgrep', call.program) && !call.has('-E -P --extended-regexp --perl-regexp')
    ? 'basic'
    : 'extended'
}

/** How many lines of context some options ask for. A number that cannot be read may be any. */
const contextOf = (call: Call, options: string): number =>
  Math.max(0, ...call.values(options).map(({ text }) => (/^\d+$/.test(text) ? Number(text) : Infinity)))

export const grepFilter: MakeFilter = (call, { leads, files }) => {
  const hasBareContext = call.args.some(({ text }) => /^-[a-z]*\d/.test(text) && !/^-[a-z]*m/.test(text))
  if (leads.length === 0 || hasBareContext || call.has(UNREAD_SEARCH_OPTIONS)) return undefined
  const patterns = textsOf(leads)
  const isSmart = (call.has('-S --smart-case') || call.program === 'ag') && !/[A-Z]/.test(patterns.join())
  const isPrefixed = !call.has('-h --no-filename -I') && (files.length > 1 || call.has('-r -R -H'))
  const wordExtent = call.has('-w --word-regexp') ? 'word' : undefined
  return searching({
    patterns,
    dialect: dialectOf(call),
    ignoresCase: call.has('-i') || isSmart,
    inverts: call.has('-v'),
    showsOnlyMatch: call.has('-o'),
    extent: call.has('-x --line-regexp') ? 'line' : wordExtent,
    before: contextOf(call, '-B -C'),
    after: contextOf(call, '-A -C'),
    prefix: (path) => (isPrefixed ? `.${path.slice(call.command.cwd.length)}:` : '') + (call.has('-n') ? '1:' : ''),
  })
}

/** Lines are counted only in a file itself, since a pipe may have put them in another order. */
export const endFilter: MakeFilter = (call, { files }) => {
  const bytes = call.program === 'head' ? call.values('-c')[0]?.text : undefined
  if (bytes && /^\d+$/.test(bytes)) return rewriting((text) => text.slice(0, +bytes))
  const short = call.args.find(({ text }) => /^-\d+$/.test(text))?.text.slice(1)
  const count = call.values('-n').at(-1)?.text ?? short ?? '10'
  if (files.length === 0 || call.has('-c -z -r') || !/^[1-9]\d*$/.test(count)) return keepsAll
  // The text after the last line break counts as a line here.
  return { apply: (lines) => (call.program === 'head' ? lines.slice(0, +count) : lines.slice(-count - 1)) }
}

/** Whether a list such as `1,3-5` holds a position. */
const isListed = (list: string, position: number): boolean =>
  list.split(',').some((range) => {
    const [from, to = from] = range.split('-')
    return position >= Number(from || 1) && position <= Number(to || Infinity)
  })

/** The parser reads the `=` in `-d=` as the mark before an empty value. */
function separatorOf(call: Call, option: string): string | undefined {
  return call.args.some(({ text }) => text === `${option}=`) ? '=' : call.values(option)[0]?.text
}

export const cutFilter: MakeFilter = (call) => {
  const list = call.values('-f -c -b')[0]?.text ?? ''
  if (!/^[\d,-]{1,40}$/.test(list) || call.has('--complement -z')) return undefined
  const delimiter = call.has('-f') ? (separatorOf(call, '-d') ?? '\t') : ''
  if (call.has('-f') && delimiter.length !== 1) return undefined
  return rewriting((text) => {
    const fields = text.split(delimiter)
    return fields.length === 1 ? text : fields.filter((_, at) => isListed(list, at + 1)).join(delimiter)
  })
}

/** For one range of a file's lines, or one substitution. */
export const sedFilter: MakeFilter = (call, { leads, files }) => {
  const script = leads.length === 1 && !call.has('-f -z') ? (leads[0]?.text ?? '') : ''
  const [, from, to = from] = /^(\d+)(?:,(\d+))?p$/.exec(script) ?? []
  if (from && files.length === 1 && call.has('-n'))
    return { apply: (lines) => lines.slice(+from - 1, Math.max(+from, Number(to))) }
  const [, , pattern, replacement = '', flags = ''] =
    /^s([/|#,])((?:(?!\1).)+)\1((?:(?!\1).)*)\1(g?)$/.exec(script) ?? []
  // Replacing single characters throughout a value disguises it, and does not hide it.
  if (!pattern || call.has('-n') || /&|\\\D/.test(replacement) || (flags && !/[*+]/.test(pattern))) return undefined
  const template = replacement.replace(/\\(\d)|\$/g, (_, group = '$') => `$${group}`)
  return {
    apply(lines, path) {
      const regex = boundedRegex(regexSourceOf(pattern, call.has('-E') ? 'extended' : 'basic'), flags, lines)
      return regex && rewriting((text) => text.replace(regex, template)).apply(lines, path)
    },
  }
}

/** For the usual way to list the names: `-F= '{print $1}'`, perhaps after a pattern or before some fixed text. */
export const awkFilter: MakeFilter = (call, { leads: [program] }) => {
  const printsNames = /^(\/[^/]*\/)? *\{ *print \$1[ ,]*("[^"\\]*")?;? *\}$/.test(program?.text ?? '')
  return printsNames && separatorOf(call, '-F') === '=' ? rewriting((text) => text.replace(/=.*/, '')) : undefined
}

/** For a jq or yq program that ends by giving only names, a count or a type. */
export const queryFilter: MakeFilter = (call, { leads: [program] }) => {
  const text = call.has('-f') ? '' : (program?.text ?? '')
  const givesNoValues =
    /^(?:[\w\s."[\]?|-]{0,400}\|)? *(?:keys(?:_unsorted)?(?:\[\])?|length|type|empty|has\("[^"]*"\)) *$/
  const isSilent = givesNoValues.test(text) && !/error|debug|stderr|input/.test(text)
  return isSilent ? { apply: () => [], showsNoValues: true } : undefined
}
