import { randomBytes } from 'node:crypto'
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { BINARY, run, write } from '../../../build/tools.ts'
import { race, runOnce } from '../race.ts'
import { ms, overLimit, table, times } from '../report.ts'
import type { Section } from '../stage.ts'
import { repository } from './unsaved.ts'

const SIZES = [1000, 10_000, 100_000]
const UNSAVED = { files: 1000, bytes: 100_000 }
const PROMPT = { hook_event_name: 'UserPromptSubmit', prompt: 'Carry on.' }
const STOP = { hook_event_name: 'Stop' }
const shell = (command: string) => ({ tool_name: 'Bash', tool_input: { command } })

function measure(files: number, rounds: number, turns: number): Record<string, string> {
  const { project, home, hook, program, event } = repository(files)
  let isEditing = true
  /** Times the last of some events of a conversation. */
  const lastOf = (session_id: string, ...events: object[]) =>
    hook(session_id, (turn) => {
      const trials = events.map((fields) => ({
        input: event(turn, { session_id, ...fields }),
        expected: /^$|"allow"|is gone from/,
      }))
      for (const trial of trials.slice(0, -1)) runOnce(hook(session_id, () => trial))
      if (isEditing) write(join(project, 'small/notes.md'), `round ${turn}\n`)
      return trials.at(-1) as (typeof trials)[number]
    })
  const start = lastOf('start', shell('ls'))
  const later = lastOf('later', shell('npm test'))
  const first = lastOf('first', STOP, shell('npm test'))
  const stop = lastOf('stop', shell('npm test'), STOP)
  const status = program('git status', ['git', 'status', '--short'], () => ({ expected: /notes\.md/ }))
  const of = race([start, later, first, stop, status], rounds)
  // By itself, since each Stop calls off the checkpoint that would otherwise run beside the others.
  const prompt = lastOf('prompt', STOP, PROMPT)
  const ofPrompt = race([start, prompt], rounds)

  for (let n = 0; n < UNSAVED.files; n++) writeFileSync(join(project, `small/${n}.dat`), randomBytes(UNSAVED.bytes))
  const storeKib = () => Number.parseInt(run('du', ['-sk', join(home, '.xiangxin')]), 10)
  const whole = lastOf('growth', PROMPT, shell('npm test'), STOP)
  const firstMs = runOnce(lastOf('growth', STOP, shell('npm test'))).ms
  const [edited = 0, grown = 0] = [true, false].map((edits) => {
    isEditing = edits
    const before = storeKib()
    for (let n = 0; n < turns; n++) runOnce(whole)
    return ((storeKib() - before) * 1024 * (100 / turns)) / 1e6
  })
  runOnce(lastOf('growth', PROMPT, shell('npm test')))
  rmSync(join(project, 'small'), { recursive: true })
  const undo = program('undo', [BINARY, 'undo', '--turn'], () => ({ expected: /^Restored/ }))
  runOnce(lastOf('growth', STOP))
  const undoMs = runOnce(undo).ms
  rmSync(project, { recursive: true })

  const against = (time: number, base: number, limit?: number) =>
    `${ms(time)}, ${times(time / base)}${overLimit(time / base, limit)}`
  const beyondStart = (timed: typeof first) => of(timed).median - of(start).median
  return {
    '`git status`': ms(of(status).median),
    'A prompt, against the hook on `ls`': against(ofPrompt(prompt).median, ofPrompt(start).median, 2),
    "A turn's first checkpoint, against `git status`": against(beyondStart(first), of(status).median, 1.5),
    'Its last checkpoint, against `git status`': against(beyondStart(stop), of(status).median, 1.5),
    'A later `npm test`, against the hook on `ls`': against(of(later).median, of(start).median),
    'Copying 100 MB in 1,000 unsaved files': ms(firstMs),
    'What 100 turns then add to the store': `${grown.toFixed(2)} MB${overLimit(grown, 2, ' MB')}`,
    'The same, if each also edits a small file': `${edited.toFixed(2)} MB`,
    '`undo --turn` after they were deleted': ms(undoMs),
  }
}

export const checkpoints: Section = ({ rounds }) => {
  const columns = SIZES.map((files) => measure(files, rounds(20), rounds(100)))
  const rows = Object.keys(columns[0] ?? {}).map((name) => [name, ...columns.map((column) => column[name] ?? '')])
  return table(['Tracked files', ...SIZES.map((files) => files.toLocaleString('en'))], rows)
}
