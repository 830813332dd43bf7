// pi extension for xiangxin-hook: it hands each event to the program, and carries out the reply.
// `xiangxin-hook install pi` writes this file with the program's absolute path, and `uninstall` removes it.
import { exec } from 'node:child_process'
import { accessSync, constants, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'

const COMMAND = 'xiangxin-hook pi'
const TIMEOUT_MS = 600_000
const NAME = 'xiangxin-hook'
const SEEN = Symbol.for(NAME)

type Fields = Record<string, unknown>
type Part = { type: string; text?: string }
type Call = { toolName: string; toolCallId: string; input: Fields }
type Prompt = { text: string; source: string; streamingBehavior?: string }
type Message = { role: string; content: Part[] }
type TurnEnd = { outcome: string; entries: Fields[]; context: { llmMessages: Message[] } }

interface Reply {
  action?: 'ask' | 'deny' | 'replace'
  reason?: string
  context?: string
  notice?: string
  input?: Fields
}

interface Context {
  cwd: string
  hasUI: boolean
  ui: { notify(text: string, level: string): void; confirm(title: string, text: string): Promise<boolean> }
  sessionManager: { getSessionId(): string }
}

interface Pi {
  on<Event>(name: string, handler: (event: Event, ctx: Context) => unknown): void
  sendMessage(message: Fields, options: Fields): void
}

const textOf = (parts: Part[] = []) => parts.flatMap((part) => part.text ?? []).join('\n')
const textPart = (text = ''): Part => ({ type: 'text', text })
const hidden = (content = '') => ({ customType: NAME, content, display: false })
const fieldsOf = (call: Call) => ({ tool_name: call.toolName, tool_input: call.input, tool_use_id: call.toolCallId })
const tell = (ctx: Context, text: string) => (ctx.hasUI ? ctx.ui.notify(text, 'warning') : console.error(text))

/** Installed for both the user and the project, only the first copy judges an event. */
const isFirst = (subject: object) => !(SEEN in subject) && Reflect.defineProperty(subject, SEEN, {})

/** Before each call, the program leaves this marker if no rule needs a result. */
function maySkipResults(): boolean {
  const marker = join(homedir(), '.xiangxin', 'skip', `pi-${process.pid}`)
  try {
    accessSync(marker, constants.W_OK)
    return statSync(marker).size > 0
  } catch {
    return false
  }
}

function run(payload: Fields, cwd: string): Promise<string> {
  const env = { ...process.env, XIANGXIN_HOST_PID: String(process.pid) }
  return new Promise((done, fail) => {
    exec(COMMAND, { cwd, env, timeout: TIMEOUT_MS, maxBuffer: 1 << 27 }, (error, stdout) =>
      error ? fail(error) : done(stdout),
    )
      .stdin?.on('error', () => {})
      .end(JSON.stringify(payload))
  })
}

async function judge(hook_event_name: string, ctx: Context, fields: Fields): Promise<Reply> {
  const { cwd, hasUI, sessionManager } = ctx
  try {
    const payload = { hook_event_name, cwd, session_id: sessionManager.getSessionId(), unattended: !hasUI, ...fields }
    const reply: Reply = JSON.parse((await run(payload, cwd)) || '{}')
    if (reply.notice) tell(ctx, reply.notice)
    return reply
  } catch (error) {
    const reason = `xiangxin-hook could not run (${error}). The user must run \`xiangxin-hook doctor\`.`
    tell(ctx, reason)
    return hook_event_name === 'PreToolUse' ? { action: 'deny', reason } : {}
  }
}

export default function xiangxinHook(pi: Pi): void {
  pi.on('tool_call', async (call: Call, ctx) => {
    if (!isFirst(call)) return undefined
    const { action, reason = '', input } = await judge('PreToolUse', ctx, fieldsOf(call))
    const isApproved =
      action === 'ask' && ctx.hasUI && (await ctx.ui.confirm(`Run this ${call.toolName} call?`, reason))
    if (action && !isApproved) return { block: true, reason }
    Object.assign(call.input, input)
    return undefined
  })

  pi.on('tool_result', async (call: Call & { content: Part[]; isError: boolean }, ctx) => {
    if (!isFirst(call) || maySkipResults()) return undefined
    const name = call.isError ? 'PostToolUseFailure' : 'PostToolUse'
    const reply = await judge(name, ctx, { ...fieldsOf(call), tool_response: textOf(call.content) })
    if (!reply.action && !reply.context) return undefined
    const content = reply.action ? [textPart(reply.reason)] : call.content
    return { content: reply.context ? [...content, textPart(reply.context)] : content }
  })

  pi.on('input', async ({ text, source, streamingBehavior }: Prompt, ctx) => {
    if (!isFirst(ctx)) return undefined
    const origin = source === 'extension' ? { prompt_origin: 'machine' } : {}
    const { action, reason = '', context } = await judge('UserPromptSubmit', ctx, { prompt: text, ...origin })
    if (action) tell(ctx, reason)
    else if (context) pi.sendMessage(hidden(context), { deliverAs: streamingBehavior ?? 'nextTurn' })
    return action && { action: 'handled' }
  })

  pi.on('agent_before_settle', async ({ outcome, entries, context }: TurnEnd, ctx) => {
    // A turn that failed, or that the user stopped, is not sent back.
    if (!isFirst(ctx) || outcome !== 'completed') return undefined
    const last = context.llmMessages.findLast(({ role }) => role === 'assistant')
    const { action, reason } = await judge('Stop', ctx, { last_assistant_message: textOf(last?.content) })
    return action && { entries: [...entries, { type: 'custom_message', ...hidden(reason) }], continue: true }
  })
}
