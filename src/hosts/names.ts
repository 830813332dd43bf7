import type { Fields } from '../event.ts'
import type { Environment, Host } from './host.ts'

/** Each adapter loads only when it is called for, so that none slows another. */
export const ADAPTERS: Record<string, () => Promise<{ host: Host }>> = {
  'claude-code': () => import('./claude-code.ts'),
  codex: () => import('./codex.ts'),
  hermes: () => import('./hermes.ts'),
  gemini: () => import('./gemini.ts'),
  qwen: () => import('./qwen.ts'),
  kimi: () => import('./kimi.ts'),
  copilot: () => import('./copilot.ts'),
  opencode: () => import('./opencode.ts'),
  cursor: () => import('./cursor.ts'),
}

/** The hosts that call the binary, as named on the command line. */
export const HOOK_NAMES: readonly string[] = Object.keys(ADAPTERS)

/** Other hosts run Claude Code's hooks too, with payloads and replies of their own. */
function senderOf(payload: Fields, env: Environment): string {
  if (/^[a-z]+_/.test(String(payload.hook_event_name))) return 'hermes'
  if ('cursor_version' in payload) return 'cursor'
  // The variable alone is not enough: a Claude Code started from Copilot's shell inherits it.
  if ('hookName' in payload || (env.COPILOT_CLI && 'timestamp' in payload)) return 'copilot'
  return 'turn_id' in payload && !('prompt_id' in payload) ? 'codex' : 'claude-code'
}

/** The adapter for a payload that came through the command line of host `name`, or of none. */
export async function adapterFor(name: string | undefined, payload: Fields, env: Environment): Promise<Host> {
  const load = ADAPTERS[name && name !== 'claude-code' ? name : senderOf(payload, env)]
  return (await (load?.() ?? import('./claude-code.ts'))).host
}
