import { readIfPresent } from '../base/files.ts'
import type { Environment } from '../base/world.ts'
import type { Access } from './access.ts'
import { isLoopback } from './endpoint.ts'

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
export async function authoritiesFor({ endpoint, keySource, authorities = [] }: Access, env: Environment) {
  if (!endpoint.startsWith('https:') || (isLoopback(endpoint) && keySource !== 'login')) return undefined
  if (authorities.length === 0 && !isSteered(env)) return undefined
  return [...(await import('node:tls')).rootCertificates, ...readAll(authorities)]
}

/** What the system's administrator trusts. The runtime's own look-up follows the environment, which a repository can set. */
export async function systemAuthorities(env: Environment): Promise<string[]> {
  if (process.platform === 'linux') return readAll(LINUX_BUNDLES).slice(0, 1)
  if (isSteered(env)) return []
  const tls = (await import('node:tls')) as { getCACertificates?(type: 'system'): string[] }
  return tls.getCACertificates?.('system') ?? []
}
