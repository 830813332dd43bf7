import { readdirSync } from 'node:fs'
import { join, parse } from 'node:path'
import { MODES } from '../../../build/compile.ts'
import { cachedPackage, PORTABLE_BINARY, ROOT } from '../../../build/tools.ts'
import { LOGGED, manyRules, SETTLED_LOCALLY, twelveRules, WORKDAY } from '../inputs.ts'
import { type Program, race, runOnce } from '../race.ts'
import { atLeast, atMost, ms, table, target, times } from '../report.ts'
import { floorProgram, type Section, site } from '../stage.ts'

const PEER_VERSION = '2.4.5'

function onWorkday(name: string, rules?: string, cases = WORKDAY): Program {
  const { hook, through } = site(rules)
  return hook(name, through(cases))
}

export const local: Section = ({ floor, servers, rounds }) => {
  const packs = readdirSync(join(ROOT, 'src/packs')).flatMap((file) => (file.endsWith('.yaml') ? parse(file).name : []))
  const peerFile = join(cachedPackage('cc-safety-net', PEER_VERSION), 'dist/bin/cc-safety-net.js')

  const ownFloor = floorProgram('the floor, compiled in our native mode', MODES.native)
  const bare = onWorkday('no rule file')
  const twelve = onWorkday('12 rules, no request needed', twelveRules(servers.http), SETTLED_LOCALLY)
  const logged = onWorkday('`recommended` and the log', LOGGED)
  const portable = { ...onWorkday('the same, in portable mode', LOGGED), argv: [PORTABLE_BINARY, 'claude-code'] }
  const allPacks = onWorkday('all packs, answers cached', `base_url: ${servers.http}\npacks: [${packs}]\n`)
  const thousand = onWorkday('1,000 more rules', manyRules(1000))
  const peer = {
    ...onWorkday(`cc-safety-net ${PEER_VERSION}`),
    argv: ['node', peerFile, 'hook', '--coding-cli'],
    every: 8,
  }

  for (const _ of WORKDAY) runOnce(allPacks)

  const of = race([floor, ownFloor, bare, twelve, logged, portable, allPacks, thousand, peer], rounds(400))
  const ratio = (program: Program, base = floor) => of(program).median / of(base).median
  const row = (program: Program, limit?: number) => [
    program.name,
    ms(of(program).median),
    times(ratio(program)),
    times(ratio(program, ownFloor)),
    limit ? atMost(ratio(program), limit) : '',
  ]
  const tail = of(logged).p99 / of(floor).p99
  const added = ratio(thousand) - ratio(bare)
  const lead = (program: Program) => [
    `${peer.name} against ${program.name}`,
    times(ratio(peer, program)),
    atLeast(ratio(peer, program), 6),
  ]

  const medians = [row(floor), row(ownFloor), row(bare), row(twelve, 1.4), row(logged, 1.5), row(portable, 1.9)]
  return `${table(['Program', 'Median', 'Of the floor', 'Of the native floor', 'Target'], [...medians, row(allPacks, 1.5), row(thousand), row(peer)])}

${table(
  ['Comparison', 'Ratio', 'Target'],
  [
    [`p99 of ${logged.name} against the floor's p99`, times(tail), atMost(tail, 2)],
    ['what 1,000 rules add, against the floor', times(added), target('< 1×', added < 1)],
    lead(logged),
    lead(allPacks),
  ],
)}`
}
