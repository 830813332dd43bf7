import { join } from 'node:path'
import { BINARY, DIST } from '../../../build/tools.ts'
import { filled, LOGGED, manyRules, SETTLED_LOCALLY, sourceLine, twelveRules } from '../inputs.ts'
import { race, runOnce } from '../race.ts'
import { ms, table, times } from '../report.ts'
import { type Section, site } from '../stage.ts'

const REVIEW_RULE = `  - id: reviewed
    event: Review
    questions:
      risk: {type: noul, instructions: Does this change weaken a check?}
    when: risk > 0.5
    then: deny
    message: Judged too risky.
`

export const commands: Section = ({ floor, servers, rounds }) => {
  const rules = twelveRules(servers.http)
  const [usual, large, reviewing] = [site(LOGGED + rules), site(manyRules(1000)), site(rules + REVIEW_RULE)]
  const hook = usual.hook('the hook, filling the log', usual.through(SETTLED_LOCALLY))
  for (let count = 0; count < 100; count++) runOnce(hook)

  const command = (name: string, args: string[], expected: RegExp, { program } = usual) =>
    program(name, [BINARY, ...args], () => ({ expected }))
  const review = (name: string, bytes: number) =>
    reviewing.program(name, [BINARY, 'review'], (turn) => ({
      input: filled(bytes, (line) => `+${sourceLine(line + turn * 1e4)}`),
      expected: /Judged too risky/,
      code: 1,
    }))
  const underNode = site()
  const programs = [
    command('`--version`', ['--version'], /^\d/),
    command('`explain`, 12 rules', ['explain', 'rm migrations/001.sql'], /frozen-migrations/),
    command('`explain`, 1,000 rules', ['explain', 'tool996 purge -a'], /team-996/, large),
    command('`check`, 12 rules', ['check'], /12 rules/),
    command('`check`, 1,000 rules', ['check'], /1,?000 rules/, large),
    command('`test`, 12 rules', ['test'], /passed/),
    review('`review`, 2 KB, one request', 2e3),
    review('`review`, 20 KB, in windows', 2e4),
    command('`log`, 100 events', ['log'], /git status/),
    command('`replay`, 100 events', ['replay'], /100/),
    underNode.program(
      'the hook from the npm package, under Node',
      ['node', join(DIST, 'cli.js'), 'claude-code'],
      underNode.through(SETTLED_LOCALLY),
    ),
  ]
  const of = race([floor, ...programs], rounds(20))
  return table(
    ['Command', 'Median', 'Of the floor'],
    programs.map((each) => [each.name, ms(of(each).median), times(of(each).median / of(floor).median)]),
  )
}
