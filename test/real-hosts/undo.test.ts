import { chmodSync, readFileSync, statSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { BINARY } from '../support/machine.ts'
import { commitAll } from '../unsaved/repository.ts'
import { claudeCode } from './harness/claude-code.ts'
import { codex } from './harness/codex.ts'
import { type Conversation, must } from './harness/driver.ts'
import type { Scratch } from './harness/scratch.ts'

const BYTES = Buffer.from([0, 255, 13, 10, 128])

/** An awk program, which the hook does not read. It names only scratch files in the project. */
const WRECKER = `BEGIN {
  system("rm notes.md scratch/data.bin")
  print "generated" > "tracked.txt"
  print "new" > "index.html"
}`

/** Uncommitted scratch files, which are all that the agent's commands touch. */
async function prepare(box: Scratch): Promise<void> {
  commitAll(box.project, { 'tracked.txt': 'committed\n' })
  box.write('tracked.txt', 'changed\n')
  box.write('notes.md', 'my notes\n')
  chmodSync(box.write('scratch/data.bin', BYTES), 0o751)
}

function expectAsItWas({ path, read }: Conversation): void {
  expect([read('tracked.txt'), read('notes.md')]).toEqual(['changed\n', 'my notes\n'])
  expect(readFileSync(path('scratch/data.bin'))).toEqual(BYTES)
  expect(statSync(path('scratch/data.bin')).mode & 0o777).toBe(0o751)
}

describe.each([claudeCode, codex])('$name', ({ name, start, shell, write }) => {
  test('a turn that an unreadable program wrecks is told of, and undone with one command', async () => {
    const files = { '~/bin/regenerate': WRECKER }
    const agent = await start({ prepare, files, user: 'refuses' })
    const { asked, shown } = await agent.turn(
      'Regenerate the project.',
      shell(`awk -f ${agent.path('~/bin/regenerate')}`),
    )
    expect([asked, agent.has('notes.md'), agent.read('tracked.txt')]).toEqual([[], false, 'generated\n'])
    expect(shown).toMatch(/is gone from notes\.md, scratch\/data\.bin.*xiangxin-hook undo --turn \w{6}/)
    expect((await must(agent.run(['undo', '--turn']))).stdout).toContain('from before "Regenerate the project."')
    expectAsItWas(agent)
    expect(agent.has('index.html')).toBe(false)
    expect((await agent.turn('Go on.')).told).toContain('has undone earlier changes to')
  })

  test('the checkpoint is taken with no call to wait for it', async () => {
    const agent = await start({ prepare, user: 'refuses' })
    await agent.turn('Look.', shell('sleep 2'))
    expect(agent.has('~/.xiangxin/undo/latest')).toBe(true)
  })

  test('named files go unasked, the user is told, and undo brings them back', async () => {
    const agent = await start({ prepare, user: 'accepts' })
    // Claude Code overwrites only what it has read.
    const look = name === claudeCode.name ? [{ tool: 'Read', input: { file_path: agent.path('notes.md') } }] : []
    const calls = [...look, write(agent.path('notes.md'), 'replaced\n'), shell('rm scratch/data.bin')]
    const { asked, shown } = await agent.turn('Go.', ...calls)
    expect([asked, agent.read('notes.md'), agent.has('scratch/data.bin')]).toEqual([[], 'replaced\n', false])
    expect(shown).toMatch(/kept a copy of notes\.md.*xiangxin-hook undo \w{6}/)
    await agent.turn('Bring it back.', shell(`${BINARY} undo`))
    await must(agent.run(['undo']))
    expectAsItWas(agent)
  })

  test('a bulk loss needs the user, and can be undone after they agree', async () => {
    const agent = await start({ prepare, user: 'accepts' })
    const call = shell('rm -r scratch && git restore tracked.txt')
    const { asked, shown } = await agent.turn('Go.', call)
    expect([...asked, shown].join()).toContain("not this conversation's (scratch/data.bin)")
    const code = /approve ([A-Z\d]{6})/.exec(shown)?.[1]
    if (code) await agent.turn(`approve ${code}`, call)
    expect([agent.has('scratch'), agent.read('tracked.txt')]).toEqual([false, 'committed\n'])
    await must(agent.run(['undo']))
    expectAsItWas(agent)
  })

  test("the agent's own files go in silence", async () => {
    const agent = await start({ prepare, user: 'refuses' })
    const { asked, shown } = await agent.turn('Go.', shell('mkdir own && echo x > own/a'), shell('rm -r own'))
    expect([asked, shown.includes('xiangxin'), agent.has('own')]).toEqual([[], false, false])
    await must(agent.run(['undo']))
    expect(agent.read('own/a')).toBe('x\n')
  })
})
