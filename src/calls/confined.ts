import { resolve } from 'node:path'
import { landingOf, realpath } from '../base/disk.ts'
import { attempt } from '../base/files.ts'
import { absolute, isAtOrInside } from '../base/paths.ts'
import { among } from '../base/table.ts'
import type { Place } from '../base/world.ts'
import { type GlobScope, surelyMatches } from '../match/path-glob.ts'
import type { Effects } from './effects.ts'

/** What in an argument could be a path or an address: `-o../x`, `--out=../x` and `a,../x` all hold `../x`. */
const partsOf = (arg: string): string[] => (/\s/.test(arg) ? [arg] : arg.replace(/^-[a-z]/i, '').split(/[=,]/))

const isAddress = (text: string): boolean => /^(?:[\w+]+:\/\/|[\w.-]+@[\w.-]+:)/.test(text)

/** A looser test for scripts, which often read outside the project and have unknown arguments. */
export const reachesOut = ({ commands, writes, hosts }: Effects, place: GlobScope): boolean =>
  hosts !== undefined ||
  writes.some((path) => !surelyMatches(['.', '<project>', '<temp>'], { path }, place)) ||
  commands.some(({ args }) => args.some((arg) => among('push --push deploy --prod publish upload apply', arg)))

/** Whether every command runs in the project, and names no address and no path but in the project or a temporary folder. */
export function isConfined({ commands, sends, hosts, scriptsReachOut }: Effects, { root, home }: Place): boolean {
  if (sends || hosts || scriptsReachOut) return false
  const [project, temporary] = [realpath(root), realpath('/tmp')]
  const isIn = (folder: string, path: string) =>
    isAtOrInside(attempt(() => landingOf(resolve(path))) ?? resolve(path), folder)
  // A home may itself lie in the temporary folder.
  const isOwn = (path: string) => isIn(project, path) || (isIn(temporary, path) && !isIn(realpath(home), path))
  const staysIn = (part: string, cwd: string) =>
    part === '/dev/null' || (!isAddress(part) && !part.startsWith('~') && isOwn(absolute(part, cwd)))
  return commands.every(
    ({ cwd, args, env = {} }) =>
      isIn(project, cwd) && [...args, ...Object.values(env)].flatMap(partsOf).every((part) => staysIn(part, cwd)),
  )
}
