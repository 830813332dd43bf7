import { fitsGlob } from './pattern.ts'

const bare = (host: string): string => host.toLowerCase().replace(/^\[|\]$|\.$/g, '')

/** Anything else holds a variable or an address that clients read differently, and so could be any host. */
const isKnown = (host: string): boolean => /^[\w.:-]+$/.test(bare(host))

/** Whether a host is among some globs. Nothing excludes one that is not known, and only `*` includes it. */
export function matchesHost(globs: string[], host: string): boolean {
  const included = globs.filter((glob) => glob[0] !== '!')
  if (included.length === 0) included.push('*')
  if (!isKnown(host)) return included.includes('*')
  const fits = (glob: string) => fitsGlob(bare(glob), bare(host))
  return included.some(fits) && !globs.some((glob) => glob[0] === '!' && fits(glob.slice(1)))
}

/** Why a glob could never match a host, if it could not. */
export function hostGlobProblem(glob: string): string | undefined {
  const name = bare(glob.replace(/^!/, ''))
  if (/^[\w*-]+(\.[\w*-]+)*$|^[\da-f*]*:[\da-f*]*:[\da-f:*]*$/.test(name)) return undefined
  return 'write one host, with no scheme, port or path, as in github.com or "*.github.com". Put several in a list'
}
