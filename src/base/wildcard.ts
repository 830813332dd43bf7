/** Whether text holds `*`, `?` or `[`. */
export const isWild = (text: string): boolean => text.includes('*') || text.includes('?') || text.includes('[')

/** Where the single-character element at `at` ends if it accepts `char`, or else -1. */
function accept(pattern: string, at: number, char: string): number {
  const close = pattern[at] === '[' ? pattern.indexOf(']', at + 2) : -1
  if (close < 0) return pattern[at] === '?' || pattern[at] === char ? at + 1 : -1
  // A named class such as [[:alpha:]] is taken to accept anything.
  if (pattern[at + 2] === ':' && pattern[close + 1] === ']') return close + 2
  const negated = pattern[at + 1] === '!' || pattern[at + 1] === '^'
  let found = false
  for (let i = at + (negated ? 2 : 1); i < close; i++) {
    const low = pattern[i] as string
    if (pattern[i + 1] === '-' && i + 2 < close) i += 2
    found ||= char >= low && char <= (pattern[i] as string)
  }
  return found === negated ? -1 : close + 1
}

/** Matches a whole name against `*`, `?` and `[a-z]`, going back only to the latest star. */
export function matchesName(pattern: string, name: string): boolean {
  if (pattern === name) return true
  let at = 0
  let star = -1
  let resume = 0
  for (let i = 0; i < name.length; ) {
    if (pattern[at] === '*') {
      star = ++at
      resume = i
      continue
    }
    at = accept(pattern, at, name[i++] as string)
    if (at >= 0) continue
    if (star < 0) return false
    at = star
    i = ++resume
  }
  while (pattern[at] === '*') at++
  return at === pattern.length
}

/** As a shell matches: a wildcard never stands for a leading dot. */
export const shellMatches = (pattern: string, name: string): boolean =>
  (name[0] !== '.' || pattern[0] === '.') && matchesName(pattern, name)

const MAX_RANGE = 1024

/** Stands for a long run of numbers: its ends, and a glob for those of each length. */
export function numberGlobs(first: string, last: string): string[] {
  const shortest = Math.min(first.length, last.length)
  const count = Math.abs(first.length - last.length) + 1
  return [first, last, ...Array.from({ length: count }, (_, more) => '[0-9]'.repeat(shortest + more))]
}

/** The numbers or letters from one to the other, padded as the ends are. */
function range(first: string, last: string, step = '1'): string[] {
  const isNumeric = /\d/.test(first + last)
  const [from = 0, to = 0] = [first, last].map((end) => (isNumeric ? Number(end) : end.charCodeAt(0)))
  const stride = (Math.abs(Number(step)) || 1) * (to < from ? -1 : 1)
  const length = Math.floor((to - from) / stride) + 1
  if (!(length <= MAX_RANGE)) return numberGlobs(first, last)
  const width = [first, last].some((end) => /^0\d/.test(end)) ? Math.max(first.length, last.length) : 0
  const spelled = (value: number) => (isNumeric ? String(value).padStart(width, '0') : String.fromCharCode(value))
  return Array.from({ length }, (_, index) => spelled(from + index * stride))
}

const BRACES = /(?<![$\\])\{(?:(-?\d{1,15}|[a-z])\.\.(-?\d{1,15}|[a-z])(?:\.\.(-?\d+))?|([^{},]*,[^{}]*))\}/i

/** Spells out `{a,b}` and `{1..3}`. `count` is called for each result, and may throw to end a runaway. */
export function expandBraces(text: string, count: (result: string) => void): string[] {
  const results: string[] = []
  const pending = [text]
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    count(next)
    const group = next.includes('{') && BRACES.exec(next)
    if (!group) {
      results.push(next)
      continue
    }
    const choices = group[4]?.split(',') ?? range(group[1] as string, group[2] as string, group[3])
    for (const choice of choices.reverse())
      pending.push(next.slice(0, group.index) + choice + next.slice(group.index + group[0].length))
  }
  return [...new Set(results)]
}
