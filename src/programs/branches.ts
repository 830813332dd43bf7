// Which branch git commands run on, and which they push to.

import { exists } from '../base/disk.ts'
import { readIfPresent } from '../base/files.ts'
import { absolute, baseName } from '../base/paths.ts'
import { among } from '../base/table.ts'
import type { Place } from '../base/world.ts'
import type { Effects } from '../calls/effects.ts'
import type { Command } from '../match/command.ts'
import { argumentsFrom, splitAtOperand } from './arguments.ts'
import { hasRef, type Repository, repositoryAt } from './git-repository.ts'
import { parsed } from './matching.ts'
import { textsOf, wordsOf } from './value.ts'

function gitCall(command: Command) {
  const call = argumentsFrom(wordsOf(command.args), parsed(command))
  const { own, rest } = splitAtOperand(call)
  return {
    verb: rest[0]?.text,
    folder: own.values('-C').reduce((from, { text }) => absolute(text, from), command.cwd),
    given: call.between(command.args.length - rest.length + 1),
    settings: textsOf(own.values('-c')),
  }
}

export const gitCalls = (commands: Command[]) => commands.filter(({ program }) => program === 'git').map(gitCall)

type GitCall = ReturnType<typeof gitCall>

/** Stands for a branch that could be any. */
const ANY = '*'
const DETACHED = 'HEAD'
const CREATING = '-b -B -c -C --orphan'

/** The branch that was checked out before the present one, by git's own record. */
function previousBranch({ store }: Repository): string {
  const moves = readIfPresent(`${store}/logs/HEAD`)?.match(/(?<=\tcheckout: moving from )\S+/g)
  return moves?.at(-1) ?? ANY
}

/** The branches that may be checked out after a `checkout` or `switch`, the likeliest first. */
function switchedTo({ verb, folder, given }: GitCall, before: string[], previous?: string[]): string[] {
  const [created] = given.values(CREATING)
  const [name] = textsOf(given.operands)
  if (created) return [created.text]
  if (given.has('--detach -d')) return [DETACHED]
  if (!name || (verb === 'checkout' && (given.has('--') || given.operands.length > 1))) return before
  if (name === '-' || name === '@{-1}') return previous ?? [previousBranch(repositoryAt(folder))]
  if (/[$`@]/.test(name)) return [ANY]
  if (given.has('-t --track')) return [name.slice(name.indexOf('/') + 1)]
  if (verb === 'switch' || hasRef(repositoryAt(folder), `heads/${name}`)) return [name]
  // `checkout` also takes a file, so a name that is no local branch may leave the old one in place.
  return name === 'HEAD' || name.includes('*') || exists(absolute(name, folder)) ? [...before, name] : [name, ...before]
}

/** Follows git commands in turn, and knows which branches each folder may be on. */
function branchTracker() {
  const histories = new Map<string, string[][]>()
  const addedWorktrees: string[] = []

  function historyAt(folder: string): string[][] {
    const { store, branch = DETACHED } = repositoryAt(folder)
    // Worktrees share a store, but never a branch.
    const key = addedWorktrees.find((top) => `${folder}/`.startsWith(`${top}/`)) ?? `${store} ${branch}`
    if (!histories.has(key)) histories.set(key, [[branch]])
    return histories.get(key) as string[][]
  }

  function addWorktree({ folder, given }: GitCall): void {
    const [, path = '', start] = textsOf(given.operands)
    const top = absolute(path, folder)
    addedWorktrees.push(top)
    histories.set(top, [[given.values(CREATING)[0]?.text ?? start ?? baseName(top)]])
  }

  function follow(call: GitCall): void {
    const { verb = '', folder, given } = call
    if (!among('checkout switch branch worktree', verb)) return
    const history = historyAt(folder)
    const before = history.at(-1) as string[]
    const names = textsOf(given.operands)
    if (among('checkout switch', verb)) history.push(switchedTo(call, before, history.at(-2)))
    else if (verb === 'worktree' && names[0] === 'add') addWorktree(call)
    else if (given.has('-m -M') && (names.length === 1 || names[0] === before[0])) history.push(names.slice(-1))
  }

  return { follow, at: (folder: string) => historyAt(folder).at(-1) as string[] }
}

/** The branch that a command would find checked out, after the switches before it. Without one, the working directory's. */
export function currentBranch({ commands }: Effects, place: Place, command?: Command): string | null {
  const tracker = branchTracker()
  for (const call of gitCalls(commands.slice(0, command ? commands.indexOf(command) : 0))) tracker.follow(call)
  const folder = command?.program === 'git' ? gitCall(command).folder : (command?.cwd ?? absolute(place.cwd, '/'))
  const [branch = ANY] = tracker.at(folder)
  return branch === ANY || branch === DETACHED ? null : branch
}

function targetsOf({ given, settings }: GitCall, current: string[], config: string): string[] {
  const refspecs = textsOf(given.operands.slice(1))
  if (given.has('-n --dry-run')) return []
  if (given.has('--all --mirror --branches')) return [ANY]
  if (refspecs.length > 0 || given.has('--tags'))
    return refspecs.flatMap((refspec) => {
      const name = refspec.replace(/^.*:|^\+/, '').replace(/^(refs\/)?heads\//, '')
      if (name === 'HEAD' || name === '@') return current
      return /^$|[*$`]/.test(name) ? ANY : name
    })
  const mode = [config, ...settings]
    .join('\n')
    .match(/(?<=default ?= ?)(matching|upstream|tracking|simple|current)/g)
    ?.at(-1)
  if (mode === 'matching') return [ANY]
  const tracked = (branch: string) =>
    config
      .split(`[branch "${branch}"]`)[1]
      ?.split('[')[0]
      ?.match(/refs\/heads\/(\S+)/)?.[1] ?? branch
  return mode === 'upstream' || mode === 'tracking' ? current.map(tracked) : current
}

/** The branches that the call's `git push` commands could update or delete. */
export function pushedBranches(effects: Effects, { home }: Place): string[] {
  const tracker = branchTracker()
  const pushed = gitCalls(effects.commands).flatMap((call) => {
    tracker.follow(call)
    if (call.verb !== 'push') return []
    const { branch = DETACHED, store } = repositoryAt(call.folder)
    const config = [`${home}/.config/git/config`, `${home}/.gitconfig`, `${store}/config`].map(readIfPresent).join('\n')
    const tracking = Array.from(config.matchAll(/^\[branch "(.+)"\]/gm), (match) => match[1] as string)
    return targetsOf(call, tracker.at(call.folder), config).flatMap((name) =>
      name === ANY ? [branch, 'main', 'master', ...tracking] : name,
    )
  })
  return [...new Set(pushed)]
}
