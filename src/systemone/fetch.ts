import { messageOf } from '../base/failure.ts'
import type { Environment } from '../base/world.ts'
import type { Access } from './access.ts'
import { authoritiesFor, systemAuthorities } from './authorities.ts'
import { isLoopback } from './endpoint.ts'

export type Fetch = (url: string, init: RequestInit) => Promise<Response>
/** What decides how a connection is made. */
export type Route = Pick<Access, 'endpoint' | 'keySource' | 'authorities'>

const isAboutCertificate = (error: unknown): boolean => /certificate/i.test(messageOf(error))

/** Connects from this process. A proxy only ever carries verified TLS, which it cannot read. */
export function directFetch(access: Route, env: Environment): Fetch {
  const { endpoint } = access
  const mayUseProxy = endpoint.startsWith('https:') && !isLoopback(endpoint)
  function fetchTrusting(ca: string[] | undefined, url: string, init: RequestInit): Promise<Response> {
    // Bun's fetch takes these, and otherwise follows the environment. Node's ignores them, and uses no proxy.
    const tls = { rejectUnauthorized: true, ca }
    const guarded = { ...init, tls, verbose: false, proxy: mayUseProxy ? undefined : false }
    return fetch(url, guarded)
  }
  // Kept from one request to the next, so that a relay fails no handshake twice.
  let trusted: string[] | undefined
  return async (url, init) => {
    trusted ??= await authoritiesFor(access, env)
    const ca = trusted
    return fetchTrusting(ca, url, init)
      .catch(async (error) => {
        // The system's store is slow to load, so it comes second. A failed handshake has sent nothing.
        const system = isAboutCertificate(error) ? await systemAuthorities(env) : []
        if (system.length === 0) throw error
        const wider = [...new Set([...(ca ?? []), ...system])]
        const response = await fetchTrusting(wider, url, init)
        trusted = wider
        return response
      })
      .catch((error) => {
        if (!isAboutCertificate(error)) throw error
        throw new Error(`${messageOf(error)}; to trust a private authority, log in with NODE_EXTRA_CA_CERTS set`)
      })
  }
}
