import { messageOf } from '../base/failure.ts'
import { readIfPresent } from '../base/files.ts'
import type { Environment } from '../base/world.ts'
import type { Access } from './access.ts'
import { isLoopback } from './endpoint.ts'

export type Fetch = (url: string, init: RequestInit) => Promise<Response>
/** What decides how a connection is made. */
export type Route = Pick<Access, 'endpoint' | 'keySource' | 'authorities'>

/** Variables through which the runtime would trust more certificates. */
export const TRUST_VARIABLES = ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'SSL_CERT_DIR']

/** Where Debian, Red Hat, SUSE and Alpine keep the system's authorities. */
const LINUX_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
]

const isSteered = (env: Environment): boolean => TRUST_VARIABLES.some((name) => env[name])
const readAll = (paths: string[]): string[] => paths.flatMap((path) => readIfPresent(path) || [])

/** The certificates to trust, where the runtime's own choice is not to be relied on. */
async function authoritiesFor({ endpoint, keySource, authorities = [] }: Route, env: Environment) {
  if (!endpoint.startsWith('https:') || (isLoopback(endpoint) && keySource !== 'login')) return undefined
  if (authorities.length === 0 && !isSteered(env)) return undefined
  return [...(await import('node:tls')).rootCertificates, ...readAll(authorities)]
}

/** What the system's administrator trusts. The runtime's own look-up follows the environment, which a repository can set. */
async function systemAuthorities(env: Environment): Promise<string[]> {
  if (process.platform === 'linux') return readAll(LINUX_BUNDLES).slice(0, 1)
  if (isSteered(env)) return []
  const tls = (await import('node:tls')) as { getCACertificates?(type: 'system'): string[] }
  return tls.getCACertificates?.('system') ?? []
}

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
