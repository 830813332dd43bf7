import { expect, test } from 'vitest'
import { type Edit, lineChangesFrom } from '../../src/calls/edits.ts'
import { dependenciesIn } from '../../src/calls/manifests.ts'
import { seeded } from '../support/random.ts'

test('however a change is spelled, the old lines with those added and without those removed are the new ones', () => {
  const { below } = seeded(17)
  const lines = () => Array.from({ length: below(6) }, () => `<${below(5)}>\n`).join('')
  const sorted = (...texts: string[]) => texts.join('\n').split('\n').filter(Boolean).sort()
  for (let round = 0; round < 300; round++) {
    const [head, old, text, tail] = [lines(), lines(), lines(), lines()]
    const spellings: Omit<Edit, 'path'>[] = [
      { text: head + text + tail, replaces: 'whole' },
      { text, old, replaces: 'first' },
      { text, old },
    ]
    for (const edit of spellings) {
      const [{ added = [], removed = [] } = {}] = lineChangesFrom([{ ...edit, path: 'a' }], () => head + old + tail)
      expect(sorted(head, old, tail, ...added)).toEqual(sorted(head, text, tail, ...removed))
      expect(added.filter((line) => removed.includes(line))).toEqual([])
    }
  }
})

test.each(['package.json', 'pyproject.toml', 'go.mod', 'pom.xml', 'build.gradle', 'Package.swift'])(
  'a long run of one mark in %s names no package',
  (name) => {
    for (const mark of ['"', ' ', '[', 'a', ',"a ', '.package('])
      expect(dependenciesIn(name, mark.repeat(20_000))).toEqual([])
  },
)
