import { Failure, UsageError } from '../base/failure.ts'
import { homeOf } from '../base/files.ts'
import { absolute, pathWithin } from '../base/paths.ts'
import { gitWith } from '../git/run.ts'
import { someOf } from '../losses/loss.ts'
import { BOUNDS, type StoredCall } from '../unsaved/copies.ts'
import {
  callsOfProject,
  candidates,
  changedFiles,
  changedRefs,
  isUndone,
  markUndone,
  type Restored,
  restore,
  shortRef,
} from '../unsaved/restore.ts'
import { defineCommand, type Given, toggle } from './command.ts'
import { table } from './terminal/table.ts'
import { bold, count, dim, print, type Text, warn } from './terminal/text.ts'

const MAX_LISTED = 30
const MAX_SHOWN_FILES = 20
const FLAGS = { list: toggle('show the kept calls of this project, or those that hold PATH') }

const here = () => ({ cwd: absolute(process.cwd(), '/'), home: homeOf(process.env) })

function ago(time: number): string {
  const minutes = Math.floor((Date.now() - time) / 60_000)
  if (minutes < 1) return 'just now'
  if (minutes < 120) return `${minutes} min ago`
  return minutes < 2880 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / 1440)} days ago`
}

const oneLine = ({ summary }: StoredCall): string => summary.replace(/\s+/g, ' ')

function rowOf(call: StoredCall): Text[] {
  const names = [...call.files.map(({ path }) => path), ...call.refs.map(({ ref }) => shortRef(ref))]
  const summary = isUndone(call) ? [dim('(undone) '), oneLine(call)] : oneLine(call)
  return [bold(call.id), ago(call.time), summary, someOf(names, here().cwd)]
}

function list(named?: string): number {
  const calls = [...(named ? candidates(here(), named) : callsOfProject(here()))]
  if (calls.length === 0) print(`Nothing is kept ${named ? `of ${named}` : 'for this project'}.`)
  else print(...table(calls.slice(0, MAX_LISTED).map(rowOf), { header: ['ID', 'When', 'Call', 'Kept'] }))
  if (calls.length > MAX_LISTED)
    print(dim(`and ${calls.length - MAX_LISTED} earlier. To find one: xiangxin-hook undo --list PATH`))
  return 0
}

function report(call: StoredCall, { files, refs, failed, replaced }: Restored): void {
  const names = [...files.map((path) => pathWithin(path, here().cwd)), ...refs.map(shortRef)]
  const amounts = [files.length > 0 && count(files.length, 'file'), refs.length > 0 && count(refs.length, 'ref')]
  if (names.length > 0) {
    print([
      'Restored ',
      amounts.filter(Boolean).join(' and '),
      ' from before ',
      bold(oneLine(call)),
      dim(` (${ago(call.time)})`),
    ])
    print(...names.slice(0, MAX_SHOWN_FILES).map((name) => `  ${name}`))
  }
  if (names.length > MAX_SHOWN_FILES) print(`  and ${names.length - MAX_SHOWN_FILES} more`)
  if (replaced) print(`To get back what this replaced: xiangxin-hook undo ${replaced.id}`)
  for (const { name, cause } of failed) warn(`${name} was not restored: ${cause}`)
}

function undo(named?: string): number {
  const git = gitWith(process.env)
  let isAnyKept = false
  for (const call of candidates(here(), named)) {
    isAnyKept = true
    // A call that the user refused, or that failed, has changed nothing.
    if (changedFiles(call).length + changedRefs(call, git).length === 0) {
      if (named) break
      continue
    }
    const restored = restore(call, here().home, git)
    if (restored.failed.length === 0 && (!named || named === call.id)) markUndone(call)
    report(call, restored)
    return restored.failed.length > 0 ? 1 : 0
  }
  if (named && !isAnyKept)
    throw new Failure(
      `"${named}" is neither the ID of a kept call nor a path that one holds. See "xiangxin-hook undo --list"`,
    )
  if (!named)
    throw new Failure('there is nothing to undo in this project. For a file that git holds, use "git restore FILE"')
  print(`Nothing to do: ${named} is as it was kept. For earlier copies, see "xiangxin-hook undo --list".`)
  return 0
}

async function run(flags: Given<typeof FLAGS>, [named]: string[]): Promise<number> {
  if (named === '') throw new UsageError('the ID or PATH is empty')
  return flags.list ? list(named) : undo(named)
}

export const command = defineCommand({
  summary: 'bring back unsaved work that an agent deleted or overwrote',
  usage: ['undo [ID | PATH]', 'undo --list [PATH]'],
  about: `Restores the latest kept call of this project, the call with that ID, or the
latest copy of PATH. Whatever it replaces is kept first. Files that git holds
are not copied: "git restore" brings those back. Copies are kept for ${BOUNDS.days} days.`,
  flags: FLAGS,
  operands: 1,
  agent: 'may',
  run,
})
