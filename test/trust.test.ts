import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { nameFor } from '../src/store/files.ts'
import { machine, REPO } from './support/machine.ts'
import { PROJECT_RULES } from './support/rules.ts'

type Machine = ReturnType<typeof machine>

const awaiting = async ({ run }: Machine): Promise<string[]> =>
  JSON.parse((await run(['check', '--json'])).stdout).awaiting_trust.map(({ part }: { part: string }) => part)

describe('what version 1 trusted', () => {
  const fixture = (name: string) => readFileSync(join(REPO, 'test/formats/v1-trust', name), 'utf8')
  const rules = fixture('hooks.yaml')
  const stored = JSON.parse(fixture('trust.json'))

  /** The released trust file, moved to where this project lies. */
  function upgraded() {
    const box = machine({ [PROJECT_RULES]: rules })
    const file = box.path(PROJECT_RULES)
    box.write(`~/.xiangxin/trust/${nameFor(file)}.json`, JSON.stringify({ ...stored, file }))
    return box
  }

  test('is looked for under the same name', () => {
    expect(nameFor(stored.file)).toBe('10ff9fb257fdaa47')
  })

  test('is still trusted', async () => {
    const box = upgraded()
    expect(await awaiting(box)).toEqual([])
    expect([await box.verdict('one'), await box.verdict('deploy')]).toEqual(['allow', 'deny'])
  })

  test('gets the same pins today', async () => {
    const { run, path } = machine({ [PROJECT_RULES]: rules })
    await run(['trust', '--yes'])
    const [name] = readdirSync(path('~/.xiangxin/trust'))
    const { pins } = JSON.parse(readFileSync(path(`~/.xiangxin/trust/${name}`), 'utf8'))
    expect(pins.toSorted()).toEqual(stored.pins.toSorted())
  })
})
