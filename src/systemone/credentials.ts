import { existsSync } from 'node:fs'
import { isFields } from '../base/event.ts'
import { Failure } from '../base/failure.ts'
import { attempt, readIfPresent, storePath, writeAtomically } from '../base/files.ts'

/** What `login` keeps for one endpoint. */
export interface Credential {
  key: string
  /** Files of extra certificate authorities that the user's own terminal trusted. */
  authorities?: string[]
}

/** By endpoint. */
export type Credentials = Record<string, Credential>

const VERSION = 1

/** Where the keys are kept. */
export const credentialsPath = (home: string): string => storePath(home, 'credentials')

/** The stored keys. Throws a `Failure`, quoting nothing from the file, if it is there but cannot be used. */
export function readCredentials(home: string): Credentials {
  const path = credentialsPath(home)
  if (!existsSync(path)) return {}
  const { version, endpoints } = attempt(() => JSON.parse(readIfPresent(path)?.trim() ?? '')) ?? {}
  const holdsKeys =
    isFields(endpoints) && Object.values(endpoints).every((it) => isFields(it) && typeof it.key === 'string')
  if (version === VERSION && holdsKeys) return endpoints as Credentials
  throw new Failure(
    `${path} is unreadable, or not in the format that \`xiangxin-hook login\` writes; move it away and log in again`,
  )
}

/** Replaces the stored keys. */
export function writeCredentials(home: string, endpoints: Credentials): void {
  writeAtomically(credentialsPath(home), `${JSON.stringify({ version: VERSION, endpoints }, null, 2)}\n`)
}
