import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { withDisabled } from '../../src/exempt/disable-list.ts'
import { seeded } from '../support/random.ts'

const FILES = [
  '',
  '# Only a comment',
  '---\n',
  'packs: [git] # no final line break',
  '  packs: [git]\n  log: a # indented\n',
  '%YAML 1.2\n---\npacks: [git]\n...\n',
  'disable:\nlog: a\n',
  'disable: # none yet\n  # - git\nlog: a\n',
  'disable: ~ # none\n',
  'disable: []\n',
  'disable: [git, # why\n  cloud] # more\n',
  'disable:\n- git # why\nlog: a\n',
  'disable:\n    - id: git # why\n      runs:\n        - git push\n    # after\nlog: a',
  '"disable":\n  - id: git\n    description: |\n      Text.\n\nlog: a\n',
  'rules:\n  - event: Stop\n    message: |\n      Text.\n',
  '{}',
  '{\n  "packs": ["git"]\n}\n',
  '{"disable": ["git"]}',
]

const PIECES = [...'ab \'"\\#:,{}[]*&!|>%@`-\n\t\x1b\x7f\x85\u2028\u202e\ufeff', 'null', 'yes', '1', '完', '😀']

test.each(FILES)('any text is added to %j as text, and all else stays', (file) => {
  const random = seeded(file.length)
  for (let round = 0; round < 40; round++) {
    const before = round % 2 ? file : file.replaceAll('\n', '\r\n')
    const entry = { id: random.text(PIECES, 2), call: random.text(PIECES, 8), matched: [random.text(PIECES, 4)] }
    const after = withDisabled(before, entry)
    const { disable, ...rest } = parse(before) ?? {}
    expect(parse(after)).toEqual({ ...rest, disable: expect.arrayContaining([entry, ...(disable ?? [])]) })
    for (const comment of before.match(/# [^\r\n]*/g) ?? []) expect(after).toContain(comment)
    if (before.includes('\r\n')) expect(after).not.toMatch(/(?<!\r)\n/)
    if (before.startsWith('{')) expect(JSON.parse(after).disable).toContainEqual(entry)
    expect(withDisabled(after, entry)).toBe(after)
  }
})

test('a list that is shared through an alias is left to the user', () => {
  const edit = () => withDisabled('x-off: &off [git]\ndisable: *off\n', { id: 'cloud', call: 'a' })
  expect(edit).toThrow('by hand: {id: cloud, call: a}')
})
