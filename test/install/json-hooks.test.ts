import { parse } from 'jsonc-parser'
import { expect, test } from 'vitest'
import { jsonHooks } from '../../src/install/json-hooks.ts'
import { parseJson } from '../../src/install/json-text.ts'
import { seeded } from '../support/random.ts'

test.each([false, true])('edits of any layout keep every value and comment (flat: %s)', (flat) => {
  const format = jsonHooks({ flat, handler: ({ command }) => ({ command }) })
  const random = seeded(5)
  for (let round = 0; round < 400; round++) {
    let comments = 0
    const gap = () =>
      random.pick([
        () => '',
        () => ' ',
        () => '\n  ',
        () => ` // kept${comments++}, "\n`,
        () => `/* kept${comments++} */`,
      ])()
    const joined = (items: string[]) =>
      `${items.map((item) => gap() + item + gap()).join(',')}${items.length > 0 ? random.pick(['', ',']) : ''}${gap()}`
    const entry = (command: string) => (flat ? `{"command":"${command}"}` : `{"hooks":[{"command":"${command}"}]}`)
    const commands = ['theirs', ...Array.from({ length: random.below(4) }, () => random.pick(['old', 'http://x']))]
    if (random.below(2)) commands.reverse()
    const original = `{${joined(['"a":"//"', `"hooks":{${joined([`"A":[${joined(commands.map(entry))}]`])}}`])}}`

    const add = ['A', 'B'].map((event) => ({ event, command: 'new' }))
    const installed = format.edit(original, ({ command }) => command === 'old', add)
    expect(format.list(installed).filter(({ command }) => command === 'new')).toEqual(add)
    const removed = format.edit(installed, ({ command }) => command === 'new', [])
    expect(parseJson(removed).type).toBe('object')
    const theirs = commands.filter((command) => command !== 'old').map((command) => JSON.parse(entry(command)))
    expect(parse(removed)).toEqual({ a: '//', hooks: { A: theirs } })
    expect(removed.match(/kept\d+/g)).toEqual(original.match(/kept\d+/g))
  }
})
