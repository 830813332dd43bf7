import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { attempt } from '../../src/base/files.ts'
import { FORMAT } from '../../src/hosts/claude-code/releases.ts'
import { placesOnPath } from '../../src/install/executables.ts'
import { residentLine } from '../../src/install/line-form.ts'
import { residentAddress, residentAt, runningResidents, whyNoResident } from '../../src/resident/address.ts'
import { installedBinary, lineFor, machineWithBinary } from '../support/installed.ts'
import { BINARY, REPO, shellCall } from '../support/machine.ts'
import { seeded } from '../support/random.ts'
import { isRunning, procFile, startLine, throughResident, until } from '../support/resident.ts'

const SHELLS = ['dash', 'bash', 'bash --posix', 'zsh', 'busybox sh'].filter(
  (shell) => placesOnPath(shell.split(' ')[0] as string, process.env).length > 0,
)
const RULES = '~/.xiangxin/hooks.yaml'
const DANGER = 'rm -rf ~'
const ECHOING = 'rules: [{event: PreToolUse, tools: Echo, then: deny, message: "{{tool_input.text}}"}]'

/** Its check notes its id, and waits as long as the file `hold` is there. */
const WAITING = `rules:
  - event: PreToolUse
    runs: deploy
    run: [sh, -c, 'echo $$ >> checks; while [ -e hold ]; do sleep 0.02; done; exit 1']
    then: deny
    message: The check failed.`

interface Sending {
  env?: Record<string, string>
  cwd?: string
  /** Words that the user added to the line. */
  flags?: string
}

const verdictIn = ({ stdout, code }: { stdout: string; code: number | null }): string =>
  code === 0 ? (JSON.parse(stdout || '{}').hookSpecificOutput?.permissionDecision ?? 'pass') : `exit ${code}`

const watchdogOf = (pid: number): number => Number.parseInt(procFile(pid, `task/${pid}/children`), 10)

function hostWith(shell: string, files: Record<string, string> = {}) {
  const box = machineWithBinary(files)
  const line = residentLine(lineFor(box, 'claude-code'), { host: 'claude-code' })
  const address = residentAddress(box.home, 'claude-code', String(process.pid))
  const resident = () => residentAt(address)
  const isLocked = () => existsSync(`${address}.${resident()}.lock`)
  const textOf = (event: object) => `${JSON.stringify({ session_id: 'session-1', cwd: box.project, ...event })}\n`
  const start = ({ env, cwd = box.project, flags = '' }: Sending = {}) =>
    startLine(shell, `${line} ${flags}`, { cwd, env: { ...box.env, LANG: 'C.UTF-8', ...env } })

  function send(input: string | object, how?: Sending) {
    const { child, done } = start(how)
    child.stdin.end(typeof input === 'string' ? input : textOf(input))
    return done
  }

  /** A command's verdict, and who gave it. */
  async function judge(command: string, how?: Sending): Promise<string> {
    await until(() => expect(isLocked()).toBe(false))
    const ran = await send(shellCall(command), how)
    return `${verdictIn(ran)} by ${ran.isServed ? 'resident' : 'one-shot'}`
  }

  /** Sends calls until a resident answers, and gives its id. Each on the way must get the right verdict. */
  async function settle(how?: Sending): Promise<number> {
    const verdicts: string[] = []
    await box.hook({ hook_event_name: 'UserPromptSubmit', prompt: 'Go.' })
    await until(async () => {
      verdicts.push(await judge(DANGER, how))
      expect(verdicts.at(-1)).toContain('resident')
    })
    expect(verdicts.filter((it) => !it.startsWith('deny'))).toEqual([])
    await until(() => expect(isLocked()).toBe(false))
    return resident() as number
  }

  /** Starts a call, and waits until its shell has the resident's pipes open. */
  async function begin() {
    const call = start()
    await until(() => expect(isLocked() && procFile(call.child.pid as number, 'fdinfo/5')).toBeTruthy())
    return call
  }

  const leftovers = () => attempt(() => readdirSync(dirname(address))) ?? []
  return { ...box, line, address, resident, textOf, start, send, judge, settle, begin, leftovers }
}

const onLinux = describe.skipIf(whyNoResident())

onLinux.each(SHELLS)('under %s, the resident', (shell) => {
  test('replies to any text, of any size, as the one-shot hook does', async () => {
    const host = hostWith(shell, { [RULES]: ECHOING })
    await host.settle()
    const { text } = seeded(1)
    const pieces = [...'\\%\'"$`*\n\t \x01\x7f\x81\x88à想😀', '\\n', '%s', '$(x)', '\ud83d']
    // The larger ones put a character across the end of a block that the shell reads.
    for (const padding of [0, 0, 0, 5400, 5401, 70_000]) {
      const event = {
        hook_event_name: 'PreToolUse',
        tool_name: 'Echo',
        tool_input: { padding: '想'.repeat(padding), text: `a${text(pieces, 60)}` },
      }
      const expected = await host.hook(event)
      const { stdout, isServed } = await host.send(event)
      expect([JSON.parse(stdout), isServed]).toEqual([expected, true])
    }
    expect(await host.judge('ls')).toBe('pass by resident')
  })

  test('leaves the whole event to the one-shot hook if it is killed in the middle of a call', async () => {
    const host = hostWith(shell)
    for (const size of [0, 200_000]) {
      const pid = await host.settle()
      const { child, done } = await host.begin()
      process.kill(pid, 'SIGKILL')
      child.stdin.end(host.textOf({ padding: 'x'.repeat(size), ...shellCall(DANGER) }))
      const ran = await done
      expect([verdictIn(ran), ran.isServed]).toEqual(['deny', false])
    }
  })

  test('leaves it a line with flags, a call beside another, and what is not an event', async () => {
    const host = hostWith(shell)
    const pid = await host.settle()
    expect(await host.judge('touch a', { flags: '--profile read-only' })).toBe('deny by one-shot')
    const first = await host.begin()
    expect(await host.send(shellCall(DANGER))).toMatchObject({
      isServed: false,
      stdout: expect.stringContaining('"deny"'),
    })
    first.child.stdin.end('{"hook_event_name": "PreToolUse", "tool_')
    expect((await first.done).stdout).toMatch(/"ask".*not a JSON object/)
    expect(await host.settle()).toBe(pid)
  })

  test("runs a rule's program again for a call that the one-shot hook has judged before", async () => {
    const host = hostWith(shell, { [RULES]: WAITING })
    expect(await host.judge('deploy')).toBe('deny by one-shot')
    await host.settle()
    expect(await host.judge('deploy')).toBe('deny by resident')
    expect(readFileSync(host.path('checks'), 'utf8')).toMatch(/^\d+\n\d+\n$/)
  })

  test('gives way to one with the new environment', async () => {
    const host = hostWith(shell)
    const first = await host.settle()
    const env = { XIANGXIN_HOOKS_PROFILE: 'read-only', HTTPS_PROXY: 'http://127.0.0.1:9', ODD: "a='\n想\\" }
    expect(await host.judge('touch a', { env })).toBe('deny by one-shot')
    expect(await host.judge('touch a')).toBe('pass by resident')
    expect(await host.settle({ env })).not.toBe(first)
    expect(await host.judge('touch a', { env })).toBe('deny by resident')
  })
})

onLinux('the resident', () => {
  test('sees rule files, scripts and folders as they are now', async () => {
    const host = hostWith('sh', { 'run.sh': 'ls', '~/other/a': '' })
    const pid = await host.settle()
    expect(await host.judge('sh run.sh')).toBe('pass by resident')
    host.write('run.sh', DANGER)
    expect(await host.judge('sh run.sh')).toBe('deny by resident')
    host.write('~/other/.xiangxin/hooks.yaml', 'rules: [{event: PreToolUse, runs: ls, then: deny, message: No.}]')
    const withoutFolder = { ...shellCall('ls'), cwd: undefined }
    expect(await host.send(withoutFolder, { cwd: host.path('~/other') })).toMatchObject({
      stdout: expect.stringContaining('"deny"'),
    })
    expect(await host.judge('ls')).toBe('pass by resident')
    host.write(RULES, 'packs: []')
    expect(await host.judge(DANGER)).toBe('pass by resident')
    expect(host.resident()).toBe(pid)
  })

  test('gives each of many calls at once its own verdict', async () => {
    const host = hostWith('sh')
    await host.settle()
    const commands = Array.from({ length: 12 }, (_, at) => (at % 2 ? DANGER : 'ls'))
    const verdicts = (await Promise.all(commands.map((it) => host.send(shellCall(it))))).map(verdictIn)
    expect(verdicts).toEqual(commands.map((it) => (it === DANGER ? 'deny' : 'pass')))
    expect(runningResidents(host.home)).toHaveLength(1)
  })

  test('is woken if it was stopped, and killed if it hangs in a call', async () => {
    const host = hostWith('sh')
    const pid = await host.settle()
    const watchdog = watchdogOf(pid)
    for (const each of [pid, watchdog]) process.kill(each, 'SIGSTOP')
    expect(await host.judge(DANGER)).toBe('deny by resident')
    await host.settle()
    const { child, done } = await host.begin()
    await until(() => expect(procFile(child.pid as number, 'stat')).toContain(') S '))
    process.kill(pid, 'SIGSTOP')
    child.stdin.end(host.textOf(shellCall(DANGER)))
    expect(verdictIn(await done)).toBe('deny')
    await until(() => expect([pid, watchdog].filter(isRunning)).toEqual([]))
  })

  test("stops a rule's program when the host kills the hook", async () => {
    const host = hostWith('sh', { [RULES]: WAITING, hold: '' })
    await host.settle()
    const { child } = await host.begin()
    child.stdin.end(host.textOf(shellCall('deploy')))
    const check = await until(() => {
      const pid = Number(readFileSync(host.path('checks'), 'utf8'))
      expect(isRunning(pid)).toBe(true)
      return pid
    })
    child.kill('SIGKILL')
    await until(() => expect(isRunning(check)).toBe(false))
    await host.settle()
  })

  test("does not leave the shell waiting for a rule's program that outlives it", async () => {
    const host = hostWith('sh', { [RULES]: WAITING, hold: '', checks: '' })
    const pid = await host.settle()
    const checks = () => readFileSync(host.path('checks'), 'utf8').match(/\d+/g)
    const verdict = host.judge('deploy')
    await until(() => expect(checks()).toHaveLength(1))
    process.kill(pid, 'SIGKILL')
    await until(() => expect(checks()).toHaveLength(2))
    rmSync(host.path('hold'))
    expect(await verdict).toBe('deny by one-shot')
  })

  test('ends when its watchdog is killed, or its program replaced, and refuses if that is gone', async () => {
    const host = hostWith('sh')
    const first = await host.settle()
    process.kill(watchdogOf(first), 'SIGKILL')
    await until(() => expect([isRunning(first), host.leftovers()]).toEqual([false, []]))
    await host.settle()
    copyFileSync(BINARY, host.path('~/update'))
    renameSync(host.path('~/update'), installedBinary(host))
    expect(await host.judge(DANGER)).toBe('deny by one-shot')
    await host.settle()
    const { child, done } = await host.begin()
    rmSync(installedBinary(host))
    child.stdin.end(host.textOf(shellCall('ls')))
    expect(verdictIn(await done)).toBe('exit 2')
  })

  test('leaves no process or file when its host ends', async () => {
    const box = hostWith('sh')
    box.write('~/prompt', box.textOf({ hook_event_name: 'UserPromptSubmit', prompt: 'Go.' }))
    box.write('~/call', box.textOf(shellCall('ls')))
    const script = `${lineFor(box, 'claude-code')} < ~/prompt; sh -c "$0" < ~/call; read _`
    const host = spawn('sh', ['-c', script, box.line], { cwd: box.project, env: box.env })
    onTestFinished(() => void host.kill())
    await until(() => expect(runningResidents(box.home)).toHaveLength(1))
    const [pid = 0] = runningResidents(box.home)
    const watchdog = watchdogOf(pid)
    host.kill('SIGKILL')
    await once(host, 'exit')
    await until(() => expect([[pid, watchdog].filter(isRunning), box.leftovers()]).toEqual([[], []]))
  })

  test('is shown by doctor, and ends at `resident: false`', async () => {
    const host = hostWith('sh')
    const pid = await host.settle()
    const doctor = async () => (await host.run(['doctor', 'kimi'], { env: { PATH: '' } })).stdout
    expect(await doctor()).toContain(`the resident judge is running as process ${pid}`)
    host.write(RULES, 'resident: false')
    await host.judge('ls')
    expect(await host.judge(DANGER)).toBe('deny by one-shot')
    await until(() => expect([isRunning(pid), host.leftovers()]).toEqual([false, []]))
    expect(await doctor()).toContain('the resident judge is off')
  })

  test('is not started for a parent that sent no prompt, nor in a folder that others can enter', async () => {
    const host = hostWith('sh')
    expect(await host.judge(DANGER)).toBe('deny by one-shot')
    expect(existsSync(dirname(host.address))).toBe(false)
    mkdirSync(dirname(host.address))
    chmodSync(dirname(host.address), 0o755)
    await host.hook({ hook_event_name: 'UserPromptSubmit', prompt: 'Go.' })
    expect(await host.judge(DANGER)).toBe('deny by one-shot')
    expect(host.leftovers()).toEqual([])
  })

  test('is never taken to be a file that came with a repository', async () => {
    const host = hostWith('sh')
    chmodSync(host.write(host.address, 'exit 0'), 0o755)
    expect(await host.judge(DANGER)).toBe('deny by one-shot')
  })

  test('also serves the npm package', async () => {
    const { project, env, textOf } = hostWith('sh')
    const program = {
      binary: process.execPath,
      script: join(REPO, 'dist/cli.js'),
      host: 'claude-code',
      cwd: project,
      env,
    }
    expect(verdictIn(await throughResident('sh', program, textOf(shellCall(DANGER))))).toBe('deny')
  })

  test('is not used by a managed hook', () => {
    const hooks = [{ event: 'PreToolUse', command: "'/usr/local/bin/xiangxin-hook' claude-code" }]
    expect(FORMAT.edit('', () => false, hooks)).toContain('resident')
    expect(FORMAT.ungated?.edit('', () => false, hooks)).not.toContain('resident')
  })

  test('may not be started by an agent', async () => {
    expect(await machineWithBinary().verdict('xiangxin-hook resident codex')).toBe('deny')
  })
})
