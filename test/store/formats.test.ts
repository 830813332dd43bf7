// The files under formats/ were written by the release that introduced each version. Add to them; never edit them.
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { machine, REPO } from '../support/machine.ts'
import { json } from '../support/tuning.ts'

describe('version 1', () => {
  function upgraded() {
    const box = machine()
    cpSync(join(REPO, 'test/store/formats/v1'), box.path('~/.xiangxin'), { recursive: true })
    return box
  }

  test('a log can be listed, shown, counted and replayed', async () => {
    const box = upgraded()
    const { stdout, stderr } = await box.run(['log'])
    expect(stdout).toMatch(/shadow: context.*你好\n.*dropdb orders\n.*ask → deny +frozen/)
    expect(stderr).toBe('')
    expect((await box.run(['log', 'show', 'aai89'])).stdout).toMatch(/risk +0.46/)
    expect(await json(box, ['log', 'stats'])).toMatchObject({ events: 3, requests: { sent: 2, input_tokens: 51 } })
    expect(await json(box, ['replay'])).toMatchObject({
      same: 2,
      changes: [{ id: 'aai89wn09', from: 'pass', to: 'deny' }],
    })
  })

  test('a recording still answers', async () => {
    expect(await json(upgraded(), ['test'])).toMatchObject({ ok: true, passed: 2 })
  })

  test('labels still count', async () => {
    const { cases, requests } = await json(upgraded(), ['tune', 'risky'])
    expect(cases.filter((it: { origin: string }) => it.origin === 'label')).toMatchObject([
      { expect: 'hit', value: 0.46 },
      { expect: 'miss', value: 0 },
    ])
    expect(requests).toBe(0)
  })
})
