import { caseFor, WORKDAY } from '../inputs.ts'
import { race, runOnce, timingOf } from '../race.ts'
import { ms, percent, table } from '../report.ts'
import { programFile, type Section, site } from '../stage.ts'

const JUDGES = { library: 'the library, `evaluate`', dsh: 'the dsh plugin' }

export const inProcess: Section = ({ floor, rounds }) => {
  const input = JSON.stringify(Array.from({ length: 3000 }, (_, turn) => caseFor(WORKDAY, turn)))
  const rows = Object.entries(JUDGES).map(([judge, name]) => {
    const program = site().program(name, ['node', programFile('in-process.mjs'), judge], () => ({
      input,
      expected: /^\[/,
    }))
    // A process of many decisions cannot be interleaved finely, so floors and batches take turns.
    const batches = Array.from({ length: rounds(5) }, () => {
      const base = race([floor], 20)(floor).median
      const samples: number[] = JSON.parse(runOnce(program).stdout)
      return { base, first: samples[0] as number, ...timingOf(samples) }
    })
    const middle = (key: keyof (typeof batches)[0]) => timingOf(batches.map((batch) => batch[key])).median
    const share = middle('median') / middle('base')
    return [name, ms(middle('first')), ms(middle('median')), ms(middle('p99')), percent(share)]
  })
  return table(['Interface', 'First call', 'Median', 'p99', 'Of the floor'], rows)
}
