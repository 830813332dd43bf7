import { messageOf } from '../base/failure.ts'
import type { Environment } from '../base/world.ts'
import { type Access, askAt, storedAccess } from './access.ts'
import { closeBreaker } from './breaker.ts'
import type { Api } from './protocol.ts'

/** How one test request went. It never holds the key. */
export interface Probe extends Partial<Pick<Access, 'endpoint' | 'keySource'>> {
  ms?: number
  lacksLogprobs?: boolean
  /** Absent if the model answered. */
  problem?: string
}

/** A chat server may have to load its model first. */
const PATIENCE_MS = { systemone: 15_000, chat: 60_000 }

interface Target {
  model: string
  api?: Api
  base_url?: string
}

/** Sends one small request, past the cache and the breaker. */
export async function probe(home: string, env: Environment, access: Access, { model, api }: Target): Promise<Probe> {
  const { endpoint, keySource } = access
  const started = Date.now()
  const questions = { greeting: { type: 'noul', instructions: 'Is this a greeting?' } } as const
  const options = { api, deadline: started + PATIENCE_MS[api ?? 'systemone'] }
  const { problem, usage } = await askAt(access, env)({ model, state: 'Hello', questions }, options)
  if (!problem) closeBreaker(home, endpoint, model)
  const ms = Date.now() - started
  return { endpoint, keySource, ms, lacksLogprobs: usage?.lacks_logprobs, problem: problem?.message }
}

/** Tests the key, endpoint and model that a hook would use under these settings. Never rejects. */
export async function checkModel(home: string, env: Environment, target: Target): Promise<Probe> {
  try {
    return await probe(home, env, storedAccess(home, env, target.base_url, target.api), target)
  } catch (error) {
    return { problem: messageOf(error) }
  }
}
