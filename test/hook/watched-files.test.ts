import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { shellCall } from '../support/machine.ts'
import { prompt, stop, withRules } from '../support/rules.ts'

function watching(writes: string) {
  const files = { 'src/a.ts': '1', 'src/deep/b.ts': '1', 'package.json': '{}' }
  const scene = withRules([{ event: 'Stop', writes, then: 'deny', message: 'Changed: {{call.matched}}' }], {}, files)
  /** What a Stop is told after a turn with one call, which has this effect. */
  async function turn(command: string, effect: () => unknown = () => {}, event = 'PreToolUse') {
    await scene.hook(prompt('work'))
    await scene.hook(shellCall(command, event))
    effect()
    return (await scene.hook(stop()))?.reason
  }
  return { ...scene, turn }
}

test('a Stop rule sees the files that a turn made, changed and deleted, and no others', async () => {
  const { turn, write, path } = watching('src/**')
  expect(await turn('python3 -c "print(1+1)"')).toBeUndefined()
  expect(await turn('pnpm codegen', () => write('src/deep/new.ts', '1'))).toContain('src/deep/new.ts')
  expect(await turn('pnpm codegen', () => write('src/a.ts', '2'))).toContain('src/a.ts')
  expect(await turn('pnpm codegen', () => rmSync(path('src/deep/b.ts')))).toContain('Changed')
  expect(await turn('eval "$STEP"', () => write('docs/a.md', '1'))).toBeUndefined()
})

test.each(['package.json', '*.json', '**/*.json', '{src,.}/*.json', '<project>'])('%s is watched', async (glob) => {
  const { turn, write } = watching(glob)
  expect(await turn('eval "$STEP"')).toBeUndefined()
  expect(await turn('pnpm add zod', () => write('package.json', '{ }'))).toContain('package.json')
})

test("the user's own edits during a turn that only reads do not count", async () => {
  const { turn, write } = watching('src/**')
  expect(await turn('cat src/a.ts', () => write('src/a.ts', '22'))).toBeUndefined()
})

test('where the disk could not be compared, an opaque call counts as a write', async () => {
  expect(await watching('/**/*.ts').turn('eval "$STEP"')).toBeDefined()
  expect(await watching('src/**').turn('eval "$STEP"', undefined, 'PostToolUse')).toBeDefined()
})
