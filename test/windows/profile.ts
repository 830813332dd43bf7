import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { dirname, join, win32 } from 'node:path'
import type { Ran } from '../support/machine.ts'
import { inWineRoot, onLinux, PROGRAMS, USER } from './wine.ts'

export const HOME = `C:\\users\\${USER}`
export const PROJECT = `${HOME}\\proj`
export const DOWNLOADED = `${HOME}\\Downloads\\xiangxin-hook.exe`
export const INSTALLED = `${HOME}\\.local\\bin\\xiangxin-hook.exe`

interface Options {
  stdin?: string
  cwd?: string
  env?: Record<string, string>
}

export const powershell = (command: string) => ({ tool_name: 'PowerShell', tool_input: { command } })
export const gitBash = (command: string) => ({ tool_name: 'Bash', tool_input: { command } })

/** Empties the Windows user's profile, and puts a git project there. `files` are committed, unless they start with `~/`. */
export function profile(files: Record<string, string> = {}) {
  const path = (name: string) => onLinux(name.startsWith('~/') ? HOME + name.slice(1) : win32.resolve(PROJECT, name))
  for (const name of fs.readdirSync(onLinux(HOME)))
    if (name !== 'AppData') fs.rmSync(path(`~/${name}`), { recursive: true })

  function write(name: string, content: string): string {
    fs.mkdirSync(dirname(path(name)), { recursive: true })
    fs.writeFileSync(path(name), content)
    return path(name)
  }

  /** Starts a Windows program. Its output goes to files, which Wine's own background programs cannot hold open for us. */
  function start(program: string, args: string[], { cwd = PROJECT, env }: Options = {}) {
    const folder = fs.mkdtempSync(join(PROGRAMS, 'output-'))
    const outputs = ['stdout', 'stderr'].map((name) => join(folder, name))
    const command = inWineRoot(['wine64', program, ...args], cwd, { WINEPATH: 'C:\\git', ...env })
    const child = spawn('chroot', command, { stdio: ['pipe', ...outputs.map((file) => fs.openSync(file, 'w'))] })
    const done = once(child, 'exit').then(([code]): Ran => {
      const [stdout = '', stderr = ''] = outputs.map((file) => fs.readFileSync(file, 'utf8'))
      return { code, stdout, stderr }
    })
    return {
      done,
      stdout: () => fs.readFileSync(join(folder, 'stdout'), 'utf8'),
      end: (stdin?: string) => void child.stdin?.end(stdin),
    }
  }

  function exec(program: string, args: string[], options: Options = {}): Promise<Ran> {
    const { done, end } = start(program, args, options)
    end(options.stdin)
    return done
  }

  /** Sends Claude Code's event to the hook. A command in it is only ever data. */
  async function hook(event: object, options: Options = {}) {
    const stdin = JSON.stringify({ hook_event_name: 'PreToolUse', session_id: 'session-1', cwd: PROJECT, ...event })
    const { code, stdout, stderr } = await exec(DOWNLOADED, ['claude-code'], { ...options, stdin })
    if (code !== 0 || stderr) throw new Error(`the hook exited with ${code}: ${stderr}`)
    const { hookSpecificOutput: said = {}, systemMessage: notice } = JSON.parse(stdout || '{}')
    return { verdict: said.permissionDecision ?? 'pass', reason: said.permissionDecisionReason, notice }
  }

  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: path('.') })
  for (const [name, content] of Object.entries({ 'lib/a.js': 'a\n', ...files })) write(name, content)
  git('init', '-qb', 'feature')
  git('add', '.')
  git('commit', '-qm', 'start')
  fs.mkdirSync(dirname(onLinux(DOWNLOADED)), { recursive: true })
  fs.linkSync(join(PROGRAMS, 'xiangxin-hook.exe'), onLinux(DOWNLOADED))

  return {
    path,
    write,
    start,
    exec,
    hook,
    git,
    run: (...args: string[]) => exec(DOWNLOADED, args),
    verdict: async (event: object) => (await hook(event)).verdict,
    has: (name: string) => fs.existsSync(path(name)),
    read: (name: string) => fs.readFileSync(path(name), 'utf8'),
  }
}
