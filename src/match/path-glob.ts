import { Failure, messageOf } from '../base/failure.ts'
import { absolute, hasDrive, isInside, portable, segmentsOf } from '../base/paths.ts'
import { didYouMean } from '../base/suggest.ts'
import { expandBraces, isWild, matchesName, shellMatches } from '../base/wildcard.ts'
import type { Place, World } from '../base/world.ts'

/** A place, with what globs are matched against there. Make one with `globScope`. */
export interface GlobScope extends Place {
  world: World
  compiled: Map<string, string[][]>
  clues: Map<string, Clue[]>
  answers: Map<string, boolean>
}

const scopes = new WeakMap<World, GlobScope>()

/** What was worked out for the same root and home is kept. */
export function globScope(at: Place, world: World): GlobScope {
  const last = scopes.get(world)
  if (last?.root === at.root && last.home === at.home && last.cwd === at.cwd) return last
  const place = portable(at)
  const kept = last?.root === place.root && last.home === place.home ? last : undefined
  const { compiled = new Map(), clues = new Map(), answers = new Map() } = kept ?? {}
  const scope = { ...place, world, compiled, clues, answers }
  scopes.set(world, scope)
  return scope
}

/** A path that a call touches, and how. */
export interface Touched {
  path: string
  /** With all that is beneath it. */
  whole?: 'read' | 'changed'
  replaced?: boolean
  measured?: boolean
  revealed?: boolean
  concealed?: boolean
}

/** `surely`: the path as spelled matches. `maybe`: its wildcards or contents could. `likely`: they plainly aim there. */
type Certainty = 'surely' | 'likely' | 'maybe'

const MAX_ALTERNATIVES = 1000
const MAX_REMEMBERED = 10_000
const TEMP_FOLDERS = '/tmp /var/tmp /private/tmp /private/var/tmp /var/folders /private/var/folders /dev/shm'

function isTemporary(path: string, { home, root }: Place): boolean {
  const folder = [...TEMP_FOLDERS.split(' '), `${home}/AppData/Local/Temp`].find((each) => isInside(path, each))
  if (!folder) return false
  // A home or a project that lies in a temporary folder is still one.
  return ![home, root].some((own) => isInside(own, folder) && (isInside(`${own}/.`, path) || isInside(path, own)))
}

const liesIn = (path: string, folder: string, place: Place): boolean =>
  isInside(folded(path, place), folded(folder, place))

/** The named sets that depend on where a path lies or on how it is touched. */
const KINDS: Record<string, (touched: Touched, place: GlobScope) => boolean> = {
  project: ({ path }, place) => liesIn(path, place.root, place) && !isInside(`${place.home}/.`, place.root),
  home: ({ path }, place) => !place.home.endsWith('/') && liesIn(path, place.home, place),
  temp: ({ path }, place) => isTemporary(path, place),
  single: ({ whole }) => !whole,
  sweep: ({ path }) => path.includes('/**'),
  kept: ({ replaced }) => !replaced,
  measured: ({ measured }) => Boolean(measured),
  revealed: ({ revealed }) => Boolean(revealed),
  concealed: ({ concealed }) => Boolean(concealed),
}

/** The named sets that are lists of files. The world gives their globs. */
const FILE_SETS = ['secrets', 'guard', 'hosts']

function alternatives(glob: string): string[] {
  let count = 0
  return expandBraces(glob, () => {
    if (++count > MAX_ALTERNATIVES) throw new Failure(`it has over ${MAX_ALTERNATIVES} alternatives`)
  })
}

/** Why a path glob is not valid, if it is not. */
export function pathGlobProblem(text: string): string | undefined {
  const glob = text.replace(/^!/, '')
  const sets = [...Object.keys(KINDS), ...FILE_SETS].map((name) => `<${name}>`)
  if (!glob.trim()) return 'it is empty'
  if (glob[0] === '<') return sets.includes(glob) ? undefined : `there is no such named set.${didYouMean(glob, sets)}`
  if (/^(\$|%\w+%|~[^/\\])/.test(glob))
    return 'start it with ~/ for the home folder, with / or with a name in the project'
  if (glob.split('{').length !== glob.split('}').length) return 'its braces do not pair up'
  try {
    alternatives(glob)
  } catch (error) {
    return messageOf(error)
  }
  return undefined
}

/** A glob's alternatives, each as the segments of an absolute path. */
function compiled(glob: string, place: GlobScope): string[][] {
  let result = place.compiled.get(glob)
  if (!result) {
    result = (glob.includes('{') ? alternatives(glob) : [glob]).map((each) => {
      const text = each.length > 1 && each.endsWith('/') && each !== '~/' ? `${each}**` : each
      const path = absolute(text[0] === '~' ? place.home + text.slice(1) : text.replaceAll('\\', '/'), place.root)
      return segmentsOf(folded(path, place))
    })
    place.compiled.set(glob, result)
  }
  return result
}

const isWildcard = (char?: string): boolean => char === '*' || char === '?' || char === '[' || char === '{'

function fixedStart(pattern: string): string {
  let end = 0
  while (end < pattern.length && !isWildcard(pattern[end])) end++
  return pattern.slice(0, end)
}

const fixedEnd = (pattern: string): string =>
  pattern.slice(Math.max(pattern.lastIndexOf('*'), pattern.lastIndexOf('?'), pattern.lastIndexOf(']')) + 1)

/** One spelling for the paths that a disk takes as the same. On macOS, `/tmp` and its like are links into `/private`. */
function folded(text: string, place: Place): string {
  if (process.platform === 'darwin') return text.toLowerCase().replace(/^\/private(?=\/(tmp|var|etc)(\/|$))/, '')
  return hasDrive(place.root) ? text.toLowerCase() : text
}

/** What a glob's text shows of its matches: a piece of a name at any depth, or how they start. */
interface Clue {
  piece?: string
  isHidden?: boolean
  start?: string
}

function clueIn(glob: string, place: GlobScope): Clue {
  if (glob.startsWith('/**/')) {
    const slash = glob.indexOf('/', 4)
    const name = glob.slice(4, slash < 0 ? undefined : slash)
    if (name.includes('{')) return {}
    return { piece: folded(fixedStart(name) || fixedEnd(name), place), isHidden: name[0] === '.' }
  }
  const isAbsolute = glob[0] === '~' || glob[0] === '/'
  if (!isAbsolute || glob.includes('./') || glob.includes('//') || glob.includes('\\')) return {}
  return { start: folded(fixedStart(glob[0] === '~' ? place.home + glob.slice(1) : glob), place) }
}

/** The clues of a glob, or of all that a file set includes. */
function cluesOf(glob: string, place: GlobScope): Clue[] {
  let clues = place.clues.get(glob)
  if (!clues) {
    const globs = glob[0] === '<' ? place.world.fileSet(glob.slice(1, -1)).filter((each) => each[0] !== '!') : [glob]
    clues = globs.map((each) => clueIn(each, place))
    place.clues.set(glob, clues)
  }
  return clues
}

/** Rules out most globs by their text alone, since compiling them all would cost more than the rest of a decision. */
function farTest({ path, whole }: Touched, place: GlobScope): (glob: string, certainty: Certainty) => boolean {
  const plain = fixedStart(path)
  const isPlain = plain.length === path.length
  const fixed = folded(plain, place)
  const isOnDrive = hasDrive(path)
  function isFar({ start, piece, isHidden = false }: Clue, certainty: Certainty): boolean {
    if (start !== undefined) return !isOnDrive && !start.startsWith(fixed) && !fixed.startsWith(start)
    if (piece === undefined || path.length < 4 || (whole && certainty === 'maybe')) return false
    return isPlain ? !fixed.includes(piece) : certainty === 'likely' && isHidden && !path.includes('/.')
  }
  return (glob, certainty) => cluesOf(glob, place).every((clue) => isFar(clue, certainty))
}

/**
 * Whether a shell's pattern could stand for a name that fits the glob's segment.
 * With `needsStart` both must begin with fixed text, since a bare `*` aims at nothing outside a settings folder.
 */
function overlaps(segment: string, pattern: string, needsStart: boolean): boolean {
  const [start, ownStart] = [fixedStart(pattern), fixedStart(segment)]
  if (needsStart && !(start && ownStart)) return false
  if (!isWild(segment)) return shellMatches(pattern, segment)
  if (ownStart[0] === '.' && start[0] !== '.') return false
  const [end, ownEnd] = [fixedEnd(pattern), fixedEnd(segment)]
  return (start.startsWith(ownStart) || ownStart.startsWith(start)) && (end.endsWith(ownEnd) || ownEnd.endsWith(end))
}

/** The positions in the glob that the path can lead to. All are followed at once, so nothing backtracks. */
function reach(glob: string[], names: string[], certainty: Certainty): number[] {
  // A glob that starts with `/` is for any drive.
  if (glob[0] && glob[0] !== names[0]) return []
  const firstWild = certainty === 'likely' ? glob.findIndex(isWild) : -1
  const floatsFrom = firstWild < 0 ? Infinity : firstWild
  const enter = (states: number[], at: number) => {
    if (states.includes(at)) return
    states.push(at)
    if (glob[at] === '**') enter(states, at + 1)
  }
  let states: number[] = []
  enter(states, 1)
  for (let i = 1; i < names.length && states.length > 0; i++) {
    const name = names[i] as string
    const wild = certainty !== 'surely' && isWild(name)
    const next: number[] = []
    for (let at of states) {
      const segment = glob[at]
      if (wild && name === '**') {
        enter(next, at)
        while (at < Math.min(glob.length, floatsFrom - 1) && glob[at]?.[0] !== '.') enter(next, ++at)
      } else if (segment === '**') enter(next, at)
      else if (
        segment &&
        (matchesName(segment, name) ||
          (wild && overlaps(segment, name, certainty === 'likely' && glob[at - 1]?.[0] !== '.')))
      )
        enter(next, at + 1)
    }
    states = next
  }
  return states
}

function matchesGlob(
  glob: string[],
  { path, whole }: Touched,
  names: string[],
  place: GlobScope,
  certainty: Certainty,
): boolean {
  const last = glob.at(-1) as string
  const name = names.at(-1) as string
  if (!whole && last !== '**' && names.length > 1 && !isWild(name) && !matchesName(last, name)) return false
  const states = reach(glob, names, certainty)
  if (states.includes(glob.length)) return true
  if (!whole || certainty === 'surely' || states.length === 0) return false
  // Searching or formatting the whole project is no aim at one file in it.
  if (path === place.root && (whole === 'read' || certainty === 'likely')) return false
  if (certainty === 'likely' && glob[names.length - 1] === '.*') return false
  const star = glob.indexOf('**')
  if (star < 0 || names.length <= star || states.some((at) => at > star && glob[at - 1] !== '**' && glob[at] !== '**'))
    return true
  // Only the disk can tell whether this folder holds what a glob would match at any depth. One too large to search is taken to.
  const isMatch = (inner: string) => reach(glob, namesOf(inner, place), 'surely').includes(glob.length)
  return (
    certainty === 'maybe' &&
    whole === 'changed' &&
    !place.world.disk.walk(path, (inner) => (isMatch(inner) ? 'stop' : 'enter'))
  )
}

const namesOf = (path: string, place: GlobScope): string[] => segmentsOf(folded(path, place))

function matchesSet(name: string, touched: Touched, place: GlobScope, certainty: Certainty): boolean {
  const kind = KINDS[name]
  if (kind) return kind(touched, place)
  // Several rules ask the same of each path.
  const { answers } = place
  const key = `${name} ${certainty} ${touched.whole} ${touched.path}`
  if (answers.size > MAX_REMEMBERED) answers.clear()
  if (!answers.has(key)) {
    const isFar = farTest(touched, place)(`<${name}>`, certainty)
    answers.set(key, !isFar && matchesList(place.world.fileSet(name), touched, place, certainty, 'surely'))
  }
  return answers.get(key) as boolean
}

function matchesList(
  globs: string[],
  touched: Touched,
  place: GlobScope,
  include: Certainty,
  exclude: Certainty,
): boolean {
  // Made on first use: most lists hold only named sets, or globs that are far away.
  let isFar: ReturnType<typeof farTest> | undefined
  let names: string[] | undefined
  function matches(glob: string, certainty: Certainty): boolean {
    if (glob[0] === '<')
      return matchesSet(glob.slice(1, -1), touched, place, certainty === 'maybe' ? 'likely' : certainty)
    isFar ??= farTest(touched, place)
    if (isFar(glob, certainty)) return false
    names ??= namesOf(touched.path, place)
    return compiled(glob, place).some((each) => matchesGlob(each, touched, names as string[], place, certainty))
  }
  const excludes = (glob: string) => glob[0] === '!' && matches(glob.slice(1), exclude)
  // Excluded sets are cheap, and settle most paths.
  if (globs.some((glob) => glob[1] === '<' && excludes(glob))) return false
  // Exclusions alone mean everything else.
  const included =
    globs.some((glob) => glob[0] !== '!' && matches(glob, include)) || globs.every((glob) => glob[0] === '!')
  return included && !globs.some(excludes)
}

/** To empty a folder with `folder/*` is as good as to delete it. */
const widened = (touched: Touched): Touched =>
  touched.whole === 'changed' && touched.path.endsWith('*')
    ? { ...touched, path: touched.path.replace(/\/\*\*?$/, '') || '/' }
    : touched

/** Whether the call could touch something that the globs match. */
export const couldMatch = (globs: string[], touched: Touched, place: GlobScope): boolean =>
  globs.length > 0 && matchesList(globs, widened(touched), place, 'maybe', 'surely')

/** Whether the globs match the path beyond doubt, as approving or exempting it needs. */
export const surelyMatches = (globs: string[], touched: Touched, place: GlobScope): boolean =>
  globs.length > 0 && matchesList(globs, touched, place, 'surely', 'maybe')

/** Whether a path, or with `searched` what is beneath it, belongs to a named set. */
export const inSet = (name: string, path: string, place: GlobScope, searched = false): boolean =>
  couldMatch([`<${name}>`], { path, whole: searched ? 'read' : undefined }, place)
