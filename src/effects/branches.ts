import { readIfPresent } from '../store/files.ts'
import type { Command, Effects, Place } from './effects.ts'
import { GIT_OPTIONS } from './git.ts'
import { has, parseOptions, valuesOf } from './options.ts'
import { absolute, exists } from './paths.ts'
import { among } from './table.ts'
import { textsOf, wordsOf } from './value.ts'

/** The repository around a folder, read without starting git: its checked-out branch, and where its files are. */
function repository(folder: string): { branch?: string; store: string } {
  const link = readIfPresent(`${folder}/.git`)?.replace('gitdir:', '').trim()
  const own = absolute(link ?? '.git', folder)
  const head = readIfPresent(`${own}/HEAD`)
  const parent = absolute('..', folder)
  if (head === undefined && parent !== folder) return repository(parent)
  const store = absolute(readIfPresent(`${own}/commondir`)?.trim() ?? '.', own)
  return { branch: /^ref: refs\/heads\/(.+)/.exec(head ?? '')?.[1], store }
}

function gitCall({ args, cwd }: Command) {
  const global = parseOptions(wordsOf(args), GIT_OPTIONS, 0)
  const [verb, ...rest] = global.operands
  const folder = valuesOf(global, '-C').reduce((from, { text }) => absolute(text, from), cwd)
  return { verb: verb?.text, folder, rest, settings: textsOf(valuesOf(global, '-c')) }
}

const gitCalls = ({ commands }: Effects) => commands.filter(({ program }) => program === 'git').map(gitCall)

/** The branch checked out where the call's first git command runs, or else in the working directory. */
export const currentBranch = (effects: Effects, place: Place): string | null =>
  repository(gitCalls(effects)[0]?.folder ?? absolute(place.cwd, '/')).branch ?? null

type GitCall = ReturnType<typeof gitCall>

/** Stands for a branch that could be any. */
const ANY = '*'

/** The branches that may be checked out after a `checkout` or `switch`. */
function switchedTo({ verb, folder, rest }: GitCall, before: string[]): string[] {
  const options = parseOptions(rest, '-b -B -c -C')
  const [created] = valuesOf(options, '-b -B -c -C')
  const [name] = textsOf(options.operands)
  if (created) return [created.text]
  if (!name || (verb === 'checkout' && (textsOf(rest).includes('--') || options.operands.length > 1))) return before
  if (name === '-' || /[$`@]/.test(name)) return [ANY]
  // `checkout` also takes a file, so a name that is no local branch may leave the old one in place.
  const { store } = repository(folder)
  const isBranch =
    exists(`${store}/refs/heads/${name}`) || readIfPresent(`${store}/packed-refs`)?.includes(` refs/heads/${name}\n`)
  return isBranch || verb === 'switch' ? [name] : [name, ...before]
}

function targetsOf({ rest, settings }: GitCall, current: string[], config: string): string[] {
  const options = parseOptions(rest, '-o --push-option --repo --receive-pack --exec')
  const refspecs = textsOf(options.operands.slice(1))
  if (has(options, '-n --dry-run')) return []
  if (has(options, '--all --mirror --branches')) return [ANY]
  if (refspecs.length > 0 || has(options, '--tags'))
    return refspecs.flatMap((refspec) => {
      const name = refspec.replace(/^.*:|^\+/, '').replace(/^(refs\/)?heads\//, '')
      return name === 'HEAD' || name === '@' ? current : /^$|[*$`]/.test(name) ? ANY : name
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
    const { branch = 'HEAD', store } = repository(call.folder)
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
