import { type ExecException, type ExecFileException, exec, execFile } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { isFields } from '../base/event.ts'
import { attempt } from '../base/files.ts'
import { PROBE } from '../store/log.ts'
import { commandWords, quoted } from './command-line.ts'
import type { Machine } from './setup.ts'

const RULES = { packs: [], rules: [{ id: PROBE, event: 'PreToolUse', runs: PROBE, then: 'deny', message: PROBE }] }

/** Whether a reply has all of the expected one, where the reason may have more words around it. */
function covers(reply: unknown, expected: unknown): boolean {
  if (isFields(expected))
    return isFields(reply) && Object.keys(expected).every((key) => covers(reply[key], expected[key]))
  return String(expected).includes(PROBE) ? String(reply).includes(PROBE) : reply === expected
}

/** A command line, the test call in the form that it reads, and the refusal that it must print. */
interface Trial {
  command: string
  input: string
  expected: unknown
  /** `false` starts the program itself. */
  shell?: string | false
}

/** Runs a command line with one added rule, which denies the test call, and says what is wrong with the answer. */
export function probeCommandLine(
  { command, input, expected, shell }: Trial,
  machine: Machine,
): Promise<string | undefined> {
  const scratch = mkdtempSync(join(tmpdir(), 'xiangxin-doctor-'))
  const rules = join(scratch, 'hooks.json')
  writeFileSync(rules, JSON.stringify(RULES))
  // A line with its own `--config` reads no other rules, but the last such flag wins.
  const line = /\s'?(--config|-c\b)/.test(command) ? `${command} --config ${quoted([rules])}` : command
  const env = { ...machine.env, XIANGXIN_HOOKS_CONFIG: rules }
  return new Promise<string | undefined>((done) => {
    const judge = (error: ExecException | ExecFileException | null, stdout: string, stderr: string) => {
      if (error?.killed) return done('does not answer')
      if (error) return done(`fails (${stderr.trim().split('\n')[0] || `exit code ${error.code}`})`)
      const reply = attempt(() => JSON.parse(stdout))
      done(expected && covers(reply, expected) ? undefined : 'lets a call through that it must deny')
    }
    const options = { cwd: machine.root, env, timeout: 30_000 }
    const [program = '', ...args] = commandWords(line)
    const child = shell === false ? execFile(program, args, options, judge) : exec(line, { ...options, shell }, judge)
    child.stdin?.on('error', () => {}).end(input)
  }).finally(() => attempt(() => rmSync(scratch, { recursive: true })))
}
