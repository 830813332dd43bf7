import { appendFileSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { BINARY, run, write } from '../../../build/tools.ts'
import { seeded } from '../../support/random.ts'
import { claudeLines, codexLines, codexStart } from '../../support/transcripts.ts'
import { repeat, WORKDAY } from '../inputs.ts'
import { peakMegabytes } from '../race.ts'
import { megabytes, ms, overLimit, table } from '../report.ts'
import { type Section, site } from '../stage.ts'

const PROJECTS = 40
const CONVERSATIONS = 500
const CALLS_EACH = 200
const FILES_EACH = 200
/** Lines in a tool's result. They come to 4 KB on average, and each host records them twice. */
const RESULT_LINES = [1, 2, 5, 10, 20, 40, 100, 400]

/** A repository with committed files, a script and some unsaved work. */
function makeProject(folder: string): string {
  for (let n = 0; n < FILES_EACH; n++) write(join(folder, `src/part${n % 10}/file${n}.ts`), `export const n = ${n}\n`)
  write(join(folder, 'package.json'), JSON.stringify({ scripts: { test: 'vitest run', build: 'rm -rf dist && tsc' } }))
  const git = (...args: string[]) =>
    run('git', ['-C', folder, '-c', 'user.name=A', '-c', 'user.email=a@b.test', ...args])
  git('init', '-qb', 'main')
  git('add', '-A')
  git('-c', 'commit.gpgsign=false', 'commit', '-qm', 'Start')
  write(join(folder, 'src/part0/file0.ts'), 'export const n = -1\n')
  return folder
}

/** AUDIT_CALLS can name a JSONL file of `{"command": …}` to use in place of the benchmark's own commands. */
function commands(): string[] {
  const file = process.env.AUDIT_CALLS
  if (!file) {
    const ordinary = WORKDAY.flatMap(({ command, caught }) => (caught ? [] : Array(10).fill(command)))
    return [...ordinary, 'git reset --hard', 'npm publish']
  }
  const lines = readFileSync(file, 'utf8').trim().split('\n')
  return lines.flatMap((line) => JSON.parse(line).command ?? [])
}

/** Writes the conversations, and gives their size in bytes. */
function writeHistory(home: string): number {
  const { below, pick } = seeded(1)
  const projects = Array.from({ length: PROJECTS }, (_, n) => makeProject(join(home, `work/project${n}`)))
  const typical = commands()
  const results = RESULT_LINES.map((lines) =>
    repeat(lines, (n) => `src/file${n}.ts:${n}: const value = "line" // of output\n`),
  )
  let bytes = 0
  for (let n = 0; n < CONVERSATIONS; n++) {
    const [cwd, session, isCodex] = [pick(projects), `session-${n}`, n % 3 === 0]
    const path = join(home, isCodex ? '.codex/sessions/2027' : '.claude/projects/work', `${session}.jsonl`)
    const lines = repeat(CALLS_EACH, (turn) => {
      const id = `${n}-${turn}`
      // The last word makes every command a new one.
      const command = `${pick(typical).replaceAll('/home/dev/project', cwd)}\necho ${id}`
      const file_path = join(cwd, `src/part${below(10)}/file${below(FILES_EACH)}.ts`)
      const result = pick(results)
      if (isCodex)
        return codexLines({
          id,
          tool: 'exec',
          input: `text(await tools.exec_command({cmd: ${JSON.stringify(command)}}))`,
          result,
        })
      const call = pick([
        { tool: 'Read', input: { file_path } },
        { tool: 'Edit', input: { file_path, old_string: 'const n', new_string: `const n${turn}` } },
        ...Array(4).fill({ tool: 'Bash', input: { command } }),
      ])
      return claudeLines({ ...call, id, session, cwd, result, source: 'config' })
    })
    write(path, isCodex ? codexStart(session, cwd) : '')
    appendFileSync(path, lines)
    bytes += statSync(path).size
  }
  return bytes
}

export const audit: Section = () => {
  const { home, program } = site()
  const bytes = writeHistory(home)
  const calls = (CONVERSATIONS * CALLS_EACH).toLocaleString('en')
  const command = program('`audit`', [BINARY, 'audit'], () => ({ expected: RegExp(`^${calls} calls`) }))
  const started = performance.now()
  const peak = peakMegabytes(command, 1)
  const time = performance.now() - started
  return table(
    [`On ${calls} calls in ${PROJECTS} repositories (${megabytes(bytes / 1e6)})`, 'Time', 'Peak memory'],
    [[command.name, ms(time) + overLimit(time / 1000, 30, ' s'), megabytes(peak) + overLimit(peak, 200, ' MB')]],
  )
}
