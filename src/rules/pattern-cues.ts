import { KNOWN_OPTIONS } from '../effects/known-options.ts'
import { patternPrograms } from './command-pattern.ts'
import { parsePattern, programGlobs, type Term } from './command-pattern-parser.ts'
import type { Rule } from './rule.ts'

const longest = (texts: string[]): string => texts.reduce((best, text) => (text.length > best.length ? text : best), '')

/** The longest text that whatever fits the glob must hold. */
const cueOf = (glob: string): string => longest(glob.toLowerCase().split(/[*\s]/))

/** Short options cluster, and known ones have other spellings, so neither gives a cue. */
const optionCue = (name: string): string =>
  name.startsWith('--') && !name.includes('*') && !Object.values(KNOWN_OPTIONS).some((list) => list.includes(name))
    ? cueOf(name)
    : ''

const termCues = ({ negated, search, within, plain, options }: Term): string[] =>
  negated || search || within ? [''] : [...plain.map(cueOf), ...options.map(({ name }) => optionCue(name))]

/** The most telling set of texts of which a matching command must hold one. An empty text tells nothing. */
function patternCues(pattern: string): string[] {
  const weakest = (cues: string[]) => Math.min(...cues.map((cue) => cue.length))
  const [best] = parsePattern(pattern)
    .terms.map(termCues)
    .sort((a, b) => weakest(b) - weakest(a))
  return best && weakest(best) > 0 ? best : programGlobs(pattern).map(cueOf)
}

/** What lets the hook pass over most rules without reading their patterns. */
export function cuesFor(patterns: string[]): Pick<Rule, 'programs' | 'cues'> {
  const programs = patterns.map(patternPrograms)
  const cues = [...new Set(patterns.flatMap(patternCues))]
  const needed = cues.filter((cue) => !cues.some((other) => other !== cue && cue.includes(other)))
  return {
    ...(programs.every(Boolean) && { programs: ` ${[...new Set(programs.flat())].join(' ')} ` }),
    ...(!cues.includes('') && { cues: needed.join(' ') }),
  }
}
