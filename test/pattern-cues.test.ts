import { expect, test } from 'vitest'
import { quickTest } from '../src/engine/candidates.ts'
import { commandPatternProblem, matchesCommand } from '../src/rules/command-pattern.ts'
import { cuesFor } from '../src/rules/pattern-cues.ts'
import { seeded } from './support/random.ts'

test('the quick test never passes over a pattern that matches', () => {
  const random = seeded(7)
  const programs = ['git', 'kubectl', 'rm', 'tool']
  const words = [
    'push',
    'Push',
    'pu*',
    '*',
    'ns|namespace',
    '-f',
    '--force',
    '--force|+*',
    '--wipe',
    '--context=prod*',
    '!--dry-run',
    '^push',
    "'two words'",
    '$',
    '--',
  ]
  const args = [
    'push',
    'PUSH',
    'Push',
    'ns',
    '-f',
    '-rf',
    '--force',
    '--forc',
    '--wipe',
    '+main',
    '--context',
    'prod-eu',
    'two words',
    '--',
  ]
  const some = (items: string[], most: number) =>
    Array.from({ length: random.below(most + 1) }, () => random.pick(items))
  let matched = 0
  let passedOver = 0
  for (let round = 0; round < 20_000; round++) {
    const pattern = [random.pick(['', '', '(?i)']) + random.pick([...programs, '*', 'k*|rm']), ...some(words, 2)].join(
      ' ',
    )
    if (commandPatternProblem(pattern)) continue
    const command = { program: random.pick(programs), args: some(args, 3), cwd: '/' }
    const effects = { commands: [command], reads: [], writes: [], deletes: [], opaque: false, readonly: false }
    const mayMatch = quickTest(effects)({ id: 'a', event: [], line: 1, ...cuesFor([pattern]) })
    if (!mayMatch) passedOver++
    if (!matchesCommand(pattern, command)) continue
    matched++
    if (!mayMatch) expect.fail(`${pattern} matches ${JSON.stringify(command)}`)
  }
  expect(Math.min(matched, passedOver)).toBeGreaterThan(1000)
})
