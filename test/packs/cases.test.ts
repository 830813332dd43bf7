import { expect, test } from 'vitest'
import { packExamples } from '../../src/packs/compiled-examples.ts'
import { matchesCommand } from '../../src/programs/matching.ts'
import { builtInPack, PACK_NAMES } from '../../src/rules/load/groups.ts'
import { CASE_FILES, casesIn, EXPECTED, OPT_IN_FILES } from '../support/cases.ts'
import { effectsOf, packJudge } from '../support/packs.ts'

const FILES = [...CASE_FILES, ...OPT_IN_FILES]

test.each(FILES)('the cases in %s', async (name) => {
  const judge = await packJudge(OPT_IN_FILES.includes(name) ? [name] : ['recommended', 'approve-readonly'])
  const wrong: string[] = []
  for (const { expected, command } of casesIn(name)) {
    const { action } = await judge(command)
    if (!EXPECTED[expected]?.includes(action)) wrong.push(`${expected}, not ${action ?? 'pass'}: ${command}`)
  }
  expect(wrong).toEqual([])
})

test('every pattern of a pack is needed by some case or example', () => {
  const examples = Object.values(packExamples()).flatMap((it) => [...(it?.hit ?? []), ...(it?.miss ?? [])])
  const calls = [...FILES.flatMap(casesIn).map(({ command }) => command), ...examples]
  const commands = calls.flatMap((call) =>
    typeof call === 'string' || call.tool_input ? effectsOf(call).commands : [],
  )
  const matching = (patterns: string[], among = commands) =>
    among.filter((command) => patterns.some((pattern) => matchesCommand(pattern, command, { builtIn: true })))

  const unneeded = PACK_NAMES.flatMap((name) => builtInPack(name).rules).flatMap(({ id, runs, unless = [] }) => {
    const named = runs ? matching(runs) : commands
    const exempt = new Set(matching(unless, named))
    const caught = named.filter((command) => !exempt.has(command))
    const idle = [
      ...(runs ?? []).filter((pattern) => matching([pattern], caught).length === 0),
      ...unless.filter((pattern) => pattern !== '<preview>' && matching([pattern], named).length === 0),
    ]
    return idle.map((pattern) => `${id}: ${pattern}`)
  })
  expect(unneeded).toEqual([])
})
