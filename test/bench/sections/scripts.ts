import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { run, write } from '../../../build/tools.ts'
import { CAUGHT, LET_THROUGH, repeat } from '../inputs.ts'
import { type Program, race, runOnce } from '../race.ts'
import { ms, overLimit, table, times } from '../report.ts'
import { type Section, site } from '../stage.ts'

const CALLS: [command: string, limit?: number][] = [
  ['ls src', 1.6],
  ['npm test', 1.8],
  ['make test'],
  ['sh check.sh'],
  ['python3 check.py'],
]

/** Each ends in a task that is stopped, so that a right verdict for it shows that the whole file is read. */
function filesOf(scale: number): Record<string, string> {
  const tasks = Array.from({ length: 20 * scale }, (_, n) => [`task${n}`, `tsc -p packages/part${n}`])
  const all = { ...Object.fromEntries(tasks), pretest: 'tsc', test: 'vitest run', ship: 'git push --force' }
  const sources = Array.from({ length: 500 * scale }, (_, n) => [`src/part${n % 50}/file${n}.ts`, ''])
  return {
    ...Object.fromEntries(sources),
    'package.json': JSON.stringify({ scripts: all }, null, 2),
    Makefile: `${tasks.map(([name, text]) => `${name}:\n\t${text}\n`).join('')}test: task0\n\tgo test $(FLAGS) ./...\nship:\n\tgit push --force\n`,
    'check.sh': `${repeat(50 * scale, (n) => `grep -c "$NAME" src/file${n}.ts\n`)}[ "$1" = ship ] && git push --force\n`,
    'check.py': `${repeat(50 * scale, (n) => `total = total + count("src/file${n}.ts")\n`)}if sys.argv[1] == "ship":\n  os.system("git push --force")\n`,
  }
}

function programsAt(scale: number): Program[] {
  const { project, hook, shell } = site()
  const calling = (command: string, expected: RegExp) =>
    hook(command, (turn) => ({ input: shell(turn, command), expected }))
  rmSync(join(project, '.git'), { recursive: true })
  for (const [name, text] of Object.entries(filesOf(scale))) write(join(project, name), text)
  const { env } = calling('', LET_THROUGH)
  for (const args of ['init -q', 'add -A', '-c user.name=dev -c user.email=dev@example.com commit -qm first'])
    run('git', args.split(' '), { cwd: project, env })
  for (const runner of ['npm run', 'make', 'sh check.sh', 'python3 check.py'])
    runOnce(calling(`${runner} ship`, CAUGHT))
  return CALLS.map(([command]) => calling(command, LET_THROUGH))
}

export const scripts: Section = ({ floor, rounds }) => {
  const [usual, large] = [programsAt(1), programsAt(10)]
  const of = race([floor, ...usual, ...large], rounds(200))
  const rows = CALLS.map(([command, limit], at) => {
    const medians = [usual, large].map((programs) => of(programs[at] as Program).median)
    const ratios = medians.map((median) => median / of(floor).median)
    const cells = medians.map((median, size) => `${ms(median)} (${times(ratios[size] as number)})`)
    return [`\`${command}\`${overLimit(Math.max(...ratios), limit)}`, ...cells]
  })
  return table(['Call', 'Median (of the floor)', 'At ten times the size'], rows)
}
