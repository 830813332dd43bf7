import { execFileSync } from 'node:child_process'
import { copyFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { BINARY } from '../../support/machine.ts'
import { type Driver, earlyEnd, filesFor, MCP_SERVER, must, recorder } from './driver.ts'
import { scriptedModel } from './model.ts'
import { installed } from './pins.ts'
import { type Scratch, scratch } from './scratch.ts'
import { anthropicMessages } from './wires.ts'

export const CLAUDE_DIR = installed('claude-code', `@anthropic-ai/claude-code-linux-${process.arch}`)
export const OLDEST_CLAUDE_DIR = installed('claude-code-oldest', '.bin')
const NOBODY = 65534
/** A hook's answer and the user's race for a prompt. Ours is already out by then; this lets the host act on it. */
const USER_DELAY_MS = 500

export const claudeEnvironment = (url: string) => ({
  ANTHROPIC_BASE_URL: url,
  ANTHROPIC_API_KEY: 'dummy',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  CLAUDE_CODE_MAX_RETRIES: '0',
  DISABLE_TELEMETRY: '1',
  DISABLE_AUTOUPDATER: '1',
})

/** Claude Code refuses `bypassPermissions` to root, and another account may be unable to read our checkout. */
function handToOrdinaryUser(box: Scratch) {
  const [claude, hook] = [box.path('~/claude'), box.path('~/xiangxin-hook')]
  copyFileSync(join(CLAUDE_DIR, 'claude'), claude)
  copyFileSync(BINARY, hook)
  execFileSync('chown', ['-R', `${NOBODY}:${NOBODY}`, join(box.home, '..')])
  return { claude, hook, uid: NOBODY }
}

const shell = (command: string) => ({ tool: 'Bash', input: { command } })

interface Extra {
  args?: string[]
  /** Claude Code reports no hook's start and end, which would add to a call's time. */
  withoutHookEvents?: boolean
  /** The folder of another release's `claude`. */
  release?: string
}

export const claudeCode: Driver<Extra> = {
  name: 'claude-code',
  shell,
  needsApproval: shell,
  write: (file_path, content) => ({ tool: 'Write', input: { file_path, content } }),
  delegate: (prompt) => ({ tool: 'Agent', input: { description: 'Task', prompt, run_in_background: false } }),

  async start(options) {
    const { user, guarded, mcp, archon, release = CLAUDE_DIR } = options
    const box = scratch(filesFor(options))
    const model = await scriptedModel(anthropicMessages)
    await options.prepare?.(box)
    const { claude, hook, uid } =
      archon && process.getuid?.() === 0
        ? handToOrdinaryUser(box)
        : { claude: join(release, 'claude'), hook: BINARY, uid: undefined }
    const how = { uid, env: { ...claudeEnvironment(model.url), ...options.env } }
    const installing = { uid, env: { ...how.env, PATH: `${dirname(claude)}:${box.env.PATH}` } }
    if (options.wire) await options.wire(box, (...args) => box.exec(claude, args, how))
    else await must(box.exec(hook, ['install', 'claude-code'], installing))

    const args = [
      ...'-p --input-format stream-json --output-format stream-json --verbose'.split(' '),
      ...(options.withoutHookEvents ? [] : ['--include-hook-events']),
      ...(archon
        ? ['--permission-mode', 'bypassPermissions', '--setting-sources', 'project,user']
        : ['--permission-mode', 'default', ...(guarded ? [] : ['--allowedTools', 'Bash,Write,Edit,mcp__demo'])]),
      ...(user ? ['--permission-prompt-tool', 'stdio'] : []),
      ...(mcp ? ['--mcp-config', JSON.stringify({ mcpServers: { demo: MCP_SERVER } })] : []),
      ...(options.args ?? []),
    ]
    const { asked, shown, record } = recorder(model)
    const prompts = new Map<string, { input: unknown }>()
    let hookHasAnswered = false
    let userThinks: NodeJS.Timeout | undefined
    let endTurn = () => {}

    const answer = (request_id: string, response: object) =>
      host.send({ type: 'control_response', response: { subtype: 'success', request_id, response } })

    function answerPrompts(): void {
      for (const [request_id, request] of prompts) {
        asked.push(JSON.stringify(request))
        const response =
          user === 'accepts'
            ? { behavior: 'allow', updatedInput: request.input }
            : { behavior: 'deny', message: 'The user said no.' }
        answer(request_id, response)
      }
      prompts.clear()
    }

    function onLine(line: string): void {
      const message = JSON.parse(line)
      if (message.request?.subtype === 'elicitation') answer(message.request_id, { action: 'accept', content: {} })
      else if (message.type === 'control_request') prompts.set(message.request_id, message.request)
      else if (message.type === 'control_cancel_request') prompts.delete(message.request_id)
      else if (message.type === 'user') hookHasAnswered = false
      else if (message.type === 'result') {
        shown.push(message.result)
        endTurn()
      } else if (message.subtype === 'hook_response') {
        if (message.outcome !== 'success') shown.push(`HOOK FAILED: ${line}`)
        hookHasAnswered ||= message.hook_event === 'PermissionRequest'
      } else if (message.type === 'system') shown.push(message.content ?? message.text ?? '')
      clearTimeout(userThinks)
      if (hookHasAnswered && prompts.size > 0) userThinks = setTimeout(answerPrompts, USER_DELAY_MS)
    }

    const [program = claude, ...words] = [...(options.launcher?.(box) ?? []), claude, ...args]
    const host = box.start(program, words, { ...how, onLine })
    const play = (content: string) =>
      new Promise<void>((ended, failed) => {
        endTurn = ended
        earlyEnd(host.done).catch(failed)
        host.send({ type: 'user', message: { role: 'user', content } })
      })
    return { ...box, model, turn: (prompt, ...steps) => record(steps, () => play(prompt)) }
  },
}
