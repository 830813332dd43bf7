import { Failure, messageOf } from '../base/failure.ts'
import { homeOf } from '../base/files.ts'
import { say, type UserLanguage } from '../base/language.ts'
import { shortPath } from '../base/paths.ts'
import type { Environment } from '../base/world.ts'
import { exempt } from '../exempt/exempt.ts'
import { stopNamed } from '../exempt/stops.ts'
import { type Approval, grantApproval } from './approval-codes.ts'
import { liveContext } from './context.ts'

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
  const stop = stopNamed(home, code)
  if (!stop) throw new Failure('it is no longer among the stops that are kept')
  return shortPath((await exempt(stop, liveContext(stop.decision.trace.place, env))).file, home)
}

/** The user's word on a stopped call. With `ofSession`, only a code of that conversation counts. */
export async function grant(
  { code, isAlways }: Approval,
  env: Environment,
  language: UserLanguage,
  ofSession?: string,
): Promise<Grant> {
  const { summary, session } = grantApproval(homeOf(env), code, language, ofSession)
  const context = `The user approved this call. Repeat it exactly as before, if you have not: ${summary}`
  const once = { notice: say(language, `approved once: ${summary}`, `已批准一次：${summary}`), context, session }
  if (!isAlways) return once
  try {
    const file = await exemptByCode(code, env)
    const english = `approved from now on, in ${file}: ${summary}`
    return { ...once, notice: say(language, english, `已批准，今后不再询问（记录在 ${file}）：${summary}`) }
  } catch (error) {
    const again = say(language, 'It will ask again, since ', '下次仍会询问，原因：') + messageOf(error)
    return { ...once, notice: `${once.notice}\n${again}`, isPartial: true }
  }
}
