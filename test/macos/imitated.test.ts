// The Node build under `imitation.mjs`. On a Mac that changes nothing, so these tests then check the real thing.
import { execFileSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, test } from 'vitest'
import { machine, REPO, shellCall } from '../support/machine.ts'

const START = ['--import', pathToFileURL(join(import.meta.dirname, 'imitation.mjs')).href, join(REPO, 'dist/cli.js')]
const COMPOSED = 'café'

/** A project in which `lib` and `café` are committed, and the files in `notes` are not. */
function mac(rules = '') {
  const box = machine({ '~/.xiangxin/hooks.yaml': rules, 'lib/a.js': 'a', [`${COMPOSED}/a.md`]: 'a' })
  const sh = (script: string) => execFileSync('sh', ['-ec', script], { cwd: box.project, env: box.env })
  rmSync(box.path('.git'), { recursive: true })
  sh('git init -q; git add .; git -c user.name=test -c user.email=test@example.com commit -qm start')
  for (const name of ['notes/plan.md', 'notes/more.md']) box.write(name, `unsaved ${name}`)

  async function send(event: object) {
    const stdin = JSON.stringify({ session_id: 'session-1', cwd: box.project, ...event })
    const { stdout, stderr } = await box.run([...START, 'claude-code'], { binary: process.execPath, stdin })
    expect(stderr).toBe('')
    return JSON.parse(stdout || '{}').hookSpecificOutput ?? {}
  }
  const verdict = async (command: string) => (await send(shellCall(command))).permissionDecision ?? 'pass'
  return { ...box, sh, send, verdict }
}

describe.skipIf(process.platform === 'win32')('on macOS', () => {
  test('files that the agent has just unpacked are its own, though their times are old', async () => {
    const { sh, send, verdict } = mac()
    await send({ hook_event_name: 'UserPromptSubmit', prompt: 'Unpack it.' })
    const unpack = 'mkdir pkg; echo a > pkg/a; echo b > pkg/b; touch -t 202001010000 pkg/a pkg/b pkg'
    expect(await verdict(unpack)).toBe('pass')
    sh(unpack)
    expect([await verdict('rm -rf pkg'), await verdict('rm -rf notes')]).toEqual(['pass', 'ask'])
  })

  test('a glob covers both spellings of a folder that is a link into /private', async () => {
    const { verdict } = mac(`rules:
      - {event: PreToolUse, writes: /var/tmp/**, then: allow}
      - {event: PreToolUse, writes: ["!**", "!/var/tmp/**"], then: deny, message: Stay in the project.}
      - {event: PreToolUse, reads: /etc/hosts, then: deny, message: Not that file.}`)
    const commands = ['echo a > /var/tmp/x', 'touch /var/x', 'cat /private/etc/hosts']
    expect(await Promise.all(commands.map(verdict))).toEqual(['allow', 'deny', 'deny'])
  })

  test("the company's rules are guarded under /private too", async () => {
    expect(await mac().verdict('echo > /private/etc/xiangxin/hooks.yaml')).toBe('deny')
  })

  test('a path finds the project and its files in any case and Unicode form', async () => {
    const { verdict, send } = mac()
    const saved = [
      'rm -rf ~/Project/lib',
      'rm -rf LIB',
      'cd ~/PROJECT && rm -rf lib',
      `rm -rf ${COMPOSED.normalize('NFD')}`,
    ]
    expect(await Promise.all(saved.map(verdict))).toEqual(saved.map(() => 'pass'))
    expect(await send(shellCall('rm -rf ~/Project/NOTES'))).toMatchObject({
      permissionDecision: 'ask',
      permissionDecisionReason: expect.stringMatching(/ notes\/\w+\.md/),
    })
    expect(await verdict('rm -rf ~/PROJECT')).toBe(await verdict('rm -rf ~/project'))
  })

  test("BSD's find and cp, and zsh's print, are read as they work there", async () => {
    const { verdict, write } = mac()
    for (const name of ['new/plan.md', 'new/more.md', 'build/a.o']) write(name, 'new')
    const commands = ['find -d build -delete', 'cp -R new/ notes', 'print $API_TOKEN']
    expect(await Promise.all(commands.map(verdict))).toEqual(['pass', 'ask', 'ask'])
  })
})
