import { onTestFinished } from 'vitest'
import { type Certificate, type Script, startStandIn } from './stand-in.ts'

/** A stand-in that closes when the test ends. Pass its `env` to a run of the binary. */
export async function standIn(script: Script = {}, tls?: Certificate) {
  const server = await startStandIn(script, tls)
  onTestFinished(server.close)
  return { ...server, env: { XIANGXIN_BASE_URL: server.url } }
}
