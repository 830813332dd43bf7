import { among } from '../base/table.ts'
import { expandBraces, isWild, matchesName } from '../base/wildcard.ts'
import type { World } from '../base/world.ts'
import { type GlobScope, inSet, surelyMatches } from '../match/path-glob.ts'
import type { ReadOptions } from '../programs/spec.ts'
import { isConfigName } from '../secrets/settings.ts'

const MAX_ENTRIES = 20_000
const MAX_CONFIGS = 24
/** Large, and not where anyone keeps a key of their own. */
const SKIPPED = '.git node_modules .venv venv site-packages __pycache__ .next .gradle Pods'

const nameTests = new WeakMap<World, (name: string) => boolean>()

const lastNameOf = (glob: string): string => glob.split('/').findLast((name) => name !== '**') ?? ''
const firstPieceOf = (glob: string): string => glob.replaceAll('?', '*').split('*').find(Boolean) ?? ''

/** Fits the last name of every secret path, which rules out nearly all entries at once. A regex would cost more to compile. */
function nameTestFor(world: World): (name: string) => boolean {
  const globs = world.fileSet('secrets').flatMap((glob) => (glob[0] === '!' ? [] : expandBraces(glob, () => {})))
  const names = new Set(globs.map((glob) => lastNameOf(glob).toLowerCase()))
  const wild = [...names].filter(isWild).map((glob) => ({ glob, piece: firstPieceOf(glob) }))
  return (name) => {
    const lower = name.toLowerCase()
    return names.has(lower) || wild.some(({ glob, piece }) => lower.includes(piece) && matchesName(glob, lower))
  }
}

function fitsSecretName(name: string, world: World): boolean {
  const test = nameTests.get(world) ?? nameTestFor(world)
  nameTests.set(world, test)
  return test(name)
}

/** A program's filter names a file or folder by its last name, whatever stands before that. */
const isNamedBy = (globs: string[], name: string): boolean =>
  globs.some((glob) =>
    expandBraces(glob, () => {}).some((each) => matchesName(each.replace(/\/\**$/, '').replace(/^.*\//, ''), name)),
  )

/** The secret files beneath a folder, and the nearest settings. It is not `complete` if the folder is too large. */
export function secretsBeneath(folder: string, place: GlobScope, options: ReadOptions) {
  const { skipsHidden, include = [], exclude = [] } = options
  const { disk } = place.world
  const [found, configs] = [[] as string[], [] as string[]]
  const complete = disk.walk(
    folder,
    (path, entry) => {
      const { name } = entry
      if (among(SKIPPED, name) || (skipsHidden && name[0] === '.' && include.length === 0)) return 'skip'
      const isSecret = fitsSecretName(name, place.world) && inSet('secrets', path, place)
      const isConfig =
        options.whole === 'search' && configs.length < MAX_CONFIGS && entry.isFile() && isConfigName(name)
      if (!isSecret && !isConfig && !entry.isDirectory()) return 'skip'
      if (isNamedBy(exclude, name)) return 'skip'
      const list = isSecret ? found : configs
      if ((isSecret || isConfig) && (include.length === 0 || isNamedBy(include, name))) list.push(path)
      return isSecret ? 'skip' : 'enter'
    },
    MAX_ENTRIES,
  )
  return { found, configs, complete }
}

/** The secret files that a glob matches, for one that spans too much to be spelled out. */
export function secretsMatching(glob: string, place: GlobScope, skipsHidden: boolean) {
  const names = glob.split('/')
  const { found, complete } = secretsBeneath(names.slice(0, names.findIndex(isWild)).join('/'), place, { skipsHidden })
  return { found: found.filter((path) => surelyMatches([glob], { path }, place)), configs: [], complete }
}
