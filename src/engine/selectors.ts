import { checkDeadline } from '../base/deadline.ts'
import { absolute } from '../base/paths.ts'
import { among } from '../base/table.ts'
import type { Effects } from '../calls/effects.ts'
import type { Command } from '../match/command.ts'
import { couldMatch, type GlobScope, globScope, inSet, surelyMatches, type Touched } from '../match/path-glob.ts'
import { isReadonlyCommand, matchesCommand } from '../programs/matching.ts'
import type { Rule, RuleGroup, Selectors } from '../rules/language/rule.ts'
import type { Context } from './context.ts'

/** The commands and paths that a rule's selectors matched. */
export interface Selection {
  commands: Command[]
  paths: string[]
  /** Those that `reaches` matched. */
  hosts?: string[]
}

/** The selectors that are about paths. */
export const ACCESSES = ['reads', 'writes', 'deletes'] as const
type Access = (typeof ACCESSES)[number]

/** All that these do shows in their paths. */
const PLAIN_FILE_COMMANDS = 'touch mkdir rm rmdir cp mv tee'

function touchedBy(effects: Effects, access: Access): Touched[] {
  const wholes = new Set(access === 'reads' ? effects.searched : effects.folders)
  const [replaced, measured] = [new Set(effects.replaced), new Set(effects.measured)]
  const [revealed, concealed] = [new Set(effects.revealed), new Set(effects.concealed)]
  const whole = access === 'reads' ? 'read' : 'changed'
  return effects[access].map((path) => ({
    path,
    whole: wholes.has(path) ? whole : undefined,
    replaced: replaced.has(path),
    measured: measured.has(path),
    revealed: revealed.has(path),
    concealed: concealed.has(path),
  }))
}

export const matchesAny = (patterns: string[] | undefined, command: Command, builtIn?: boolean): boolean =>
  patterns?.some((pattern) => matchesCommand(pattern, command, { builtIn })) ?? false

function patternsFor(runs: string[], { relays, unsure }: Command, builtIn?: boolean): string[] {
  if (unsure && builtIn) return []
  // `runs: npm` is about the agent's choice of tool, and not about how the project's scripts start one another.
  return relays ? runs.filter((pattern) => pattern.includes(' ')) : runs
}

export const namedBy = (commands: Command[]): Set<string> =>
  new Set(commands.flatMap(({ args, cwd }) => args.map((arg) => absolute(arg, cwd))))

export function isApproved({ runs, unless }: Selectors, command: Command, place: GlobScope): boolean {
  if (command.indirect || matchesAny(unless, command)) return false
  if (command.implied || (command.wrapper && !command.path)) return true
  if (!runs) return !command.path && (among(PLAIN_FILE_COMMANDS, command.program) || isReadonlyCommand(command))
  // `./npm` is not `npm`: a program named by its path needs a pattern that names it so.
  const names = (pattern: string) =>
    (pattern.split(' ')[0] as string).split('|').map((name) => absolute(name, place.root))
  const isSpelled = (pattern: string) =>
    !command.path || (/^\S*\//.test(pattern) && names(pattern).includes(command.path))
  return runs.some((pattern) => isSpelled(pattern) && matchesCommand(pattern, command, { leading: true }))
}

/** Whether the selectors account for all that a call does beside running the `approved` commands. */
export function coversPaths(selectors: Selectors, effects: Effects, approved: Command[], place: GlobScope): boolean {
  if (effects.opaque || effects.unread || effects.forks || effects.prints) return false
  // Where a rule names only commands, their own operands in the project go with them. A redirection does not.
  const operands = selectors.runs ? namedBy(approved) : undefined
  for (const path of effects.redirected ?? []) operands?.delete(path)
  const deleted = new Set(effects.deletes)
  const isCovered = (touched: Touched, access: Access) => {
    const globs = selectors[access] ?? (access === 'deletes' ? selectors.writes : undefined)
    if (globs) return surelyMatches(globs, touched, place)
    if (access === 'reads') return !inSet('secrets', touched.path, place, Boolean(touched.whole))
    if (access === 'writes' && deleted.has(touched.path)) return true
    return !selectors.deletes && operands?.has(touched.path) && surelyMatches(['<project>'], touched, place)
  }
  return ACCESSES.every((access) => touchedBy(effects, access).every((touched) => isCovered(touched, access)))
}

const covers = (selectors: Selectors, effects: Effects, place: GlobScope): boolean =>
  effects.commands.every((command) => isApproved(selectors, command, place)) &&
  coversPaths(selectors, effects, effects.commands, place)

/** Matches when each selector finds something. With `whole`, as `allow` needs, they must cover all of the call. */
export function select(
  selectors: Selectors & Pick<Rule, 'builtIn'>,
  effects: Effects,
  place: GlobScope,
  whole = false,
): Selection | undefined {
  const { runs, unless, builtIn } = selectors
  checkDeadline()
  if (ACCESSES.some((access) => selectors[access] && effects[access].length === 0)) return undefined
  let commands: Command[] = []
  if (runs || unless) {
    commands = effects.commands.filter(
      (command) =>
        (runs ? matchesAny(patternsFor(runs, command, builtIn), command, builtIn) : !command.wrapper) &&
        !matchesAny(unless, command, builtIn),
    )
    if (commands.length === 0 && (runs || effects.commands.some((command) => !command.wrapper))) return undefined
  }
  let paths: string[] = []
  for (const access of ACCESSES) {
    const globs = selectors[access]
    if (!globs) continue
    const matched = touchedBy(effects, access).filter((touched) => couldMatch(globs, touched, place))
    if (matched.length === 0) return undefined
    paths = [...new Set([...paths, ...matched.map(({ path }) => path)])]
  }
  return whole && !covers(selectors, effects, place) ? undefined : { commands, paths }
}

/** What matching needs of a context. */
export type Where = Pick<Context, 'place' | 'world'>

export const placeOf = ({ confinedTo }: RuleGroup, { place, world }: Where): GlobScope =>
  globScope(confinedTo ? { ...place, root: confinedTo } : place, world)

/** Tries selectors from the group's own root and, unless they must cover the `whole` call, from those around it. */
export function selectIn(
  group: RuleGroup,
  selectors: Selectors,
  effects: Effects,
  at: Where,
  whole = false,
): Selection | undefined {
  const place = placeOf(group, at)
  const outerRoots = whole ? [] : (group.outerRoots ?? [])
  return (
    select(selectors, effects, place, whole) ??
    outerRoots.map((root) => select(selectors, effects, globScope({ ...place, root }, at.world))).find(Boolean)
  )
}

/** The effects that remain once those matched by a `disable` entry are set aside. */
export function withoutExempted(selectors: Selectors, effects: Effects, place: GlobScope): Effects {
  const selection = select(selectors, effects, place)
  if (!selection) return effects
  const excused = new Set(selection.commands)
  const commands = effects.commands.filter((command) => !excused.has(command))
  const byCommand = !ACCESSES.some((access) => selectors[access])
  if (byCommand && excused.size > 0 && commands.every((command) => command.wrapper)) {
    const { executes: _executes, sends: _sends, prints: _prints, ...rest } = effects
    effects = rest
  }
  // An exempt command takes along the paths that it alone names or, if the pattern spells out paths, just those.
  const [own, others] = [namedBy(byCommand ? selection.commands : []), namedBy(commands)]
  const spelled =
    selectors.runs?.flatMap((pattern) => pattern.split(/\s+/).slice(1)).filter((word) => word.includes('/')) ?? []
  const isOwn = (touched: Touched) =>
    own.has(touched.path) &&
    !others.has(touched.path) &&
    (spelled.length === 0 || surelyMatches(spelled, touched, place))
  const gone = (access: Access, globs = selectors[access] ?? []) =>
    touchedBy(effects, access).flatMap((touched) =>
      surelyMatches(globs, touched, place) || isOwn(touched) ? [touched.path] : [],
    )
  const without = (paths: string[], dropped: string[]) => {
    const set = new Set(dropped)
    return paths.filter((path) => !set.has(path))
  }
  const unwritten = [...gone('writes'), ...gone('deletes')]
  return {
    ...effects,
    commands,
    reads: without(effects.reads, gone('reads')),
    writes: without(effects.writes, unwritten),
    deletes: without(effects.deletes, unwritten),
  }
}
