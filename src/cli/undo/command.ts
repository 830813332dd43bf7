import { realpath } from '../../base/disk.ts'
import { Failure, UsageError } from '../../base/failure.ts'
import { homeOf } from '../../base/files.ts'
import { say } from '../../base/language.ts'
import { absolute } from '../../base/paths.ts'
import { gitWith } from '../../git/run.ts'
import { userLanguage } from '../../rules/load/layers.ts'
import {
  type Choice,
  choose,
  hasWorkToDo,
  recordsOfProject,
  type Undoable,
  type Whereabouts,
} from '../../undo/choose.ts'
import { purge, STORE_LIMITS } from '../../undo/prune.ts'
import { markUndone } from '../../undo/records.ts'
import { planOf, restore } from '../../undo/restore.ts'
import { defineCommand, type Given, toggle } from '../command.ts'
import { print } from '../terminal/text.ts'
import { showPlan } from './diff.ts'
import { showList } from './list.ts'
import { type Reader, showRestored, sizeOf } from './view.ts'

/** The user is waiting, so git may take longer than it may in a hook. */
const GIT_MS = 60_000

const FLAGS = {
  turn: toggle('put every file back as it was at the prompt of the latest turn that changed something, or of turn ID'),
  conversation: toggle('the same for all turns of that conversation'),
  diff: toggle('show what would be done, and do nothing'),
  force: toggle('also put back files that somebody changed afterwards'),
  list: toggle('show the turns and kept calls of this repository, or those that changed PATH'),
  purge: toggle("forget this repository's copies"),
}

function nothingFound({ scope, operands: [first, second] }: Choice, reader: Reader): Failure {
  const fail = (english: string, chinese: string) => new Failure(reader.either(english, chinese))
  if (first !== undefined)
    return fail(
      second === undefined
        ? `"${first}" is neither the ID of a turn or a kept call, nor a path that one holds. See "xiangxin-hook undo --list"`
        : `no turn or kept call with the ID "${first}" holds ${second}. See "xiangxin-hook undo --list"`,
      `没有找到与“${[first, second].join(' ').trim()}”对应的轮次、调用或路径。请运行 xiangxin-hook undo --list 查看`,
    )
  if (scope)
    return fail(
      'there is nothing to undo: no turn has changed a file here',
      '没有可撤销的内容：这里没有哪一轮改动过文件',
    )
  const [turn] = choose({ scope: 'turn', operands: [] }, reader)
  return turn
    ? fail(
        'no single call is left to undo. To undo the latest turn, run "xiangxin-hook undo --turn"',
        '没有可以单独撤销的调用。要撤销最近一轮，请运行 xiangxin-hook undo --turn',
      )
    : fail(
        'there is nothing to undo in this project. For a file that git holds, use "git restore FILE"',
        '这个项目里没有可撤销的内容。git 保存着的文件，请用 git restore FILE 恢复',
      )
}

function chosenBy(choice: Choice, reader: Reader): Undoable {
  const isNamed = choice.scope !== undefined || choice.operands.length > 0
  for (const undoable of choose(choice, reader)) if (isNamed || hasWorkToDo(undoable, reader.git)) return undoable
  throw nothingFound(choice, reader)
}

function undo(choice: Choice, { diff, force = false }: Given<typeof FLAGS>, reader: Reader): number {
  const { home, git, either } = reader
  const undoable = chosenBy(choice, reader)
  const failed = undoable.records.find(({ failure }) => failure)
  if (failed && undoable.changes.length === 0) {
    const english = `turn ${failed.id} has no checkpoint: ${failed.failure}. For its calls and for earlier turns, see "xiangxin-hook undo --list"`
    const chinese = `第 ${failed.id} 轮没有检查点：${failed.failure}。它的调用和更早的轮次，请运行 xiangxin-hook undo --list 查看`
    throw new Failure(either(english, chinese))
  }
  const plan = planOf(undoable, force, home, git)
  if (diff) {
    showPlan(undoable, plan, reader)
    return 0
  }
  const restored = restore(undoable, plan, home, git)
  const isWhole = restored.skipped.every(({ why }) => why === 'theirs') && restored.refs.every(({ name }) => name)
  // One that was undone only in part stays the latest, so that a repeat with --force finds it.
  if (isWhole && !undoable.isNarrowed) markUndone(home, undoable.records, restored.reversal)
  showRestored(undoable, restored, reader)
  return isWhole && !failed ? 0 : 1
}

const whereabouts = (): Whereabouts => ({
  cwd: absolute(process.cwd(), '/'),
  home: absolute(realpath(homeOf(process.env)), '/'),
  git: gitWith(process.env, GIT_MS),
})

async function run(flags: Given<typeof FLAGS>, operands: string[]): Promise<number> {
  const modes = (['turn', 'conversation', 'list', 'purge'] as const).filter((name) => flags[name])
  const [mode] = modes
  const most = mode === 'purge' ? 0 : mode === 'list' ? 1 : 2
  const extra = modes[1] ?? (most < 2 && (['diff', 'force'] as const).find((name) => flags[name]))
  if (extra) throw new UsageError(`--${mode} and --${extra} do not go together`)
  if (operands.length > most) throw new UsageError(`unexpected argument "${operands[most]}"`)
  if (operands.includes('')) throw new UsageError('the ID or PATH is empty')

  const language = await userLanguage(process.env)
  const either = (english: string, chinese: string) => say(language, english, chinese)
  const reader = { ...whereabouts(), language, either }
  if (mode === 'list') showList(operands[0], reader)
  else if (mode !== 'purge') return undo({ scope: mode, operands }, flags, reader)
  else {
    const freed = sizeOf(purge(reader))
    print(
      reader.either(`Forgot this project's copies, which frees ${freed}.`, `已清除这个项目的副本，释放了 ${freed}。`),
    )
  }
  return 0
}

export const command = defineCommand({
  summary: "undo an agent's turn, or bring back what one call deleted",
  usage: [
    'undo [ID] [PATH] [--diff] [--force]',
    'undo --turn [ID] [PATH] [--diff] [--force]',
    'undo --conversation [ID] [PATH] [--diff] [--force]',
    'undo --list [PATH]',
    'undo --purge',
  ],
  about: `With no option, restores what the latest kept call of this project lost, the
call or turn with that ID, or the latest copy of PATH. Whatever an undo replaces
or removes is kept first. It leaves a file that somebody changed afterwards, and
moves no branch. Copies are kept for ${STORE_LIMITS.days} days.`,
  flags: FLAGS,
  operands: 2,
  ids: () => [...recordsOfProject(whereabouts(), true)].flatMap(({ id, changed }) => (changed === 0 ? [] : id)),
  agent: { asks: '--purge|--force' },
  run,
})
