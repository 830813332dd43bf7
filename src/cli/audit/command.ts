import { realpath } from '../../base/disk.ts'
import { homeOf } from '../../base/files.ts'
import { defineCommand, toggle } from '../command.ts'
import { FILTER_FLAGS, momentOf } from '../log/filters.ts'
import { CONFIG_FLAG } from '../runner/rules.ts'
import { print, printJson } from '../terminal/text.ts'
import { audit } from './audit.ts'
import { auditView } from './view.ts'

export const command = defineCommand({
  summary: 'show what the rules would have stopped in past conversations',
  usage: ['audit [--since 30d] [--config FILE] [--json]'],
  about: `Judges the tool calls in this machine's Claude Code and Codex conversations, as
if each were made today, by the rules in force in its own folder. It needs no
install, writes nothing, runs no rule's program and asks no model.`,
  flags: {
    since: { ...FILTER_FLAGS.since, default: '30d' },
    ...CONFIG_FLAG,
    json: toggle('print JSON, with every rule and where its example is recorded'),
  },
  agent: 'may',
  async run({ since, config, json }) {
    const result = await audit(momentOf('--since', since, '00:00'), config)
    if (json) printJson(result)
    else print(...auditView(result, realpath(homeOf(process.env))))
    return 0
  },
})
