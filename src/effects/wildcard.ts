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

/** The numbers or letters from one to the other. A long run says no more than its ends do. */
function range(first: string, last: string): string[] {
  const radix = first > '9' ? 36 : 10
  const [from, to] = [Number.parseInt(first, radix), Number.parseInt(last, radix)]
  const length = Math.abs(to - from) + 1
  return length <= 32
    ? Array.from({ length }, (_, i) => (from + i * Math.sign(to - from)).toString(radix))
    : [first, last]
}

/** Spells out `{a,b}` and `{1..3}`. `count` hears of each result, and may throw to end a runaway. */
export function expandBraces(text: string, count: (result: string) => void): string[] {
  const results: string[] = []
  const pending = [text]
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    count(next)
    const group = next.includes('{') && /(?<![$\\])\{(?:(-?\d+|[a-z])\.\.(-?\d+|[a-z])|([^{},]*,[^{}]*))\}/.exec(next)
    if (!group) {
      results.push(next)
      continue
    }
    const choices = group[3]?.split(',') ?? range(group[1] as string, group[2] as string)
    for (const choice of choices.reverse())
      pending.push(next.slice(0, group.index) + choice + next.slice(group.index + group[0].length))
  }
  return [...new Set(results)]
}
