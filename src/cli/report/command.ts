import { realpath } from '../../base/disk.ts'
import { homeOf } from '../../base/files.ts'
import { userLanguage } from '../../rules/load/layers.ts'
import { defineCommand, type Given, toggle } from '../command.ts'
import { FILTER_FLAGS, momentOf } from '../log/filters.ts'
import { print, printJson } from '../terminal/text.ts'
import { report } from './report.ts'
import { reportView } from './view.ts'

const FLAGS = { since: { ...FILTER_FLAGS.since, default: '1d' }, json: toggle('print JSON') }

async function run(flags: Given<typeof FLAGS>): Promise<number> {
  const home = realpath(homeOf(process.env))
  const result = report(home, momentOf('--since', flags.since, '00:00'))
  if (flags.json) printJson(result)
  else print(...reportView(result, home, await userLanguage(process.env)))
  return 0
}

export const command = defineCommand({
  summary: 'show what your agents changed, and what was stopped',
  usage: ['report [--since 1d] [--json]'],
  about: `Lists each conversation on this machine, the latest last: its host and folder,
the files that it changed and how to undo that, and each call that was stopped.
It needs no log. Conversations are kept for 14 days.`,
  flags: FLAGS,
  agent: 'may',
  run,
})
