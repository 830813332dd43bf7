import { type Rule, SELECTOR_KEYS, type Selectors } from '../language/rule.ts'

/** Claude Code's names for the tools that every host has. */
export const COMMON_TOOLS =
  'Bash PowerShell Read Write Edit Delete Glob Grep WebFetch WebSearch Agent RunCode Skill'.split(' ')

const QUOTED_OR_REGEX = /"[^"]*"|'[^']*'|(?:text|sql):\/(?:\\.|[^\\/])*\//g
const QUOTED_OR_SPACE = new RegExp(`${QUOTED_OR_REGEX.source}|(\\s)`, 'g')
const ZERO_WIDTH = /[\u200b\u2060\ufeff]/g

export const isCommandKey = (key: string): boolean => key === 'runs' || key === 'unless'

/** Pasted text and input methods bring spaces that look plain and would never match. */
export function withPlainSpaces(selectors: Selectors): Selectors {
  const tidy = (key: string, item: string) => {
    const text = item.replace(ZERO_WIDTH, '').trim()
    return isCommandKey(key) ? text.replace(QUOTED_OR_SPACE, (found, space) => (space ? ' ' : found)) : text
  }
  return Object.fromEntries(
    SELECTOR_KEYS.flatMap((key) => (selectors[key] ? [[key, selectors[key].map((item) => tidy(key, item))]] : [])),
  )
}

/** `bash` is some hosts' own name, so it stays, and `Bash` joins it. An approval is never widened by a guess. */
export function withCommonNames(tools: string, then: Rule['then']): string {
  if (then === 'allow' || tools.includes('(')) return tools
  const names = tools.split('|')
  const lowered = names.map((name) => name.toLowerCase())
  const meant = COMMON_TOOLS.filter((name) => lowered.includes(name.toLowerCase()) && !names.includes(name))
  return [...names, ...meant].join('|')
}

/** A pattern without the words that stand for themselves. */
export const unquoted = (pattern: string): string => pattern.replace(QUOTED_OR_REGEX, '""')

/** Why a command pattern that is really several could never match. */
export function joinedPatternsProblem(pattern: string): string | undefined {
  const bare = unquoted(pattern)
  if (/, |，/.test(bare))
    return 'put several patterns in a list, as in [npm install, npm i], or quote a word with a comma'
  return bare.includes(' && ') ? 'a pattern matches one command. Put several in a list, without &&' : undefined
}

/** The same for a path glob. */
export function joinedGlobsProblem(glob: string): string | undefined {
  const isJoined = /,\s|\*[，、]/.test(glob) || /\*\*[,\s]/.test(glob.replace(/\{.*\}/, ''))
  return isJoined
    ? 'put several globs in a list, as in [a/**, b/**], or in braces with no spaces. For a comma in a name, write ?'
    : undefined
}
