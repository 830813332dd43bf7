// Which branch git commands run on, and which they push to.

import { readIfPresent } from '../base/files.ts'
import { absolute } from '../base/paths.ts'
import { among } from '../base/table.ts'
import type { Place } from '../base/world.ts'
import type { Command } from '../match/command.ts'
import { argumentsFrom, splitAtOperand } from '../programs/arguments.ts'
import { hasRef, repositoryAt } from '../programs/git-repository.ts'
import { parsed } from '../programs/matching.ts'
import { textsOf, wordsOf } from '../programs/value.ts'
import type { Effects } from './effects.ts'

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

const gitCalls = ({ commands }: Effects) => commands.filter(({ program }) => program === 'git').map(gitCall)

/** The branch checked out where the call's first git command runs, or else in the working directory. */
export const currentBranch = (effects: Effects, place: Place): string | null =>
  repositoryAt(gitCalls(effects)[0]?.folder ?? absolute(place.cwd, '/')).branch ?? null

type GitCall = ReturnType<typeof gitCall>

/** Stands for a branch that could be any. */
const ANY = '*'

/** The branches that may be checked out after a `checkout` or `switch`. */
function switchedTo({ verb, folder, given }: GitCall, before: string[]): string[] {
  const [created] = given.values('-b -B -c -C --orphan')
  const [name] = textsOf(given.operands)
  if (created) return [created.text]
  if (!name || (verb === 'checkout' && (given.has('--') || given.operands.length > 1))) return before
  if (name === '-' || /[$`@]/.test(name)) return [ANY]
  // `checkout` also takes a file, so a name that is no local branch may leave the old one in place.
  return verb === 'switch' || hasRef(repositoryAt(folder), `heads/${name}`) ? [name] : [name, ...before]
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
  const checkedOut = new Map<string, string[]>()
  const pushed = gitCalls(effects).flatMap((call) => {
    if (!among('checkout switch push', call.verb ?? '')) return []
    const { branch = 'HEAD', store } = repositoryAt(call.folder)
    const current = checkedOut.get(store) ?? [branch]
    if (call.verb !== 'push') {
      checkedOut.set(store, switchedTo(call, current))
      return []
    }
    const config = [`${home}/.config/git/config`, `${home}/.gitconfig`, `${store}/config`].map(readIfPresent).join('\n')
    const tracking = Array.from(config.matchAll(/^\[branch "(.+)"\]/gm), (match) => match[1] as string)
    return targetsOf(call, current, config).flatMap((name) =>
      name === ANY ? [branch, 'main', 'master', ...tracking] : name,
    )
  })
  return [...new Set(pushed)]
}
