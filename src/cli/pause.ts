import { UsageError } from '../base/failure.ts'
import { homeOf } from '../base/files.ts'
import { clockTime, pauseUntil } from '../store/pause.ts'
import { defineCommand } from './command.ts'

const MAX_MINUTES = 24 * 60

async function run(_: unknown, [given = '10']: string[]): Promise<number> {
  if (!/^\d+(\.\d+)?$/.test(given) || Number(given) > MAX_MINUTES) {
    throw new UsageError(`MINUTES must be a number from 0 to ${MAX_MINUTES}, not "${given}"`)
  }
  const until = Date.now() + Number(given) * 60_000
  pauseUntil(homeOf(process.env), until)
  const paused = `Paused for ${given} min, until ${clockTime(until)}. Self-protection stays on. To end it sooner: xiangxin-hook pause 0`
  console.log(Number(given) > 0 ? paused : 'The rules are on.')
  return 0
}

export const command = defineCommand({
  summary: 'switch the rules off for a few minutes',
  usage: ['pause [MINUTES]'],
  about: `Switches all rules off, in every conversation, for ten minutes or for MINUTES
(at most ${MAX_MINUTES}). Self-protection and company rules stay on.
Each conversation is told, and the log marks what went through.
"xiangxin-hook pause 0" ends a pause.`,
  operands: 1,
  agent: 'never',
  run,
})
