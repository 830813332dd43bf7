import { dirname, join, relative, resolve, sep } from 'node:path'
import { parse } from 'jsonc-parser'
import { type Finding, fail, note, todo } from '../../install/finding.ts'
import { jsonHooks } from '../../install/json-hooks.ts'
import { inForm } from '../../install/line-form.ts'
import { settingsIn, settingsOfEach } from '../../install/settings-file.ts'
import { claudeStyleProbe, type Machine, type Setup, TIMEOUT_SECONDS, type Wired } from '../../install/setup.ts'
import { GEMINI_EVENTS, host } from './adapter.ts'

interface Settings {
  hooksConfig: { enabled?: boolean; disabled?: unknown }
  security: { folderTrust?: { enabled?: boolean } }
}

const PROJECT_FILE = '.gemini/settings.json'

const folder = ({ env, home }: Machine) => resolve(env.GEMINI_CLI_HOME || home, '.gemini')

/** Whether the user has told Gemini to distrust the project. The longest path that covers it decides. */
function isDistrusted(machine: Machine): boolean {
  const file = machine.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(folder(machine), 'trustedFolders.json')
  const covers = ([path, trust]: [string, unknown]) =>
    relative(trust === 'TRUST_PARENT' ? dirname(path) : path, machine.root).split(sep)[0] !== '..'
  const choices = Object.entries(settingsIn<Record<string, string>>(file, parse)).filter(covers)
  return choices.sort(([a], [b]) => b.length - a.length)[0]?.[1] === 'DO_NOT_TRUST'
}

const handler = ({ command }: Wired) => ({
  type: 'command',
  name: 'xiangxin-hook',
  command,
  timeout: TIMEOUT_SECONDS * 1000,
})

/** Gemini CLI's settings. */
export const setup: Setup = {
  name: host.name,
  executable: 'gemini',
  testedWith: host.testedWith,
  folder,
  wiring: {
    userFile: 'settings.json',
    projectFiles: [PROJECT_FILE],
    shared: { file: PROJECT_FILE, tellsOn: ['BeforeAgent', 'BeforeTool'] },
    events: Object.keys(GEMINI_EVENTS),
    powershell: true,
    rejectsBom: true,
    format: inForm({ host: host.name, gated: ['AfterTool'], failsClosedOn: 'BeforeTool' }, jsonHooks({ handler })),
    probe: claudeStyleProbe('BeforeTool', 'run_shell_command'),
  },

  findings(machine, installed) {
    if (installed.length === 0) return []
    const files = [join(machine.root, PROJECT_FILE), join(folder(machine), 'settings.json')]
    const layers = settingsOfEach<Settings>(files, parse)
    const findings: Finding[] = []
    const switched = layers.find(({ hooksConfig }) => hooksConfig?.enabled !== undefined)
    if (switched?.hooksConfig?.enabled === false)
      findings.push(fail(`${switched.file} switches all hooks off`, 'Remove "hooksConfig.enabled" from it.'))
    for (const { file, hooksConfig } of layers)
      if (String(hooksConfig?.disabled).includes('xiangxin-hook'))
        findings.push(fail(`${file} switches our hooks off`, 'Take xiangxin-hook out of its "hooksConfig.disabled".'))
    const checksTrust =
      layers[1]?.security?.folderTrust?.enabled !== false && machine.env.GEMINI_CLI_TRUST_WORKSPACE !== 'true'
    if (checksTrust && isDistrusted(machine)) {
      const text = `Gemini runs no hooks, not even yours, in ${machine.root}, which you told it not to trust`
      findings.push(todo(text, 'Trust the folder with `/permissions` in Gemini, or do not use Gemini there.'))
    }
    return [...findings, note('Gemini runs no tool hooks when an editor drives it with --acp')]
  },
}
