import { attempt } from '../../store/files.ts'
import { setup as claudeCode } from './claude-code.ts'
import { ourCommand } from './command-line.ts'
import { type Finding, note } from './finding.ts'
import { readSettings } from './settings-file.ts'
import type { Site, Wiring } from './setup.ts'
import { filesOf } from './wire.ts'

/** For a host that also runs Claude Code's hooks: a note for each of those files that calls us a second time. */
export function alsoThroughClaude(site: Site, reads: 'project' | 'all'): Finding[] {
  const wiring = claudeCode.wiring as Wiring
  return filesOf(claudeCode, wiring, site)
    .filter(({ inProject }) => inProject || reads === 'all')
    .filter(({ file }) =>
      attempt(() => wiring.format.list(readSettings(file)))?.some((hook) => ourCommand(hook.command, site)),
    )
    .map(({ file }) => note(`installed twice: it also runs our hooks in ${file}. Each event is still judged once`))
}
