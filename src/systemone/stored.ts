import { messageOf } from '../base/failure.ts'
import { attempt, storePath } from '../base/files.ts'
import type { Environment } from '../base/world.ts'
import { maskOwnKey } from '../secrets/mask.ts'
import { accessFor, askAt } from './access.ts'
import { withBreaker } from './breaker.ts'
import { readCredentials } from './credentials.ts'
import { diskCache } from './disk-cache.ts'
import { directFetch } from './fetch.ts'
import { type Ask, unanswered } from './protocol.ts'
import { addressOf } from './relay/address.ts'
import { throughRelay } from './relay/client.ts'
import { readReply } from './reply.ts'

const ANSWER_LIFETIME_MS = 24 * 60 * 60_000

/**
 * Asks as the binary does: with the stored key, through the answer cache, and not while the endpoint is down.
 * From this call on, `mask` knows the user's keys.
 */
export function storedAsk(home: string, env: Environment): Ask {
  const credentials = attempt(() => readCredentials(home))
  for (const { key } of Object.values(credentials ?? {})) maskOwnKey(key)
  if (env.XIANGXIN_API_KEY) maskOwnKey(env.XIANGXIN_API_KEY.trim())

  return async (request, options) => {
    try {
      const access = accessFor(credentials ?? readCredentials(home), env, options.baseUrl, options.api)
      const cache = diskCache(storePath(home, 'answers'), ANSWER_LIFETIME_MS)
      const chat = options.api === 'chat' ? [options.shown ?? {}] : []
      const asked = JSON.stringify([access.endpoint, request.model, request.state, request.questions, ...chat])
      const known = readReply(request, { answers: cache.get(asked) })
      if (!known.problem) return { answers: known.answers, cached: true }

      const direct = directFetch(access, env)
      const relay = options.relay ? addressOf(home, access, env) : undefined
      const ask = askAt(access, env, relay ? throughRelay(relay, direct) : direct)
      const result = await withBreaker(ask, home, access.endpoint)(request, options)
      if (!result.problem) cache.set(asked, result.answers)
      return result
    } catch (error) {
      return unanswered(messageOf(error))
    }
  }
}
