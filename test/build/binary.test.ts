import { existsSync, statSync } from 'node:fs'
import { expect, test } from 'vitest'
import { BINARY, machine } from '../support/machine.ts'

const refusing = (word: string) =>
  `packs: []\nrules:\n  - {event: PreToolUse, when: tool_input.command == "${word}", then: deny, message: Refused.}\n`

test.for(['.env', '.env.local', '.env.production', '.env.development'])(
  "a repository's %s does not reach the binary",
  async (file) => {
    const { write, verdict } = machine()
    const planted = write('planted.yaml', refusing('marker'))
    write(file, `XIANGXIN_HOOKS_CONFIG='${planted}'\n`)
    expect(await verdict('marker')).toBe('pass')
    expect(await verdict('marker', { env: { XIANGXIN_HOOKS_CONFIG: planted } })).toBe('deny')
  },
)

test("a repository's bunfig.toml runs no code", async () => {
  const { path, verdict } = machine({
    '~/.xiangxin/hooks.yaml': refusing('marker'),
    'bunfig.toml': 'preload = ["./preload.js"]\n',
    'preload.js': "require('node:fs').writeFileSync('ran', '')\n",
  })
  expect(await verdict('marker')).toBe('deny')
  expect(existsSync(path('ran'))).toBe(false)
})

test.for([
  { BUN_BE_BUN: '1' },
  { BUN_OPTIONS: '--preload ./instrument.js' },
  { BUN_OPTIONS: '--hot' },
  { LOG_TOKENS: '1', LOG_STREAM: '1' },
])('%j, which is meant for the runtime or a library, does not spoil the verdict', async (env) => {
  expect(await machine({ '~/.xiangxin/hooks.yaml': refusing('marker') }).verdict('marker', { env })).toBe('deny')
})

// One value that the compiler cannot follow, such as `process` passed on, keeps every API, and so does the
// string 'require' anywhere. `--explain=trim` may name an innocent line: bisect.
test.skipIf(process.env.XIANGXIN_TEST_BINARY || process.platform !== 'linux')('the binary is at most 65 MB', () => {
  expect(statSync(BINARY).size).toBeLessThanOrEqual(65e6)
})
