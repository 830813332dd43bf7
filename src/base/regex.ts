import type { RE2JS } from 're2js'
import { memoize } from './cache.ts'
import { Failure } from './failure.ts'

// The built-in engine backtracks: on a bad pattern and text it hangs, or gives up and reports no match.
// So it gets only the work that is provably small, and a linear-time engine, loaded on demand, gets the rest.
const SMALL_STEPS = 2e7
const MAX_STEPS = 1e9

/** A pattern that only backtracking can run, on more text than that is safe for. */
export class RegexLimit extends Failure {}

const NEEDS_LINEAR_ENGINE = Symbol('needs the linear engine')
let linearEngine: typeof RE2JS | undefined

interface Compiled {
  native: RegExp
  /** Unbounded repeats: each multiplies the worst case by the text's length. */
  repeats: number
  /** Ways to take the optional parts and alternatives. Infinite if a repeated group can match in several ways. */
  branches: number
  linear?: RE2JS | null
}

function measure(source: string): Pick<Compiled, 'repeats' | 'branches'> {
  const shape = source.replace(/\\.|\[(?:\\.|[^\]\\])*\]/gs, 'x').replaceAll('(?', '(')
  const groups = [{ alternatives: 1, varies: false }]
  let closedVaries = false
  let repeats = 0
  let branches = 1
  for (const char of shape) {
    const group = groups[groups.length - 1] as (typeof groups)[number]
    const followsVaryingGroup = closedVaries
    closedVaries = false
    if (char === '(') groups.push({ alternatives: 1, varies: false })
    else if (char === ')' && groups.length > 1) {
      groups.pop()
      branches *= group.alternatives
      closedVaries = group.varies
      ;(groups[groups.length - 1] as typeof group).varies ||= group.varies
    } else if ('|?*+{'.includes(char)) {
      group.varies = true
      if (char === '|') group.alternatives++
      else if (char === '?') branches *= 2
      else if (followsVaryingGroup) branches = Infinity
      else repeats++
    }
  }
  return { repeats, branches }
}

const nativeForm = memoize((pattern) => {
  const ignoresCase = pattern.startsWith('(?i)')
  const isUnicode = ['\\p{', '\\P{', '\\u{'].some((mark) => pattern.includes(mark))
  return new RegExp(ignoresCase ? pattern.slice(4) : pattern, (ignoresCase ? 'i' : '') + (isUnicode ? 'u' : ''))
})

const compile = memoize((pattern): Compiled => {
  const native = nativeForm(pattern)
  return { native, ...measure(native.source) }
})

function worstSteps({ repeats, branches }: Compiled, length: number): number {
  let steps = branches
  for (let i = 1; i <= repeats + 1; i++) steps *= (length + i) / i
  return steps
}

function linearForm({ native }: Compiled): RE2JS | null {
  if (!linearEngine) throw NEEDS_LINEAR_ENGINE
  try {
    const flags = linearEngine.LOOKBEHINDS | (native.ignoreCase ? linearEngine.CASE_INSENSITIVE : 0)
    return linearEngine.compile(linearEngine.translateRegExp(native.source), flags)
  } catch {
    return null
  }
}

/** Why a pattern is not valid, if it is not. */
export function regexProblem(pattern: string): string | undefined {
  try {
    const { branches } = compile(pattern)
    if (branches === Infinity && /\(\?[=!]|\\[1-9k]/.test(pattern)) {
      return 'this regex could run for ever: it repeats a group that varies, and also looks ahead or refers back. Use `not … matches` in place of a lookahead'
    }
  } catch (error) {
    return (error as Error).message
  }
  return undefined
}

/** The pattern without its lookaheads, which matches all that it does and more. */
function loosened(pattern: string): string {
  let depth = 0
  return pattern.replace(/\\.|\[(?:\\.|[^\]\\])*\]|\(\?[=!]|./gs, (token) => {
    if (depth === 0 && token !== '(?=' && token !== '(?!') return token
    if (token.startsWith('(')) depth++
    if (token === ')') depth--
    return depth === 0 ? '(?:)' : ''
  })
}

/** Plain text that opens every match. Looking for it first spares compiling the pattern, and scanning a long text. */
const opening = (pattern: string): string =>
  pattern.includes('|') ? '' : (/^\^?([\w -]*)(?![?*{])/.exec(pattern)?.[1] ?? '')

/** An unanchored match in bounded time. Call it inside `withRegexes`, unless the pattern is known to be linear. */
export function matchesRegex(pattern: string, whole: string, isLinear = false): boolean {
  if (isLinear) return nativeForm(pattern).test(whole)
  const start = whole.indexOf(opening(pattern))
  if (start < 0) return false
  // No match starts earlier, and only an anchor or a lookbehind could tell that the text was cut.
  const text = pattern[0] === '^' || pattern.includes('(?<') ? whole : whole.slice(start)
  const entry = compile(pattern)
  const steps = worstSteps(entry, text.length)
  if (steps <= SMALL_STEPS) return entry.native.test(text)
  if (entry.linear === undefined) entry.linear = linearForm(entry)
  if (entry.linear) return entry.linear.test(text)
  const loose = loosened(pattern)
  if (loose !== pattern && !/\\[1-9k]/.test(pattern) && !matchesRegex(loose, text)) return false
  if (steps <= MAX_STEPS) return entry.native.test(text)
  throw new RegexLimit(`the regex ${pattern} needs backtracking, and ${text.length} characters are past its limit`)
}

/** Runs a step that has no side effects, and once more with the linear engine loaded if it turns out to need it. */
export async function withRegexes<T>(step: () => T): Promise<T> {
  try {
    return step()
  } catch (error) {
    if (error !== NEEDS_LINEAR_ENGINE) throw error
    linearEngine = (await import('re2js')).RE2JS
    return step()
  }
}

/** How many steps the built-in engine could need for a valid pattern, on a text of some length. */
export const worstCaseSteps = (pattern: string, length: number): number => worstSteps(compile(pattern), length)
