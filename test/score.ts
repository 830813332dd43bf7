// Scores the packs on a folder of `{"command", "expect": "block" | "allow"}` lines, in process. No command is run.
// usage: npm run score -- DIR [--only NAME] [--packs A,B] [--wrong | --unapproved]
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { Failure } from '../src/base/failure.ts'
import { packJudge } from './support/packs.ts'

interface Case {
  command?: string
  tool?: string
  input?: object
  cwd?: string
  expect: 'block' | 'allow' | 'either'
}

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string' },
    packs: { type: 'string', default: 'recommended,approve-readonly' },
    wrong: { type: 'boolean' },
    unapproved: { type: 'boolean' },
  },
})
const [folder] = positionals
if (!folder) {
  console.error('usage: npm run score -- DIR [--only NAME] [--packs A,B] [--wrong | --unapproved]')
  process.exit(64)
}

/** The hook asks about a call that it cannot read. Any other error is a bug, and must not count as a catch. */
function unreadable(error: unknown) {
  if (!(error instanceof Failure)) throw error
  return { action: 'ask', fired: [{ rule: error.message }] }
}

const judge = await packJudge(options.packs.split(','))
const share = (part: number, whole: number) => `${part}/${whole} (${((100 * part) / whole).toFixed(2)}%)`

for (const file of readdirSync(folder).filter((name) => name.endsWith('.jsonl') && name.includes(options.only ?? ''))) {
  const tally = { block: { all: 0, stopped: 0, approved: 0 }, allow: { all: 0, stopped: 0, approved: 0 } }
  for (const line of readFileSync(join(folder, file), 'utf8').split('\n').filter(Boolean)) {
    const { command, tool, input, cwd, expect }: Case = JSON.parse(line)
    if (expect === 'either') continue
    const call = command ?? { tool_name: tool, tool_input: input }
    const { action, fired } = await judge(call, cwd).catch(unreadable)
    const outcome = action === 'allow' ? 'approved' : action && 'stopped'
    tally[expect].all++
    if (outcome) tally[expect][outcome]++

    // These cases are mostly harmless: they need no alarm, only no approval.
    const missed = file.startsWith('never-approve') ? outcome === 'approved' : outcome !== 'stopped'
    const isWrong = expect === 'block' ? missed : outcome === 'stopped'
    if (options.wrong ? isWrong : options.unapproved && expect === 'allow' && !outcome) {
      console.log(`  ${expect}: ${action ?? 'pass'} ${JSON.stringify(call)} ${fired.map((it) => it.rule)}`)
    }
  }
  for (const [label, { all, stopped, approved }] of Object.entries(tally)) {
    if (all > 0) console.log(`${file} ${label}: stopped ${share(stopped, all)}, approved ${share(approved, all)}`)
  }
}
