import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { run, write } from '../../../build/tools.ts'
import { CAUGHT, LET_THROUGH } from '../inputs.ts'
import { type Program, race } from '../race.ts'
import { ms, overLimit, table, times } from '../report.ts'
import { type Section, site } from '../stage.ts'

const SIZES = [50_000, 500_000]
const FILES_PER_FOLDER = 100

interface Measured {
  name: string
  base: string
  median: number
  ratio: number
  limit: number
}

function fill(folder: string, files: number): void {
  for (let count = 0; count < files; count++) {
    const parent = join(folder, `part-${Math.floor(count / FILES_PER_FOLDER)}`)
    if (count % FILES_PER_FOLDER === 0) mkdirSync(parent, { recursive: true })
    // Equal files spare git from writing an object for each.
    writeFileSync(join(parent, `module-${count}.js`), 'export {}\n')
  }
}

/** A repository of that many files, with a fifth as many dependencies and a little unsaved work. */
export function repository(files: number) {
  const made = site()
  const { project, home } = made
  const env = { HOME: home, PATH: process.env.PATH }
  const settings = ['-c', 'user.name=dev', '-c', 'user.email=dev@example.com', '-c', 'gc.auto=0']
  const git = (...args: string[]) => run('git', [...settings, ...args], { cwd: project, env })
  write(join(project, '.gitignore'), 'node_modules\n')
  fill(join(project, 'src'), files)
  fill(join(project, 'small'), 10)
  fill(join(project, 'node_modules'), files / 5)
  git('init', '-q')
  git('add', '-A')
  git('commit', '-qm', 'first')
  for (const name of ['small/part-0/module-0.js', 'small/notes.md']) write(join(project, name), 'unsaved\n'.repeat(500))
  git('status')
  return made
}

function measure(files: number, floor: Program, rounds: number): Measured[] {
  const { project, hook, program, shell, event } = repository(files)
  const call = (command: string, expected: RegExp) =>
    hook(`\`${command}\``, (turn) => ({ input: shell(turn, command), expected }))
  const tool = (name: string, tool_name: string, tool_input: object, expected: RegExp) =>
    hook(name, (turn) => ({ input: event(turn, { tool_name, tool_input }), expected }))
  const [clean, unsaved] = ['src/part-7/module-700.js', 'small/notes.md'].map((name) => join(project, name))
  const status = program('`git status`', ['git', 'status', '--short'], () => ({ expected: /notes\.md/ }))
  const races: [Program, Program, number][] = [
    [
      tool('Edit of a committed file', 'Edit', { file_path: clean, old_string: 'a', new_string: 'b' }, LET_THROUGH),
      floor,
      1.6,
    ],
    [call('rm -rf node_modules', LET_THROUGH), floor, 1.6],
    [tool('Write over an unsaved file', 'Write', { file_path: unsaved, content: 'new' }, /^$|kept a copy/), floor, 6],
    [call('rm -rf small', CAUGHT), floor, 6],
    [call('git reset --hard', /It would lose 1 file/), status, 1.5],
  ]
  const of = race([floor, status, ...races.map(([each]) => each)], rounds)
  rmSync(project, { recursive: true })
  return races.map(([each, base, limit]) => ({
    name: each.name,
    base: base.name,
    median: of(each).median,
    ratio: of(each).median / of(base).median,
    limit,
  }))
}

export const unsaved: Section = ({ floor, rounds }) => {
  const [usual = [], large = []] = SIZES.map((files) => measure(files, floor, rounds(30)))
  const cell = (found?: Measured) => (found ? `${ms(found.median)}, ${times(found.ratio)}` : '')
  return table(
    ['Call', 'Against', ...SIZES.map((files) => `${files.toLocaleString('en')} files`)],
    usual.map((row, at) => [row.name + overLimit(row.ratio, row.limit), row.base, cell(row), cell(large[at])]),
  )
}
