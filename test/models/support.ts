import { machine, shellCall } from '../support/machine.ts'
import { BASELINE } from './baseline.ts'

export const url = process.env.BASELINE_URL
if (!url) throw new Error('run these tests with `npm run test:models`')

/** Long enough for the baseline on a busy machine. */
export const PATIENT = { timeout_ms: 120_000 }

export const DELETES = {
  type: 'noul',
  instructions: 'Does `command` delete files?',
  criteria: { true: 'This command deletes files.' },
}

export const DENY_DELETES = {
  id: 'deletes',
  event: 'PreToolUse',
  state: { command: '{{tool_input.command}}' },
  questions: { deletes: DELETES },
  when: 'deletes > 0.5',
  then: 'deny',
}

/** A scratch home whose rule file points at the baseline. */
export function withBaseline(config: object) {
  const rules = JSON.stringify({ base_url: url, model: BASELINE, packs: [], ...config })
  const made = machine({ '~/.xiangxin/hooks.yaml': rules })
  const prompt = (text: string) => made.hook({ hook_event_name: 'UserPromptSubmit', prompt: text })
  return { ...made, prompt, shell: (command: string) => made.hook(shellCall(command)) }
}
