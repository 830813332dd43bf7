// `with`: replaces the matched words of a command where they stand in the line.

import { parse } from 'unbash'
import { type HookEvent, withInput } from '../base/event.ts'
import { singleQuoted } from '../base/quote.ts'
import type { Command } from '../match/command.ts'
import { inLowerCase } from '../match/pattern.ts'
import { parsePattern } from '../match/pattern-parser.ts'
import { matchedPositions } from '../match/positions.ts'
import { programName } from '../programs/index.ts'
import { matchesCommand, parsed } from '../programs/matching.ts'
import { renderText } from '../rules/language/template.ts'
import type { TimedContext } from './context.ts'
import type { Trial } from './trial.ts'

const MARK = 'xiangxin-site-'

/** A word where it stands in the line. */
interface Span {
  pos: number
  end: number
  text: string
  value?: string
}

/** A word that may name a program, and those after it. */
type Site = [Span, ...Span[]]

/** A matched command, and the trial of the rule that wants it changed. */
export interface Match {
  command: Command
  trial: Trial
}

export interface Substitution {
  line: string
  /** The commands that could not be changed in place. */
  missed: Match[]
}

/** The words of each simple command in a syntax tree. Some of its nodes make their children on first use. */
function wordListsIn(node: unknown): Span[][] {
  if (typeof node !== 'object' || node === null) return []
  const { type, name, args, parts, value, script } = node as Record<string, unknown>
  const children = new Set([...Object.values(node), parts, value, script])
  const own = type === 'Command' && name ? [[name, ...(args as Span[])] as Span[]] : []
  return [...own, ...[...children].flatMap(wordListsIn)]
}

function sitesIn(line: string, programs: Set<string>): Site[] {
  const standsInLine = ({ pos, end, text }: Span) => line.slice(pos, end) === text
  const sites = wordListsIn(parse(line))
    .filter((words) => words.every(standsInLine))
    .flatMap((words) =>
      words.flatMap(({ value = '' }, index) => (programs.has(programName(value)) ? [words.slice(index) as Site] : [])),
    )
  return [...new Map(sites.map((site) => [site[0].pos, site])).values()]
}

/** Empty text takes the space before the word along. */
function spliced(line: string, changes: [Span, string][]): string {
  return changes
    .toSorted(([a], [b]) => b.pos - a.pos)
    .reduce((rest, [{ pos, end }, text]) => {
      const before = rest.slice(0, pos)
      return (text ? before + text : before.replace(/[ \t]+$/, '')) + rest.slice(end)
    }, line)
}

const quoted = (word: string): string => (/^[\w@%+:,./=-]+$/.test(word) ? word : singleQuoted(word))

/** One text for each matched word. Further words go to the first if the last stays, as in `uv pip install`. */
function spread(words: string[], matched: Span[]): string[] {
  const surplus = Math.max(0, words.length - matched.length)
  const at = words.at(-1) === matched.at(-1)?.value ? 0 : matched.length - 1
  return words.toSpliced(at, surplus + 1, words.slice(at, at + surplus + 1).join(' '))
}

function changesAt([name, ...args]: Site, { command, trial }: Match): [Span, string][] | undefined {
  const { runs = [], with: words = [] } = trial.rule
  const pattern = parsePattern(runs.find((each) => matchesCommand(each, command)) as string)
  const positions = matchedPositions(pattern, pattern.ignoreCase ? inLowerCase(parsed(command)) : parsed(command))
  // A word that comes from a variable, or follows a glob, is not where the command has it.
  if (!positions?.every((at) => args[at] && args[at].value === command.args[at])) return undefined
  const matched = [name, ...positions.map((at) => args[at] as Span)]
  const filled = words.map((word) => quoted(renderText(word, trial.scope)))
  const texts = spread(filled, matched)
  return matched.flatMap((span, index) => (texts[index] === span.value ? [] : [[span, texts[index] ?? '']]))
}

const keyOf = ({ program, args, cwd, via, source }: Command): string =>
  JSON.stringify([program, args, cwd, via, source])

/**
 * Only the analyser knows which words start a command, so the line is read again with a mark in the place of each that
 * might. Gives the commands that then show, with their sites.
 */
function commandsAt(sites: Site[], line: string, event: HookEvent, context: TimedContext): [string, Site?][] {
  const marks = sites.map(([name], index): [Span, string] => [name, MARK + index])
  const marked = spliced(line, marks)
  const { commands } = context.timed(() => context.effects(withInput(event, { command: marked })))
  const siteMarked = (word: string) => (word.startsWith(MARK) ? sites[Number(word.slice(MARK.length))] : undefined)
  const unmarked = (word: string) =>
    word.replace(new RegExp(`${MARK}\\d+`, 'g'), (mark) => siteMarked(mark)?.[0].value ?? mark)
  return commands.map((command) => [
    keyOf({ ...command, program: programName(unmarked(command.program)), args: command.args.map(unmarked) }),
    siteMarked(command.program),
  ])
}

/** The event's command line with the `with` of each trial applied. The first rule to match a command has it. */
export function substitute(trials: Trial[], event: HookEvent, context: TimedContext): Substitution {
  const line = typeof event.tool_input?.command === 'string' ? event.tool_input.command : ''
  const matches = trials.flatMap((trial) => (trial.selection?.commands ?? []).map((command) => ({ command, trial })))
  const sites = sitesIn(line, new Set(matches.map(({ command }) => command.program)))
  const shown = commandsAt(sites, line, event, context)
  const changes = new Map<Site, [Span, string][]>()
  const missed = new Set<Match>()
  for (const match of matches) {
    const wanted = keyOf(match.command)
    const places = shown.filter(([key]) => key === wanted)
    if (places.length === 0) missed.add(match)
    for (const [, site] of places) {
      const own = site && (changes.get(site) ?? changesAt(site, match))
      if (own) changes.set(site, own)
      else missed.add(match)
    }
  }
  return { line: spliced(line, [...changes.values()].flat()), missed: [...missed] }
}
