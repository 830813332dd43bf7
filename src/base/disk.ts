// Looking at the disk. What cannot be looked at is taken not to be there.

import { type Dirent, lstatSync, readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { checkDeadline } from './deadline.ts'
import { Failure, messageOf } from './failure.ts'
import { onDisk } from './file-names.ts'
import { attempt } from './files.ts'
import { anchored, hasDrive, joinSegments } from './paths.ts'
import { caseless, composed, ignoresCase } from './spelling.ts'
import { isWild, shellMatches } from './wildcard.ts'
import type { Place } from './world.ts'

const MAX_LINKS = 40
const MAX_MATCHES = 5000
const MAX_WALKED = 50_000

export const entryAt = (path: string) => attempt(() => lstatSync(onDisk(path), { throwIfNoEntry: false }))
const targetAt = (path: string) => attempt(() => statSync(onDisk(path), { throwIfNoEntry: false }))

export const isFolder = (path: string): boolean => targetAt(path)?.isDirectory() ?? false
export const isFile = (path: string): boolean => targetAt(path)?.isFile() ?? false
export const exists = (path: string): boolean => entryAt(path) !== undefined
export const realpath = (path: string): string => attempt(() => realpathSync.native(path)) ?? resolve(path)

/** Where a write to the path lands, through links whose targets may not exist yet. Throws if that cannot be told. */
export function landingOf(path: string): string {
  try {
    return realpathSync(path)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw new Failure(messageOf(error))
    const folder = landingOf(dirname(path))
    const link = attempt(() => readlinkSync(path))
    return link ? landingOf(resolve(folder, link)) : join(folder, basename(path))
  }
}

export const namesIn = (folder: string): string[] => attempt(() => readdirSync(`${folder}/`)) ?? []

/**
 * Where an anchored path leads through symbolic links, on disk or `planned`, with each name in the disk's own case.
 * The way to the project and to home is taken as spelled, so that rules relative to them still match.
 */
export function physical(path: string, place: Place, planned: Map<string, string>, followLast: boolean): string {
  const pending = path.split('/').reverse()
  let kept = [pending.pop() as string]
  let missingAt = Infinity
  for (let links = 0; pending.length > 0; ) {
    const name = pending.pop() as string
    if (name === '..') kept.length = Math.max(1, kept.length - 1)
    if (name === '..' || name === '.' || !name) continue
    kept.push(name)
    if (kept.length <= missingAt) missingAt = Infinity
    else if (planned.size === 0) continue
    const here = kept.join('/')
    if (kept[1] === 'dev' || links > MAX_LINKS) continue
    if (`${place.root}/`.startsWith(`${here}/`) || `${place.home}/`.startsWith(`${here}/`)) continue
    if (ignoresCase(here) && exists(here)) kept[kept.length - 1] = listedName(kept.slice(0, -1).join('/'), name, place)
    if (!followLast && pending.length === 0) continue
    let target = planned.get(here)
    if (target === undefined && missingAt === Infinity) {
      const entry = entryAt(here)
      if (!entry) missingAt = kept.length
      else if (entry.isSymbolicLink()) target = attempt(() => readlinkSync(here))
    }
    if (target === undefined) continue
    links++
    pending.push(
      ...anchored(target, joinSegments(kept.slice(0, -1)))
        .split('/')
        .reverse(),
    )
    kept = [pending.pop() as string]
  }
  return joinSegments(kept)
}

/** The files that an anchored shell glob matches now, or nothing if it spans too many to tell. */
export function expandGlob(pattern: string, count: (entries: number) => void): string[] | undefined {
  const [root, ...names] = pattern.split('/')
  let found = [root as string]
  // PowerShell and cmd ignore case in wildcards. The shells of macOS do not.
  const key = hasDrive(pattern) ? caseless : String
  for (const name of names) {
    if (name === '**' || found.length > MAX_MATCHES) return undefined
    found = found.flatMap((folder) => {
      if (!isWild(name)) return `${folder}/${name}`
      const entries = namesIn(folder)
      count(entries.length + 1)
      return entries.filter((entry) => shellMatches(key(name), key(entry))).map((entry) => `${folder}/${entry}`)
    })
  }
  return found.length > MAX_MATCHES ? undefined : found.filter(exists)
}

/** What to do after seeing an entry: go on, stay out of this folder, or end the walk. */
type Step = 'enter' | 'skip' | 'stop'

/** Visits what is beneath a folder, nearest first. Gives whether it got to the end, within `limit` entries. */
export function walk(folder: string, visit: (path: string, entry: Dirent) => Step, limit = MAX_WALKED): boolean {
  const pending = [folder === '/' ? '' : folder]
  let seen = 0
  for (const parent of pending) {
    checkDeadline()
    for (const entry of attempt(() => readdirSync(`${parent}/`, { withFileTypes: true })) ?? []) {
      const path = `${parent}/${entry.name}`
      const step = ++seen > limit ? 'stop' : visit(path, entry)
      if (step === 'stop') return false
      if (step === 'enter' && entry.isDirectory()) pending.push(path)
    }
  }
  return true
}

/** Whether something beneath a folder passes the test. A folder too large to search is taken to. */
export const folderHolds = (folder: string, test: (path: string) => boolean): boolean =>
  !walk(folder, (path) => (test(path) ? 'stop' : 'enter'))

/** Each folder is listed once for one event, however many of its files the call names. */
const listings = new WeakMap<object, Map<string, Map<string, string>>>()

/** The name under which a folder lists the entry that `name` finds. */
function listedName(folder: string, name: string, event: object): string {
  const folders = listings.get(event) ?? new Map<string, Map<string, string>>()
  listings.set(event, folders)
  if (!folders.has(folder)) {
    const names = namesIn(folder).map(composed)
    // A volume can be made to tell case apart, and then an exact match counts.
    const spellings = [caseless, composed].flatMap((key) => names.map((each) => [key(each), each] as const))
    folders.set(folder, new Map(spellings))
  }
  return folders.get(folder)?.get(composed(name)) ?? folders.get(folder)?.get(caseless(name)) ?? name
}

/** A real path of Windows in the disk's own case, which not every kind of volume reports by itself. */
export function inListedCase(path: string): string {
  if (process.platform !== 'win32' || !hasDrive(path)) return path
  const [drive = '', ...names] = path.split('\\')
  return names.reduce((folder, name) => `${folder}\\${listedName(folder, name, names)}`, drive.toUpperCase())
}
