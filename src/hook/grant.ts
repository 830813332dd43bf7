import { messageOf } from '../base/failure.ts'
import { homeOf } from '../base/files.ts'
import { shortPath } from '../base/paths.ts'
import type { Environment } from '../base/world.ts'
import { exempt } from '../exempt/exempt.ts'
import { recentStops, stopNamed } from '../exempt/stops.ts'
import { grantApproval } from './approval-codes.ts'

/** What the user and the agent are told of an approval. */
export interface Grant {
  notice: string
  context: string
  session?: string
  /** It was meant for always, and holds only once. */
  isPartial?: boolean
}

async function exemptByCode(code: string, env: Environment): Promise<string> {
  const home = homeOf(env)
  const stop = stopNamed(recentStops(home), code)
  if (!stop) throw new Error('it is no longer among the recent stops')
  return shortPath((await exempt(stop, env)).file, home)
}

/** The user's word on a refused call. With `ofSession`, only a code of that conversation counts. */
export async function grant(code: string, isAlways: boolean, env: Environment, ofSession?: string): Promise<Grant> {
  const { summary, session } = grantApproval(homeOf(env), code, ofSession)
  const context = `The user approved this call. Repeat it exactly as before, if you have not: ${summary}`
  const once = { notice: `approved once: ${summary}`, context, session }
  if (!isAlways) return once
  try {
    return { ...once, notice: `approved from now on, in ${await exemptByCode(code, env)}: ${summary}` }
  } catch (error) {
    return { ...once, notice: `${once.notice}\nIt will ask again, since ${messageOf(error)}`, isPartial: true }
  }
}
