import { hasDrive } from './paths.ts'
import type { Place } from './world.ts'

/** Whether names differ only if they differ in more than case, where this path is. */
export const ignoresCase = (path: string): boolean => process.platform === 'darwin' || hasDrive(path)

/** macOS finds an accented name in either Unicode form, and git gives it in the composed one. */
export const composed = (text: string): string => (process.platform === 'darwin' ? text.normalize() : text)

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
