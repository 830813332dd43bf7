// What a sed script that only selects, deletes and substitutes makes of the lines of a settings file.
import type { Line, LineFilter } from '../secrets/excerpt.ts'
import { boundedRegex, type Dialect, sourceOf } from './search-pattern.ts'
import type { FileUse } from './spec.ts'
import { textsOf } from './value.ts'

interface Step {
  /** The lines that it applies to: by their numbers, or by a pattern. */
  from?: string
  to?: string
  address?: string
  /** `p` or `d`, if it is no substitution. */
  verb?: string
  pattern?: string
  replacement?: string
  flags?: string
}

const MAX_SCRIPT = 1000

function stepsOf(script: string): Step[] | undefined {
  const step =
    /(?:(?<from>\d+)(?:,(?<to>\d+|\$))?|\/(?<address>(?:\\.|[^\\/])+)\/)? *(?:(?<verb>[pd])|s(?<mark>[/|#,@:!%])(?<pattern>(?:\\.|(?!\k<mark>)[^\\])+)\k<mark>(?<replacement>(?:\\.|(?!\k<mark>)[^\\])*)\k<mark>(?<flags>[gpiI]*)) *(?:[;\n]\s*|$)/gy
  const found = script.length > MAX_SCRIPT ? [] : [...script.matchAll(step)]
  const isWhole = found.length > 0 && found.map(([text]) => text).join('') === script
  return isWhole ? found.map(({ groups }) => groups as Step) : undefined
}

/** Which lines a step applies to. */
function addressed({ from, to = from, address }: Step, dialect: Dialect, lines: Line[]): boolean[] | undefined {
  if (from) return lines.map((_, at) => at + 1 === +from || (at >= +from && (to === '$' || at < Number(to))))
  const regex = boundedRegex(sourceOf(address ?? '', dialect), '', lines)
  return regex && lines.map(({ text }) => regex.test(text))
}

/** Replacing single characters throughout a value disguises it, and does not hide it. */
const mayDisguise = ({ pattern = '', replacement = '', flags = '' }: Step): boolean =>
  flags.includes('g') && !/[*+{]/.test(pattern) && pattern !== '.' && !/^\W*$/.test(pattern + replacement)

const replacementFor = ({ replacement = '' }: Step): string =>
  replacement.replace(/\\(\d)|\\(.)|[&$]/g, (mark, group, plain) => (group ? `$${group}` : (plain ?? `$${mark}`)))

function run(steps: Step[], input: Line[], dialect: Dialect, isQuiet: boolean): Line[] | undefined {
  const lines = input.map((line) => ({ ...line }))
  const deleted = new Set<Line>()
  const printed: Line[] = []
  for (const step of steps) {
    const { verb, pattern = '', flags = '' } = step
    const applies = addressed(step, dialect, lines)
    const regex = boundedRegex(sourceOf(pattern, dialect), flags.toLowerCase().replaceAll('p', ''), lines)
    if (!applies || !regex || mayDisguise(step) || /\\[ULul]/.test(step.replacement ?? '')) return undefined
    for (const line of lines.filter((each, at) => applies[at] && !deleted.has(each))) {
      const isChanged = !verb && line.text.search(regex) >= 0
      if (isChanged) line.text = line.text.replace(regex, replacementFor(step))
      if (verb === 'd') deleted.add(line)
      if (verb === 'p' || (isChanged && flags.includes('p'))) printed.push({ ...line })
      if (line.text.length > MAX_SCRIPT + line.source.length * 2) return undefined
    }
  }
  return isQuiet ? printed : [...printed, ...lines.filter((line) => !deleted.has(line))]
}

/** For `perl -pe` with nothing but substitutions whose replacements hold no code. */
export function perlFilter(code: string): LineFilter | undefined {
  const steps = stepsOf(code.trim())?.map((step) => ({
    ...step,
    replacement: step.replacement?.replace(/\$\{?(\d)\}?/g, '\\$1'),
  }))
  const isPlain = ({ from, address, verb, pattern = '', replacement = '' }: Step) =>
    !(from || address || verb) && !/[$@]/.test(replacement) && !/[$@][\w{]/.test(pattern)
  return steps?.every(isPlain) ? { apply: (lines) => run(steps, lines, 'extended', false) } : undefined
}

export const sedFilter: FileUse['filter'] = (call, { leads, files }) => {
  const steps = call.has('-f -z') ? undefined : stepsOf(textsOf(leads).join('\n').trim())
  // Lines are counted only in a file itself, since a pipe may have put them in another order.
  if (!steps || (files.length !== 1 && steps.some(({ from }) => from))) return undefined
  const isQuiet = call.has('-n')
  const picks = steps.map(({ address, pattern }) => address ?? pattern?.replace(/=.*/, '=') ?? '')
  return {
    picks: isQuiet ? picks : undefined,
    apply: (lines) => run(steps, lines, call.has('-E') ? 'extended' : 'basic', isQuiet),
  }
}
