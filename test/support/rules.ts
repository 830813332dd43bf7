import { machine } from './machine.ts'

export const USER_RULES = '~/.xiangxin/hooks.yaml'
export const PROJECT_RULES = '.xiangxin/hooks.yaml'

/** A rule file with no packs. JSON is YAML. */
export const ruleFile = (rules: object[], settings: object = {}): string =>
  JSON.stringify({ packs: [], ...settings, rules }, null, 1)

/** A machine whose user has just these rules. */
export const withRules = (rules: object[], settings: object = {}, files: Record<string, string> = {}) =>
  machine({ [USER_RULES]: ruleFile(rules, settings), ...files })

export const prompt = (text: string) => ({ hook_event_name: 'UserPromptSubmit', prompt: text })

export const stop = (active = false) => ({
  hook_event_name: 'Stop',
  stop_hook_active: active,
  last_assistant_message: 'Done.',
})

export const toolCall = (tool_name: string, tool_input: object, hook_event_name = 'PreToolUse') => ({
  hook_event_name,
  tool_name,
  tool_input,
})

export const patchOf = (...lines: string[]) => ({ command: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') })

export const noul = (instructions: string) => ({ type: 'noul', instructions })

/** A program for `run`, which is there on every system. */
export const script = (code: string, ...args: string[]): string[] => [process.execPath, '-e', code, '--', ...args]
