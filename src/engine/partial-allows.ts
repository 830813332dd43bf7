// Allow rules add up: together, and with the commands that only read, they can cover a call that none covers alone.
import { isAtOrInside } from '../base/paths.ts'
import type { Effects } from '../calls/effects.ts'
import type { Command } from '../match/command.ts'
import { type GlobScope, surelyMatches } from '../match/path-glob.ts'
import { isHarmlessCommand } from '../programs/matching.ts'
import type { Candidate } from './candidates.ts'
import { ACCESSES, coversPaths, isApproved, matchesAny, namedBy, placeOf, type Where } from './selectors.ts'

const namesPaths = ({ rule }: Candidate): boolean => ACCESSES.some((access) => rule[access])

/** Commands that no rule names may neither leave the project nor read beyond it. */
function staysInProject(effects: Effects, named: Command[], place: GlobScope): boolean {
  const folders = [...effects.commands.map(({ cwd }) => cwd), effects.endsIn ?? place.root]
  const operands = namedBy(named)
  return (
    !effects.sends &&
    folders.every((folder) => isAtOrInside(place.world.disk.physical(folder, place, new Map(), true), place.root)) &&
    effects.reads.every((path) => operands.has(path) || surelyMatches(['.', '<project>', '<temp>'], { path }, place))
  )
}

/** Only `leader`'s path selectors count, so that one rule's command cannot use the paths that another permits. */
function covers(leader: Candidate, others: Candidate[], at: Where): boolean {
  const [effects, place] = [leader.effects(), placeOf(leader.group, at)]
  const rules = [leader, ...others]
  const isNamed = (command: Command) => rules.some(({ rule, group }) => isApproved(rule, command, placeOf(group, at)))
  const isFree = (command: Command) =>
    isHarmlessCommand(command, place) && !rules.some(({ rule }) => matchesAny(rule.unless, command))
  const named = effects.commands.filter(isNamed)
  const covered = new Set(named)
  const rest = effects.commands.filter((command) => !covered.has(command))
  return (
    named.some((command) => !command.wrapper && !command.implied) &&
    rest.every(isFree) &&
    (rest.length === 0 || staysInProject(effects, named, place)) &&
    coversPaths(leader.rule, effects, named, place)
  )
}

/** Whether these `allow` rules, each of which matched part of a call, cover all of it. */
export function addUp(parts: Candidate[], at: Where): boolean {
  const byCommand = parts.filter((part) => part.rule.runs && !namesPaths(part))
  return [...byCommand.slice(0, 1), ...parts.filter(namesPaths)].some((leader) => covers(leader, byCommand, at))
}
