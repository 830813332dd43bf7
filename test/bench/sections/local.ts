import { readdirSync } from 'node:fs'
import { join, parse } from 'node:path'
import { MODES } from '../../../build/compile.ts'
import { PORTABLE_BINARY, ROOT } from '../../../build/tools.ts'
import { LOGGED, manyRules, SETTLED_LOCALLY, twelveRules, WORKDAY } from '../inputs.ts'
import { PEER, peerScript } from '../peer.ts'
import { type Program, race, runOnce } from '../race.ts'
import { ms, overLimit, table, times } from '../report.ts'
import { floorProgram, type Section, site } from '../stage.ts'

/** A check against regression. */
const MAX_OF_FLOOR = 1.6

function onWorkday(name: string, rules?: string, cases = WORKDAY): Program {
  const { hook, through } = site(rules)
  return hook(name, through(cases))
}

export const local: Section = ({ floor, servers, rounds }) => {
  const packs = readdirSync(join(ROOT, 'src/packs')).flatMap((file) => (file.endsWith('.yaml') ? parse(file).name : []))

  const ownFloor = floorProgram('the floor, compiled in our native mode', MODES.native)
  const bare = onWorkday('no rule file')
  const twelve = onWorkday('12 rules, no request needed', twelveRules(servers.http), SETTLED_LOCALLY)
  const logged = onWorkday('`recommended` and the log', LOGGED)
  const portable = { ...onWorkday('the same, in portable mode', LOGGED), argv: [PORTABLE_BINARY, 'claude-code'] }
  const allPacks = onWorkday('all packs, answers cached', `base_url: ${servers.http}\npacks: [${packs}]\n`)
  const thousand = onWorkday('1,000 more rules', manyRules(1000))
  const peer = {
    ...onWorkday(PEER),
    argv: ['node', peerScript(), 'hook', '--coding-cli'],
    every: 8,
  }

  for (const _ of WORKDAY) runOnce(allPacks)

  const of = race([floor, ownFloor, bare, twelve, logged, portable, allPacks, thousand, peer], rounds(400))
  const ratio = (program: Program, base = floor) => of(program).median / of(base).median
  const row = (program: Program, limit?: number) => [
    program.name,
    ms(of(program).median),
    ms(of(program).p99),
    times(ratio(program)) + overLimit(ratio(program), limit),
    times(ratio(program, ownFloor)),
  ]
  const rows = [
    row(floor),
    row(ownFloor),
    row(bare, MAX_OF_FLOOR),
    row(twelve, MAX_OF_FLOOR),
    row(logged, MAX_OF_FLOOR),
  ]
  const others = [portable, allPacks, thousand, peer].map((program) => row(program))
  return table(['Program', 'Median', 'p99', 'Of the floor', 'Of the native floor'], [...rows, ...others])
}
