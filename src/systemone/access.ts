// Where a request goes, and with which key. A repository can set a hook's environment, so nothing in it may
// send the key, or what we judge, to another machine.
import { Failure } from '../base/failure.ts'
import { attempt } from '../base/files.ts'
import type { Environment } from '../base/world.ts'
import { askThrough } from './ask.ts'
import { XiangxinClient } from './client.ts'
import { type Credential, type Credentials, readCredentials } from './credentials.ts'
import { DEFAULT_ENDPOINT, endpointOf, isLoopback } from './endpoint.ts'
import { directFetch } from './fetch.ts'
import type { Api, Ask } from './protocol.ts'

export const NO_CHAT_SERVER =
  '`api: chat` needs the address of your server beside it, such as base_url: http://localhost:11434'

export interface Access extends Partial<Credential> {
  endpoint: string
  keySource?: 'login' | 'XIANGXIN_API_KEY'
}

/** The configured `base_url`; failing that `XIANGXIN_BASE_URL`, if it is on loopback; failing that the default. */
export function chooseEndpoint(env: Environment, baseUrl?: string): { endpoint: string; ignoresVariable?: boolean } {
  if (baseUrl) return { endpoint: endpointOf(baseUrl) }
  const variable = env.XIANGXIN_BASE_URL?.trim()
  const wanted = variable ? attempt(() => endpointOf(variable)) : DEFAULT_ENDPOINT
  if (wanted && (wanted === DEFAULT_ENDPOINT || isLoopback(wanted))) return { endpoint: wanted }
  return { endpoint: DEFAULT_ENDPOINT, ignoresVariable: true }
}

/** Whether `XIANGXIN_BASE_URL` names a server that the user never logged in to, while they did to the default one. */
export const loginOutranksVariable = (credentials: Credentials, env: Environment): boolean =>
  DEFAULT_ENDPOINT in credentials && !(chooseEndpoint(env).endpoint in credentials)

/** The endpoint and key for a rule's `base_url`. Throws a `Failure` if there is no way to ask. */
export function accessFor(credentials: Credentials, env: Environment, baseUrl?: string, api?: Api): Access {
  const fallback = api !== 'chat' && loginOutranksVariable(credentials, env) ? DEFAULT_ENDPOINT : undefined
  const { endpoint, ignoresVariable } = chooseEndpoint(env, baseUrl || fallback)
  if (api === 'chat' && endpoint === DEFAULT_ENDPOINT) throw new Failure(NO_CHAT_SERVER)
  const stored = credentials[endpoint]
  if (stored) return { ...stored, endpoint, keySource: 'login' }
  // XIANGXIN_API_KEY is then meant for the server that was ignored, and must not go to the default one.
  if (ignoresVariable)
    throw new Failure('XIANGXIN_BASE_URL may only name a server on loopback; set base_url in your rule file instead')
  const key = env.XIANGXIN_API_KEY?.trim()
  if (key) return { endpoint, key, keySource: 'XIANGXIN_API_KEY' }
  if (isLoopback(endpoint)) return { endpoint }
  const flag = endpoint === DEFAULT_ENDPOINT ? '' : ` --base-url ${endpoint}`
  throw new Failure(`there is no key for ${endpoint}; run \`xiangxin-hook login${flag}\``)
}

/** The same, with the keys that `login` has stored. */
export const storedAccess = (home: string, env: Environment, baseUrl?: string, api?: Api): Access =>
  accessFor(readCredentials(home), env, baseUrl, api)

/** Asks the endpoint, with no cache. */
export function askAt(access: Access, env: Environment, fetch = directFetch(access, env)): Ask {
  const { endpoint, key = '' } = access
  // Its constructor checks the key for both protocols.
  const systemOne = new XiangxinClient({ baseURL: endpoint, apiKey: key, fetch })
  return async (request, options) => {
    const chat =
      options.api === 'chat' && (await import('./chat.ts')).chatClient({ endpoint, key, fetch }, options.shown)
    return askThrough(chat || systemOne)(request, options)
  }
}
