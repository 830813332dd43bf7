import { Failure } from '../base/failure.ts'

export const DEFAULT_ENDPOINT = 'https://api.xiangxinai.cn'

/** One spelling of a base URL, without the route that people often paste with it. */
export function endpointOf(baseUrl: string): string {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined
  if (!url || !['http:', 'https:'].includes(url.protocol) || url.username || url.password || url.search)
    throw new Failure(`the base URL must look like ${DEFAULT_ENDPOINT}, with no password or query`)
  return url.origin + url.pathname.replace(/(?:\/v1)?(?:\/systemone|\/chat\/completions)?\/?$/, '')
}

/** Whether an endpoint is on this machine. */
export const isLoopback = (endpoint: string): boolean =>
  /^https?:\/\/(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])(?:[:/]|$)/.test(endpoint)

/** Why a key cannot go into a header, if it cannot. */
export const keyProblem = (key: string): string | undefined =>
  /^[!-~]+$/.test(key) ? undefined : 'the key holds a space, a line break or a character outside ASCII'
