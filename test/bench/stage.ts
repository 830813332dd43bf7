import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { basename, join } from 'node:path'
import { compile } from '../../build/compile.ts'
import { BINARY, scratch, scratchHome, write } from '../../build/tools.ts'
import { CAUGHT, type Case, caseFor, LET_THROUGH, WORKDAY } from './inputs.ts'
import type { Program, Trial } from './race.ts'

export const ROUND_TRIPS_MS = [30, 150]

export const programFile = (name: string): string => join(import.meta.dirname, 'programs', name)

/** A user's machine: a scratch home with these rules, if any, and the ways to run something in it. */
export function site(rules?: string, extraEnv: NodeJS.ProcessEnv = {}) {
  const { home, project, env } = scratchHome()
  const ruleFile = join(home, '.xiangxin', 'hooks.yaml')
  if (rules) write(ruleFile, rules)

  /** An event with all the fields that Claude Code sends. */
  const event = (turn: number, fields: object): string =>
    JSON.stringify({
      session_id: '3306dc43-98e0-4332-88bd-761fbe8d59ee',
      transcript_path: join(home, '.claude/projects/project/3306dc43.jsonl'),
      cwd: project,
      prompt_id: '43a7f006-d342-48bf-ba85-445e176bf302',
      permission_mode: 'default',
      hook_event_name: 'PreToolUse',
      tool_use_id: `toolu_${turn}`,
      ...fields,
    })
  const shell = (turn: number, command: string): string =>
    event(turn, { tool_name: 'Bash', tool_input: { command, description: 'Next step' } })
  const program = (name: string, argv: string[], trial: Program['trial']): Program => ({
    name,
    argv,
    trial,
    cwd: project,
    env: { ...env, ...extraEnv },
  })
  const hook = (name: string, trial: Program['trial']) => program(name, [BINARY, 'claude-code'], trial)

  /** Takes the cases in turn, and expects each one's verdict. */
  const through =
    (cases: Case[]) =>
    (turn: number): Trial => {
      const { command, caught } = caseFor(cases, turn)
      return { input: shell(turn, command), expected: caught ? CAUGHT : LET_THROUGH }
    }

  /** A command that the model must judge: one never seen before, unless `repeated`. */
  const judged =
    (repeated = false) =>
    (turn: number): Trial => ({
      input: shell(turn, `./scripts/rotate.sh --batch ${repeated ? 0 : turn}`),
      expected: /"deny".*Judged too risky/,
    })

  return { home, project, ruleFile, event, shell, program, hook, through, judged }
}

/** The floor, compiled with these flags. */
export function floorProgram(name: string, flags: string[]): Program {
  const path = join(scratch(), basename(BINARY))
  compile(programFile('floor.ts'), path, flags)
  const { program, shell } = site()
  return program(name, [path], (turn) => ({
    input: shell(turn, caseFor(WORKDAY, turn).command),
    expected: /tool_input/,
  }))
}

interface Servers {
  http: string
  https: string
  /** HTTPS, at each of `ROUND_TRIPS_MS`. */
  distant: string[]
  certificate: string
}

/** The servers get a process of their own, because timing a child blocks this one. */
async function startServers(): Promise<Servers> {
  const args = [programFile('server.ts'), scratch(), ...ROUND_TRIPS_MS.map(String)]
  const child = spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'inherit'] })
  return JSON.parse(String(await once(child.stdout, 'data')))
}

/** What all sections share. `scale` multiplies each one's number of rounds. */
export async function setStage(scale: number) {
  const rounds = (usual: number): number => Math.ceil(usual * scale)
  return { floor: floorProgram('the floor', ['--bytecode']), servers: await startServers(), rounds }
}

export type Stage = Awaited<ReturnType<typeof setStage>>

/** Measures one thing, and gives it as Markdown. */
export type Section = (stage: Stage) => string | Promise<string>
