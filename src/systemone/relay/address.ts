import { join } from 'node:path'
import { fileVersion } from '../../base/background.ts'
import { shortHash, storePath } from '../../base/files.ts'
import type { Environment } from '../../base/world.ts'
import { isLoopback } from '../endpoint.ts'
import { type Route, TRUST_VARIABLES } from '../fetch.ts'

const PROXY_VARIABLE = /^(?:https?|all|no)_proxy$/i

/** The one relay that would connect exactly as this process does. */
export interface Address {
  home: string
  folder: string
  socket: string
  route: Route
  /** All that the relay gets of the hook's environment. */
  variables: Environment
  /** Compared whole on each request, since the hash in the socket's name can be made to collide. */
  identity: string
}

/** Nothing where a relay gains little (plain HTTP on this machine) or cannot be private (anyone may take a pipe's name on Windows). */
export function addressOf(home: string, access: Route, env: Environment): Address | undefined {
  const { endpoint, keySource, authorities = [] } = access
  if (!process.versions.bun || process.platform === 'win32') return undefined
  if (endpoint.startsWith('http:') && isLoopback(endpoint)) return undefined
  const route = { endpoint, keySource, authorities }
  const names = Object.keys(env).filter((name) => PROXY_VARIABLE.test(name) || TRUST_VARIABLES.includes(name))
  const variables = Object.fromEntries(names.sort().map((name) => [name, env[name]]))
  const files = [process.execPath, ...authorities, ...TRUST_VARIABLES.map((name) => env[name])]
  // The relay runs in another folder.
  if (files.some((path) => path && !path.startsWith('/'))) return undefined
  const identity = JSON.stringify([route, variables, files.map(fileVersion)])
  const folder = storePath(home, 'relay')
  const socket = join(folder, shortHash(identity))
  return { home, folder, socket, route, variables, identity }
}
