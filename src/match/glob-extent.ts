import { absolute } from '../base/paths.ts'
import type { Place } from '../base/world.ts'

function extentOf(glob: string, { home, root }: Place): string {
  if (glob === '<project>') return `${root}/**`
  if (glob[0] === '<') return '/**'
  const names = glob.replaceAll('\\', '/').replace(/\/$/, '/**').split('/')
  const wildAt = names.findIndex((name) => /[*?[{]/.test(name))
  const fixed = names.slice(0, wildAt < 0 ? undefined : wildAt).join('/') || (glob[0] === '/' ? '/' : '.')
  const start = absolute(
    fixed.replace(/^~/, () => home),
    root,
  ).replace(/\/$/, '')
  const rest = wildAt < 0 ? [] : names.slice(wildAt)
  return rest.some((name) => name.includes('**')) ? `${start}/**` : start + '/*'.repeat(rest.length)
}

/** Where the files that path globs match can be: each is an absolute path, followed by `/**` or a `/*` for each level. */
export const extentsOf = (globs: string[], place: Place): string[] => {
  const included = globs.filter((glob) => glob[0] !== '!')
  return (included.length > 0 ? included : ['/**']).map((glob) => extentOf(glob, place))
}

/** The file or folder at which an extent starts. */
export const topOfExtent = (extent: string): string => extent.replace(/(\/\*\*?)+$/, '')
