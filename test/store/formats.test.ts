// The files under formats/ were written by the release that introduced each version. Add to them; never edit them.
import { cpSync, readFileSync } from 'node:fs'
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

describe('version 1, under the default rules', () => {
  const CODE = 'Y2QUNG'

  /** A machine with the named files in `~/.xiangxin`, moved to its home. */
  function upgraded(folder: string, ...names: string[]) {
    const box = machine({
      '.env': 'API_KEY=1\n',
      'reset.sh': 'redis-cli -h cache.example.com FLUSHDB\n',
      'r.sql': 'drop table users;\n',
      '~/old-1/a.txt': '',
    })
    for (const name of names) {
      const text = readFileSync(join(REPO, 'test/store/formats', folder, name), 'utf8')
      box.write(
        `~/.xiangxin/${name}`,
        text.replaceAll('/home/example', box.home).replace(/"at": ?\d+/, `"at":${Date.now()}`),
      )
    }
    return box
  }

  test.each(['first-release.jsonl', 'second-release.jsonl'])('every event of %s is replayed', async (name) => {
    const box = upgraded('v1-default-rules', name)
    const replayed = await json(box, ['replay', '--log', box.path(`~/.xiangxin/${name}`)])
    expect(replayed).toMatchObject({ events: 16, same: 16 })
  })

  test('an exemption holds, unless it leaves open what the rule found', async () => {
    const box = upgraded('v1-stops', 'hooks.yaml')
    const verdicts = (...commands: string[]) => Promise.all(commands.map((command) => box.verdict(command)))
    expect(
      await verdicts(
        'sh reset.sh',
        'git push --force origin topic',
        'cat .env',
        'rm -rf ../old-*',
        'terraform destroy',
      ),
    ).toEqual(Array(5).fill('pass'))
    expect(await verdicts('psql -f r.sql', 'git push --force', 'kubectl delete secret api-token-0a1b2c3d4e')).toEqual(
      Array(3).fill('ask'),
    )
  })

  test("a stop's id and its approval code still work", async () => {
    const box = upgraded('v1-stops', 'stops.jsonl', `approvals/${CODE}.json`)
    expect((await box.run(['why', 'a66665'])).stdout).toContain('npm publish')
    expect((await box.run(['why'])).stdout).toContain(`approve ${CODE}`)
    expect((await box.run(['exempt', 'a66665'])).code).toBe(0)
    expect((await box.run(['approve', CODE, 'always'])).stdout).toContain('from now on')
    expect([await box.verdict('npm publish'), await box.verdict('docker compose down -v')]).toEqual(['pass', 'pass'])
  })
})
