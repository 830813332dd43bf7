// macOS and Windows take many spellings for one file. Rules and git compare paths as text, so they are given one.
import { readdirSync } from 'node:fs'
import { attempt } from './files.ts'
import { hasDrive } from './paths.ts'
import type { Place } from './world.ts'

/** Whether names differ only if they differ in more than case, where this path is. */
export const ignoresCase = (path: string): boolean => process.platform === 'darwin' || hasDrive(path)

/** macOS finds an accented name in either Unicode form, and git gives it in the composed one. */
const composed = (text: string): string => (process.platform === 'darwin' ? text.normalize() : text)

/** The same text for all spellings of a name, on a system that ignores case. */
export const caseless = (text: string): string => composed(text).toLowerCase()

/** A path and, on macOS, its other spelling: `/tmp`, `/var` and `/etc` are links into `/private`. */
function withPrivateTwin(path: string): string[] {
  const match = process.platform === 'darwin' && /^(\/private)?(\/(?:tmp|var|etc)(?:\/.*)?)$/.exec(path)
  return match ? [match[2] as string, `/private${match[2]}`] : [path]
}

/** An anchored path that leads into the project or the home, with that part spelled as the place spells it. */
export function likePlace(path: string, { root, home }: Place): string {
  if (!ignoresCase(root)) return path
  const names = composed(path).split('/')
  for (const folder of [root, home])
    for (const start of withPrivateTwin(folder)) {
      const depth = start.split('/').length
      if (caseless(names.slice(0, depth).join('/')) === caseless(start))
        return [folder, ...names.slice(depth)].join('/')
    }
  return names.join('/')
}

/** Each folder is listed once for one event, however many of its files the call names. */
const listings = new WeakMap<object, Map<string, Map<string, string>>>()

/** The name under which a folder lists the entry that `name` finds. */
export function listedName(folder: string, name: string, event: object): string {
  const folders = listings.get(event) ?? new Map<string, Map<string, string>>()
  listings.set(event, folders)
  if (!folders.has(folder)) {
    const names = (attempt(() => readdirSync(`${folder}/`)) ?? []).map(composed)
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
