import { spawn } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { onTestFinished, vi } from 'vitest'

export const REPO = resolve(import.meta.dirname, '../..')
export const BINARY =
  process.env.XIANGXIN_TEST_BINARY ?? join(REPO, 'dist', `xiangxin-hook${process.platform === 'win32' ? '.exe' : ''}`)

const RESIDENT_SHELL = process.env.XIANGXIN_TEST_SHELL
const RESIDENT_HOSTS = ['claude-code', 'codex', 'gemini', 'qwen', 'kimi', 'copilot']

export interface RunOptions {
  stdin?: string | Buffer
  cwd?: string
  env?: Record<string, string | undefined>
  /** Another copy of the binary under test. */
  binary?: string
}

export interface Ran {
  code: number | null
  stdout: string
  stderr: string
}

/** A checkpoint in the background may still be writing there. The retries of `rmSync` do not list a folder again. */
const removeScratch = (folder: string) =>
  vi.waitFor(() => rmSync(folder, { recursive: true, force: true }), { timeout: 8000 })

/**
 * A scratch home holding one git project, removed when the test ends.
 * `files` are relative to the project, or to the home when they start with `~/`.
 */
export function machine(files: Record<string, string | Buffer> = {}) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'xiangxin-')))
  const home = join(base, 'home')
  const project = join(home, 'project')
  onTestFinished(() => removeScratch(base))

  // The discard port: a test that names no server still reaches only loopback.
  const env = { HOME: home, USERPROFILE: home, PATH: process.env.PATH, XIANGXIN_BASE_URL: 'http://127.0.0.1:9' }
  const path = (name: string) => (name.startsWith('~/') ? join(home, name.slice(2)) : resolve(project, name))

  function write(name: string, content: string | Buffer): string {
    mkdirSync(dirname(path(name)), { recursive: true })
    writeFileSync(path(name), content)
    return path(name)
  }

  let isResidentBusy = false

  /** Tool calls that come one at a time go through a resident, if a shell is named for that. */
  async function run(args: string[], options: RunOptions = {}): Promise<Ran> {
    const { stdin, cwd = project, binary = BINARY } = options
    const [host = ''] = args
    const isPlainHook = args.length === 1 && RESIDENT_HOSTS.includes(host) && !(options.env && 'HOME' in options.env)
    const isEvent = typeof stdin === 'string' && stdin.length < 1e6 && /^\{.*"(PreToolUse|BeforeTool)".*\}$/.test(stdin)
    if (!RESIDENT_SHELL || !isPlainHook || !isEvent || isResidentBusy) return runOnce(args, options)
    isResidentBusy = true
    const { throughResident } = await import('./resident.ts')
    const ran = await throughResident(RESIDENT_SHELL, { binary, host, cwd, env: { ...env, ...options.env } }, stdin)
    isResidentBusy = false
    return ran
  }

  function runOnce(args: string[], options: RunOptions): Promise<Ran> {
    return new Promise((done, fail) => {
      const child = spawn(options.binary ?? BINARY, args, {
        cwd: options.cwd ?? project,
        env: { ...env, ...options.env },
      })
      const output = { stdout: '', stderr: '' }
      for (const name of ['stdout', 'stderr'] as const) {
        child[name].setEncoding('utf8').on('data', (text) => {
          output[name] += text
        })
      }
      child.on('error', fail).on('close', (code) => done({ code, ...output }))
      child.stdin.on('error', () => {}).end(options.stdin ?? '')
    })
  }

  /** Sends one event to the hook, and gives its parsed reply, if any. */
  async function hook(
    event: object,
    { host = 'claude-code', args = [] as string[], ...options }: RunOptions & { host?: string; args?: string[] } = {},
  ) {
    const stdin = JSON.stringify({ session_id: 'session-1', cwd: project, ...event })
    const { code, stdout, stderr } = await run([host, ...args], { ...options, stdin })
    if (code !== 0) throw new Error(`the hook exited with ${code}: ${stderr}`)
    return stdout ? JSON.parse(stdout) : undefined
  }

  /** Claude Code's verdict on a shell command, which is only ever data. */
  async function verdict(command: string, options?: RunOptions & { args?: string[] }): Promise<string> {
    return (await hook(shellCall(command), options))?.hookSpecificOutput?.permissionDecision ?? 'pass'
  }

  for (const [name, content] of Object.entries({ '.git/HEAD': 'ref: refs/heads/feature\n', ...files }))
    write(name, content)
  return { home, project, env, path, write, run, hook, verdict }
}

export const shellCall = (command: string, hook_event_name = 'PreToolUse') => ({
  hook_event_name,
  tool_name: 'Bash',
  tool_input: { command },
})
