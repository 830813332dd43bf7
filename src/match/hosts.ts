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

/** The host in a URL or in `user@host:path`. */
export function hostIn(text: string): string {
  const written = text.includes('://') ? text : `http://${text.replace(/:(?!\d+(\/|$)).*/s, '')}`
  // A port that is not known leaves the host known.
  const url = written.replace(/^(\w+:\/\/(?:[\w.-]+|\[[\da-f:]+\])):\d*\$[^/@]*(?=\/|$)/i, '$1')
  // Clients disagree on where such a host ends, so it is kept as text that no list of domains holds.
  const isAmbiguous = /^[^/]*\/\/[^/?#]*\\/.test(url) || !URL.canParse(url)
  return isAmbiguous ? `${text.slice(0, 200)}?` : new URL(url).hostname.toLowerCase()
}
