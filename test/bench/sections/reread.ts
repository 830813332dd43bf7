import { copyFileSync } from 'node:fs'
import { join } from 'node:path'
import { run, scratch } from '../../../build/tools.ts'
import { LOGGED, WORKDAY } from '../inputs.ts'
import { type Program, race } from '../race.ts'
import { ms, table, times } from '../report.ts'
import { type Section, site } from '../stage.ts'

/** The same program from a copy that has been dropped from the page cache. */
function readBack({ argv: [file = '', ...args], ...program }: Program): Program {
  const copy = join(scratch(), 'program')
  copyFileSync(file, copy)
  run('sync', [copy])
  run('dd', [`if=${copy}`, 'iflag=nocache', 'count=0'])
  return { ...program, argv: [copy, ...args] }
}

export const reread: Section = ({ floor, rounds }) => {
  if (process.platform !== 'linux') return 'Measured only on Linux.'
  const { hook, through } = site(LOGGED)
  const programs = [floor, hook('`recommended` and the log', through(WORKDAY))].map(readBack)
  const of = race(programs, rounds(190))
  const [base = 0] = programs.map((program) => of(program).median)
  return table(
    ['Read back from disk', 'Median', 'Of that floor'],
    programs.map((program) => [program.name, ms(of(program).median), times(of(program).median / base)]),
  )
}
