// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are JavaScript to read
import { expect, test } from 'vitest'
import { callsInScript } from '../../src/hosts/codex/code-mode.ts'
import { seeded } from '../support/random.ts'

test.each([
  ["tools.a({ cmd: 'it\\'s', n: 5, list: [true, `x\\`\ny`,], })", [{ cmd: "it's", n: 5, list: [true, 'x`\ny'] }]],
  ['const patch = "a\\n\\u00e9"\nawait tools.a(patch)', ['a\né']],
  ['await Promise.all([tools.a(), tools.a({"cmd": "ls // x"})])', [{}, { cmd: 'ls // x' }]],
  ['// tools.a("no")\n/* tools.a("no") */ text("tools.a(1)")', []],
  ['tools.a({cmd: `rm ${name}`}); tools.a({cmd: "rm " + name}); tools.a(make())', [undefined, undefined, undefined]],
  ['const cmd = "rm " + name; tools.a({cmd: cmd})', [undefined]],
])('the calls in %j', (script, inputs) => {
  expect(callsInScript(script).map(({ input }) => input)).toEqual(inputs)
})

test('any text comes back as it was written, and no script throws', () => {
  const { text } = seeded(1)
  const pieces = [...'"\'`\\\n\t(){},:/*$é😀\x1b a', '${', 'tools.a(', 'const ']
  for (let round = 0; round < 2000; round++) {
    const cmd = text(pieces, 12)
    expect(callsInScript(`tools.run({ cmd: ${JSON.stringify(cmd)} })`)).toEqual([{ tool: 'run', input: { cmd } }])
    expect(() => callsInScript(cmd)).not.toThrow()
  }
})
