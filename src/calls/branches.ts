// Which branch git commands run on, and which they push to.

import { exists } from '../base/disk.ts'
import { attempt } from '../base/files.ts'
import { absolute, baseName } from '../base/paths.ts'
import { among } from '../base/table.ts'
import type { Place } from '../base/world.ts'
import { checkoutAround } from '../git/checkout.ts'
import { branchAt, previousBranchAt } from '../git/refs.ts'
import { type Git, resolve, settingsAt } from '../git/run.ts'
import type { Command } from '../match/command.ts'
import { type GitCall, gitCall, gitCalls } from '../programs/git-actions.ts'
import { textsOf } from '../programs/value.ts'

/** Stands for a branch that could be any. */
const ANY = '*'
const DETACHED = 'HEAD'
const CREATING = '-b -B -c -C --orphan'

/** The branches that may be checked out after a `checkout` or `switch`, the likeliest first. */
function switchedTo(git: Git, { verb, folder, given }: GitCall, before: string[], previous?: string[]): string[] {
  const [created] = given.values(CREATING)
  const [name] = textsOf(given.operands)
  if (created) return [created.text]
  if (given.has('--detach -d')) return [DETACHED]
  if (!name || (verb === 'checkout' && (given.has('--') || given.operands.length > 1))) return before
  if (name === '-' || name === '@{-1}') return previous ?? [previousBranchAt(git, folder) ?? ANY]
  if (/[$`@]/.test(name)) return [ANY]
  if (given.has('-t --track')) return [name.slice(name.indexOf('/') + 1)]
  if (verb === 'switch' || resolve(git, folder, `refs/heads/${name}`)) return [name]
  // `checkout` also takes a file, so a name that is no local branch may leave the old one in place.
  return name === 'HEAD' || name.includes('*') || exists(absolute(name, folder)) ? [...before, name] : [name, ...before]
}

/** Follows git commands in turn, and knows which branches each folder may be on. */
function branchTracker(git: Git) {
  const histories = new Map<string, string[][]>()
  const addedWorktrees: string[] = []

  function historyAt(folder: string): string[][] {
    const key =
      addedWorktrees.find((top) => `${folder}/`.startsWith(`${top}/`)) ?? checkoutAround(folder)?.root ?? folder
    if (!histories.has(key)) histories.set(key, [[branchAt(git, key) ?? DETACHED]])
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
    if (among('checkout switch', verb)) history.push(switchedTo(git, call, before, history.at(-2)))
    else if (verb === 'worktree' && names[0] === 'add') addWorktree(call)
    else if (given.has('-m -M') && (names.length === 1 || names[0] === before[0])) history.push(names.slice(-1))
  }

  return { follow, at: (folder: string) => historyAt(folder).at(-1) as string[] }
}

/** The branch that a command would find checked out, after the switches before it. Without one, the working directory's. */
export function currentBranch(commands: Command[], place: Place, git: Git, command?: Command): string | null {
  const tracker = branchTracker(git)
  for (const call of gitCalls(commands.slice(0, command ? commands.indexOf(command) : 0))) tracker.follow(call)
  const folder = command?.program === 'git' ? gitCall(command).folder : (command?.cwd ?? absolute(place.cwd, '/'))
  const [branch = ANY] = tracker.at(folder)
  return branch === ANY || branch === DETACHED ? null : branch
}

function targetsOf({ given, settings }: GitCall, current: string[], config: Map<string, string>): string[] {
  const refspecs = textsOf(given.operands.slice(1))
  if (given.has('-n --dry-run')) return []
  if (given.has('--all --mirror --branches')) return [ANY]
  if (refspecs.length > 0 || given.has('--tags'))
    return refspecs.flatMap((refspec) => {
      const name = refspec.replace(/^.*:|^\+/, '').replace(/^(refs\/)?heads\//, '')
      if (name === 'HEAD' || name === '@') return current
      return /^$|[*$`]/.test(name) ? ANY : name
    })
  const mode = settings.findLast((each) => /^push\.default=/i.test(each))?.split('=')[1] ?? config.get('push.default')
  if (mode === 'matching') return [ANY]
  const tracked = (branch: string) => config.get(`branch.${branch}.merge`)?.replace('refs/heads/', '') ?? branch
  return mode === 'upstream' || mode === 'tracking' ? current.map(tracked) : current
}

/** The branches that the call's `git push` commands could update or delete. */
export function pushedBranches(commands: Command[], git: Git): string[] {
  const tracker = branchTracker(git)
  const pushed = gitCalls(commands).flatMap((call) => {
    tracker.follow(call)
    if (call.verb !== 'push') return []
    const config = attempt(() => settingsAt(git, call.folder)) ?? new Map<string, string>()
    const current = tracker.at(call.folder)
    const tracking = [...config.keys()].flatMap((key) => /^branch\.(.+)\.merge$/.exec(key)?.[1] ?? [])
    return targetsOf(call, current, config).flatMap((name) =>
      name === ANY ? [...current.filter((each) => each !== ANY), 'main', 'master', ...tracking] : name,
    )
  })
  return [...new Set(pushed)]
}
