import { UsageError } from '../failure.ts'
import { homeOf } from '../store/files.ts'
import { clockTime, pauseUntil } from '../store/pause.ts'
import { parseUsage } from './command.ts'

const MOST_MINUTES = 24 * 60

export const help = `Usage: xiangxin-hook pause [MINUTES]

Switches all rules off, in every conversation, for ten minutes or for MINUTES
(at most ${MOST_MINUTES}). Self-protection stays on. Each conversation is told, and the log
marks what went through. "xiangxin-hook pause 0" ends a pause.`

export async function run(args: string[]): Promise<number> {
  const [given = '10'] = parseUsage(args, {}, 1).positionals
  if (!/^\d+(\.\d+)?$/.test(given) || Number(given) > MOST_MINUTES) {
    throw new UsageError(`MINUTES must be a number from 0 to ${MOST_MINUTES}, not "${given}"`)
  }
  const until = Date.now() + Number(given) * 60_000
  pauseUntil(homeOf(process.env), until)
  const paused = `Paused for ${given} min, until ${clockTime(until)}. Self-protection stays on. To end it sooner: xiangxin-hook pause 0`
  console.log(Number(given) > 0 ? paused : 'The rules are on.')
  return 0
}
