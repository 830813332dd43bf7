import { attempt } from '../../base/files.ts'
import { ourCommand } from '../../install/command-line.ts'
import { type Finding, note } from '../../install/finding.ts'
import { readSettings } from '../../install/settings-file.ts'
import type { Machine, Wiring } from '../../install/setup.ts'
import { filesOf } from '../../install/wire.ts'
import { setup as claudeCode } from './setup.ts'

/** For a host that also runs Claude Code's hooks: a note for each of those files that calls us a second time. */
export function alsoThroughClaude(machine: Machine, reads: 'project' | 'all'): Finding[] {
  const wiring = claudeCode.wiring as Wiring
  return filesOf(claudeCode, wiring, machine)
    .filter(({ inProject }) => inProject || reads === 'all')
    .filter(({ file }) =>
      attempt(() => wiring.format.list(readSettings(file)))?.some((hook) => ourCommand(hook.command, machine)),
    )
    .map(({ file }) => note(`installed twice: it also runs our hooks in ${file}. Each event is still judged once`))
}
