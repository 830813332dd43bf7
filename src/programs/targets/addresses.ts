// Whether the address of a database is that of a scratch one.

import { baseName } from '../../base/paths.ts'
import { inSet } from '../../match/path-glob.ts'
import type { Shell } from '../spec.ts'
import { UNKNOWN_SETTING } from './settings.ts'

/** A database on a server. With no host, it is reached through this machine's socket. */
export interface DatabaseAddress {
  host?: string
  name?: string
}

/** Whether `test` is a word of a name, as in `app_test2` and `AppTest` but not `latest`. */
export const isTestName = (name = ''): boolean =>
  !/[$`*]/.test(name) && /(^|[^a-z])test([^a-z]|$)/i.test(name.replace(/([a-z])(?=[A-Z])/g, '$1_'))

export function isLocalHost(shell: Shell, host = ''): boolean {
  // Containers know their neighbours by bare names.
  const isNeighbour =
    shell.machine.container !== undefined && /^[a-z][\w-]*$/i.test(host) && !/prod|stag|live/i.test(host)
  return (
    shell.machine.isLocal && (isNeighbour || /^(|localhost|127(\.\d+){3}|0\.0\.0\.0|\[?::1\]?|\/[^,]*)$/i.test(host))
  )
}

export const isScratchAddress = (shell: Shell, { host, name }: DatabaseAddress): boolean =>
  isLocalHost(shell, host) && isTestName(name)

/** Reads a URL such as `postgres://user@host:5432/name`. */
export function addressIn(url: string): DatabaseAddress | undefined {
  const [, hosts, name, query = ''] = /^[\w+:]+:\/\/(?:[^/]*@)?([^/?]*)\/?([^?]*)(.*)/s.exec(url) ?? []
  if (hosts === undefined) return undefined
  const parameter = (key: string) => new URLSearchParams(query).get(key) ?? undefined
  const isHidden = parameter('service') ?? parameter('hostaddr')
  const host = parameter('host') ?? hosts.replace(/:\d+$/, '')
  return { host: isHidden ? UNKNOWN_SETTING : host || undefined, name: parameter('dbname') ?? (name || undefined) }
}

/** Whether a database file is in memory or a temporary folder, or is a local one named for tests. */
export function isScratchFile(shell: Shell, text: string): boolean {
  if (/^(file:)?:memory:|[?&]mode=memory/.test(text)) return true
  const name = text.replace(/^file:(\/\/)?|\?.*/g, '')
  if (/[$`]|^\w{2,}:/.test(name)) return false
  const { path } = shell.locate(name)
  return inSet('temp', path, shell.place) || (shell.machine.isLocal && isTestName(baseName(path)))
}

/** The same for a URL of either kind, as ORMs take it. */
export function isScratchUrl(shell: Shell, url: string): boolean {
  const file = /^(?:sqlite3?:(?:\/\/)?|(?=file:))(.+)/.exec(url)?.[1]
  return file ? isScratchFile(shell, file) : isScratchAddress(shell, addressIn(url) ?? {})
}
