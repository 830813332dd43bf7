import { readIfPresent } from '../store/files.ts'
import type { Command, Effects, Place } from './effects.ts'
import { GIT_OPTIONS } from './git.ts'
import { has, parseOptions, valuesOf } from './options.ts'
import { absolute } from './paths.ts'
import { known, textsOf } from './value.ts'

/** The checked-out branch and the settings of the repository around a folder, read without starting git. */
function repository(folder: string): { branch?: string; config: string } {
  const link = readIfPresent(`${folder}/.git`)?.replace('gitdir:', '').trim()
  const store = absolute(link ?? '.git', folder)
  const head = readIfPresent(`${store}/HEAD`)
  const parent = absolute('..', folder)
  if (head === undefined) return parent === folder ? { config: '' } : repository(parent)
  const shared = absolute(readIfPresent(`${store}/commondir`)?.trim() ?? '.', store)
  return { branch: /^ref: refs\/heads\/(.+)/.exec(head)?.[1], config: readIfPresent(`${shared}/config`) ?? '' }
}

function gitCall({ args, cwd }: Command) {
  const global = parseOptions(
    args.map((arg) => known(arg)),
    GIT_OPTIONS,
    0,
  )
  const [verb, ...rest] = global.operands
  const folder = valuesOf(global, '-C').reduce((from, { text }) => absolute(text, from), cwd)
  return { verb: verb?.text, folder, rest }
}

const gitCalls = ({ commands }: Effects) => commands.filter(({ program }) => program === 'git').map(gitCall)

/** The branch checked out where the call's first git command runs, or else in the working directory. */
export const currentBranch = (effects: Effects, place: Place): string | null =>
  repository(gitCalls(effects)[0]?.folder ?? absolute(place.cwd, '/')).branch ?? null

/** The branches that the call's `git push` commands would update or delete. */
export function pushedBranches(effects: Effects): string[] {
  const switched = new Map<string, string>()
  const pushed = gitCalls(effects).flatMap(({ verb, folder, rest }) => {
    if ((verb === 'checkout' || verb === 'switch') && !rest.some(({ text }) => text === '--')) {
      const options = parseOptions(rest, '-b -B -c -C')
      const [name] = [...valuesOf(options, '-b -B -c -C'), ...options.operands]
      if (name && name.text !== '.') switched.set(folder, name.text)
    }
    const options = parseOptions(rest, '-o --push-option --repo --receive-pack --exec')
    if (verb !== 'push' || has(options, '-n --dry-run')) return []
    const { branch, config } = repository(folder)
    const current = switched.get(folder) ?? branch ?? 'HEAD'
    const refspecs = textsOf(options.operands.slice(1))
    if (
      has(options, '--all --mirror --branches') ||
      refspecs.some((refspec) => refspec === ':' || refspec.includes('*'))
    )
      return [
        current,
        'main',
        'master',
        ...Array.from(config.matchAll(/^\[branch "(.+)"\]/gm), (match) => match[1] as string),
      ]
    if (refspecs.length > 0)
      return refspecs.map((refspec) =>
        refspec
          .replace(/^.*:|^\+/, '')
          .replace(/^(refs\/)?heads\//, '')
          .replace(/^(HEAD|@)$/, () => current),
      )
    if (has(options, '--tags')) return []
    // With push.default=upstream, a bare push goes to the tracked branch whatever its name.
    const tracked = config
      .split(`[branch "${current}"]`)[1]
      ?.split('[')[0]
      ?.match(/merge *= *refs\/heads\/(\S+)/)?.[1]
    return tracked && /default *= *(upstream|tracking)/.test(config) ? [tracked] : [current]
  })
  return [...new Set(pushed)]
}
