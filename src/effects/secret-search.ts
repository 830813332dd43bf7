// Finds the secret files beneath a folder that is read, copied or deleted as a whole.
import { walk } from '../base/disk.ts'
import { among } from '../base/table.ts'
import { expandBraces, isWild, matchesName } from '../base/wildcard.ts'
import type { World } from '../base/world.ts'
import { type GlobScope, inSet, surelyMatches } from '../match/path-glob.ts'
import type { ReadOptions } from '../programs/spec.ts'

const MAX_ENTRIES = 20_000
/** Large, and not where anyone keeps a key of their own. */
const SKIPPED = '.git node_modules .venv venv site-packages __pycache__ .next .gradle Pods'

const nameTests = new WeakMap<World, RegExp>()

/** Fits the last name of every secret path, which rules out nearly all entries at once. */
function nameTest(world: World): RegExp {
  let test = nameTests.get(world)
  if (!test) {
    const globs = world.fileSet('secrets').flatMap((glob) => (glob[0] === '!' ? [] : expandBraces(glob, () => {})))
    const names = globs.map((glob) => glob.split('/').findLast((name) => name !== '**') ?? '')
    const source = names.join('|').replaceAll('.', '\\.').replaceAll('?', '.').replaceAll('*', '.*')
    test = new RegExp(`^(?:${source})$`, 'i')
    nameTests.set(world, test)
  }
  return test
}

/** A program's filter names a file or folder by its last name, whatever stands before that. */
const isNamedBy = (globs: string[], name: string): boolean =>
  globs.some((glob) =>
    expandBraces(glob, () => {}).some((each) => matchesName(each.replace(/\/\**$/, '').replace(/^.*\//, ''), name)),
  )

/** The secret files beneath a folder. It is not `complete` if the folder is too large to search. */
export function secretsBeneath(folder: string, place: GlobScope, { skipsHidden, include, exclude = [] }: ReadOptions) {
  const found: string[] = []
  const complete = walk(
    folder,
    (path, entry) => {
      const { name } = entry
      if (among(SKIPPED, name) || (skipsHidden && name[0] === '.' && !include?.length)) return 'skip'
      const isSecret = nameTest(place.world).test(name) && inSet('secrets', path, place)
      if (!isSecret && !entry.isDirectory()) return 'skip'
      if (isNamedBy(exclude, name)) return 'skip'
      if (isSecret && (!include?.length || isNamedBy(include, name))) found.push(path)
      return isSecret ? 'skip' : 'enter'
    },
    MAX_ENTRIES,
  )
  return { found, complete }
}

/** The secret files that a glob matches, for one that spans too much to be spelled out. */
export function secretsMatching(glob: string, place: GlobScope, skipsHidden: boolean) {
  const names = glob.split('/')
  const { found, complete } = secretsBeneath(names.slice(0, names.findIndex(isWild)).join('/'), place, { skipsHidden })
  return { found: found.filter((path) => surelyMatches([glob], { path }, place)), complete }
}
