// The regular expressions of grep, sed and awk, run only where their worst case is small.
import { checkDeadline } from '../base/deadline.ts'
import { regexProblem, worstCaseSteps } from '../base/regex.ts'
import type { Line } from '../secrets/excerpt.ts'

export type Dialect = 'fixed' | 'basic' | 'extended'

const MAX_STEPS = 2e7
const MAX_PATTERN = 1000
const CLASSES: Record<string, string> = {
  alpha: 'A-Za-z',
  alnum: 'A-Za-z\\d',
  upper: 'A-Z',
  lower: 'a-z',
  digit: '\\d',
  space: '\\s',
  blank: ' \\t',
}

function translated(token: string, dialect: Dialect): string | undefined {
  if (token.length > 1 && token[0] === '[') {
    const set = token.replace(/\[:(\w+):\]/g, (all, name) => (Object.hasOwn(CLASSES, name) ? `${CLASSES[name]}` : all))
    return /\[[:.=]/.test(set.slice(1)) ? undefined : set.replace(/^(\[\^?)\]/, '$1\\]')
  }
  if (token === '\\<' || token === '\\>') return '\\b'
  // What stands before `\K` is not printed, so leaving it out only shows more.
  if (token === '\\K') return ''
  if (/^\\[^\WbBdDsSwWt]/.test(token)) return undefined
  if (dialect !== 'basic' || !'(){}|+?'.includes(token.at(-1) as string)) return token
  return token.length > 1 ? token.slice(1) : `\\${token}`
}

/** The pattern as JavaScript spells it, unless it uses something that JavaScript reads otherwise. */
export function regexSourceOf(pattern: string, dialect: Dialect): string | undefined {
  if (pattern.length > MAX_PATTERN) return undefined
  if (dialect === 'fixed') return pattern.replace(/[^\w\s]/g, '\\$&')
  const tokens = pattern.match(/\\.|\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|./gs) ?? []
  const parts = tokens.map((token) => translated(token, dialect))
  return parts.includes(undefined) ? undefined : parts.join('')
}

/** The pattern ready to run on these lines, unless it is not valid or could take long. */
export function boundedRegex(source: string | undefined, flags: string, lines: Line[]): RegExp | undefined {
  if (source === undefined) return undefined
  checkDeadline()
  // Alternatives outside any group are tried one after another, so their costs add up and do not multiply.
  const alternatives = /[(]|\\\||\[[^\]]*\|/.test(source) ? [source] : source.split('|')
  // `regexProblem` takes a leading `(?i)`, which JavaScript does not.
  if (source.includes('(?i)') || [source, ...alternatives].some(regexProblem)) return undefined
  let steps = 0
  for (const { text } of lines) {
    for (const each of alternatives) steps += worstCaseSteps(each, text.length)
    if (steps > MAX_STEPS) return undefined
  }
  return new RegExp(source, flags)
}
