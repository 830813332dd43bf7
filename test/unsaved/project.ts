import { mkdirSync, rmSync, utimesSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { machine, shellCall } from '../support/machine.ts'
import { commitAll, type Files, git } from './repository.ts'

export const WORK = 'unsaved work\n'

export interface Setting {
  /** The first commit. `false` for a project with no git. */
  committed?: Files | false
  /** Unsaved files from before the conversation. */
  older?: Files
  /** Git commands that run after those files are written. */
  git?: string[]
  /** Files that the conversation has made. */
  own?: Files
  /** No conversation has begun. */
  isIdle?: boolean
}

/** A project with a conversation under way. Its calls are only data: a test makes any change to the files itself. */
export async function project({ committed = {}, older = {}, git: commands = [], own = {}, isIdle }: Setting = {}) {
  const box = machine()
  rmSync(box.path('.git'), { recursive: true })
  mkdirSync(box.project, { recursive: true })
  if (committed) commitAll(box.project, { 'src/a.js': '1\n', 'src/b.js': '2\n', ...committed })
  for (const [name, text] of Object.entries(older)) utimesSync(box.write(name, text), 1e9, 1e9)
  for (const command of commands) git(box.project, ...command.split(' '))
  if (!isIdle) await box.hook(shellCall('unknown-tool'))
  // File times come from a coarser clock.
  if (!isIdle) await setTimeout(10)
  for (const [name, text] of Object.entries(own)) box.write(name, text)

  async function judge(call: string | object, env?: Record<string, string>) {
    const event = typeof call === 'string' ? shellCall(call) : { hook_event_name: 'PreToolUse', ...call }
    const reply = await box.hook(event, { env })
    const { permissionDecision: verdict = 'pass', permissionDecisionReason: reason = '' } =
      reply?.hookSpecificOutput ?? {}
    const notice: string = reply?.systemMessage ?? ''
    const passed = notice ? 'notice' : 'silent'
    return { verdict, reason, notice, said: verdict === 'pass' ? passed : verdict }
  }
  const undo = (...args: string[]) => box.run(['undo', ...args])
  return { ...box, judge, undo, git: (command: string) => git(box.project, ...command.split(' ')) }
}
