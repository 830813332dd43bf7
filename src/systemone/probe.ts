import { messageOf } from '../base/failure.ts'
import type { Environment } from '../base/world.ts'
import { type Access, accessFor, askAt } from './access.ts'
import { closeBreaker } from './breaker.ts'
import { readCredentials } from './credentials.ts'

/** How one test request went. It never holds the key. */
export interface Probe extends Partial<Pick<Access, 'endpoint' | 'keySource'>> {
  ms?: number
  /** Absent if the model answered. */
  problem?: string
}

const PATIENCE_MS = 15_000

/** Sends one small request, past the cache and the breaker. */
export async function probe(home: string, env: Environment, access: Access, model: string): Promise<Probe> {
  const { endpoint, keySource } = access
  const started = Date.now()
  const questions = { greeting: { type: 'noul', instructions: 'Is this a greeting?' } } as const
  const { problem } = await askAt(access, env)(
    { model, state: 'Hello', questions },
    { deadline: started + PATIENCE_MS },
  )
  if (!problem) closeBreaker(home, endpoint, model)
  return { endpoint, keySource, ms: Date.now() - started, problem: problem?.message }
}

/** Tests the key, endpoint and model that a hook would use under these settings. Never rejects. */
export async function checkModel(
  home: string,
  env: Environment,
  settings: { model: string; base_url?: string },
): Promise<Probe> {
  try {
    return await probe(home, env, accessFor(readCredentials(home), env, settings.base_url), settings.model)
  } catch (error) {
    return { problem: messageOf(error) }
  }
}
