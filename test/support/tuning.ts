import { readFileSync } from 'node:fs'
import { type machine, shellCall } from './machine.ts'
import { standIn } from './model.ts'
import { noul } from './rules.ts'

export type Machine = ReturnType<typeof machine>

export const LOG = '~/.xiangxin/log.jsonl'

/** A stand-in that answers each yes/no question with the last number in the state: `job 0.83` gets 0.83. */
export const echoingModel = () => standIn({ answers: ({ text }) => Number(text.match(/\d\.\d+/g)?.at(-1) ?? 0) })

/** A model rule on shell commands. */
export const risky = (fields: object = {}) => ({
  id: 'risky',
  event: 'PreToolUse',
  state: { command: '{{tool_input.command}}' },
  questions: { risk: noul('Is it risky?') },
  when: 'risk > 0.5',
  then: 'deny',
  ...fields,
})

/** A local rule on shell commands that hold a word. */
export const onWord = (word: string, fields: object = {}) => ({
  id: `no-${word}`,
  event: 'PreToolUse',
  when: `"${word}" in tool_input.command`,
  then: 'deny',
  ...fields,
})

export const loggedLines = (box: Machine, log = LOG) =>
  readFileSync(box.path(log), 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))

/** Sends commands through the hook in turn. */
export async function work(box: Machine, commands: string[], env?: Record<string, string>): Promise<void> {
  for (const command of commands) await box.hook(shellCall(command), { env })
}

export async function json(box: Machine, args: string[], env?: Record<string, string>) {
  const { stdout, stderr } = await box.run([...args, '--json'], { env })
  if (!stdout) throw new Error(stderr)
  return JSON.parse(stdout)
}
