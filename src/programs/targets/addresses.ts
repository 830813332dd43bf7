// Whether the address of a database is that of a scratch one.
import { physical } from '../../base/disk.ts'
import { anchored, baseName } from '../../base/paths.ts'
import { inSet } from '../../match/path-glob.ts'
import { isElsewhere, isOnThisMachine, throughMounts } from '../../shell/machines.ts'
import { cwdOf, type Scope } from '../../shell/scope.ts'
import { UNKNOWN } from './settings.ts'

/** A database on a server. With no host, it is reached through this machine's socket. */
export interface Address {
  host?: string
  name?: string
}

/** Whether `test` is a word of a name, as in `app_test2` and `AppTest` but not `latest`. */
export const isTestName = (name = ''): boolean =>
  !/[$`*]/.test(name) && /(^|[^a-z])test([^a-z]|$)/i.test(name.replace(/([a-z])(?=[A-Z])/g, '$1_'))

export function isLocalHost(scope: Scope, host = ''): boolean {
  // Containers know their neighbours by bare names.
  const isNeighbour = scope.container !== undefined && /^[a-z][\w-]*$/i.test(host) && !/prod|stag|live/i.test(host)
  return (
    isOnThisMachine(scope) && (isNeighbour || /^(|localhost|127(\.\d+){3}|0\.0\.0\.0|\[?::1\]?|\/[^,]*)$/i.test(host))
  )
}

export const isScratchAddress = (scope: Scope, { host, name }: Address): boolean =>
  isLocalHost(scope, host) && isTestName(name)

/** Reads a URL such as `postgres://user@host:5432/name`. */
export function addressIn(url: string): Address | undefined {
  const [, hosts, name, query = ''] = /^[\w+:]+:\/\/(?:[^/]*@)?([^/?]*)\/?([^?]*)(.*)/s.exec(url) ?? []
  if (hosts === undefined) return undefined
  const parameter = (key: string) => new URLSearchParams(query).get(key) ?? undefined
  const isHidden = parameter('service') ?? parameter('hostaddr')
  const host = parameter('host') ?? hosts.replace(/:\d+$/, '')
  return { host: isHidden ? UNKNOWN : host || undefined, name: parameter('dbname') ?? (name || undefined) }
}

/** Whether a database file is in memory or a temporary folder, or is a local one named for tests. */
export function isScratchFile(scope: Scope, text: string): boolean {
  const { place, links } = scope.findings
  if (/^(file:)?:memory:|[?&]mode=memory/.test(text)) return true
  const name = text.replace(/^file:(\/\/)?|\?.*/g, '')
  if (/[$`]|^\w{2,}:/.test(name)) return false
  const spelled = throughMounts(scope, anchored(name, cwdOf(scope)))
  const path = isElsewhere(scope, spelled) ? spelled : physical(spelled, place, links, true)
  return (
    (inSet('temp', path, place) && !path.includes('/../')) || (isOnThisMachine(scope) && isTestName(baseName(path)))
  )
}

/** The same for a URL of either kind, as ORMs take it. */
export function isScratchUrl(scope: Scope, url: string): boolean {
  const file = /^(?:sqlite3?:(?:\/\/)?|(?=file:))(.+)/.exec(url)?.[1]
  return file ? isScratchFile(scope, file) : isScratchAddress(scope, addressIn(url) ?? {})
}
