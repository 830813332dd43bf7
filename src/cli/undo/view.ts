// What an undo has done, what it has left, and what to do next.
import { say, type UserLanguage } from '../../base/language.ts'
import { nearPath, pathWithin } from '../../base/paths.ts'
import { shellWord } from '../../base/quote.ts'
import { checkoutAround } from '../../git/checkout.ts'
import { branchAt, operationIn } from '../../git/refs.ts'
import { resolve } from '../../git/run.ts'
import type { Undoable, Whereabouts } from '../../undo/choose.ts'
import {
  canUndo,
  filesAmong,
  type MovedHead,
  type PathChange,
  recordsSince,
  type UndoRecord,
} from '../../undo/records.ts'
import { shortRef } from '../../undo/refs.ts'
import type { Obstacle, Restored, Skipped } from '../../undo/restore.ts'
import { MIB } from '../../undo/store.ts'
import { bold, count, dim, print, type Text, warn } from '../terminal/text.ts'

const MAX_SHOWN = 20

export interface Reader extends Whereabouts {
  language: UserLanguage
  /** The text in the reader's language. */
  either(english: string, chinese: string): string
}

export const shownPath = (path: string, { cwd, home }: Reader): string => nearPath(path, cwd, home)

export const sizeOf = (bytes: number): string =>
  bytes < MIB ? `${Math.ceil(bytes / 1024)} KiB` : `${Number((bytes / MIB).toFixed(1))} MiB`

export function timeSince(time: number, language: UserLanguage): string {
  const minutes = Math.floor((Date.now() - time) / 60_000)
  const [hours, days] = [Math.floor(minutes / 60), Math.floor(minutes / 1440)]
  if (minutes < 1) return say(language, 'just now', '刚刚')
  if (minutes < 120) return say(language, `${minutes} min ago`, `${minutes} 分钟前`)
  return hours < 48
    ? say(language, `${hours} h ago`, `${hours} 小时前`)
    : say(language, `${days} days ago`, `${days} 天前`)
}

export function titleOf({ kind, summary }: UndoRecord, language: UserLanguage): string {
  const line = summary.replace(/\s+/g, ' ')
  if (kind !== 'turn') return line
  return line ? say(language, `"${line}"`, `“${line}”`) : say(language, 'a turn with no prompt', '没有提示词的一轮')
}

/** Names the moment to which an undo goes back. */
export function momentText({ records }: Undoable, language: UserLanguage): Text {
  const first = records.at(-1) as UndoRecord
  const [title, when] = [bold(titleOf(first, language)), timeSince(first.time, language)]
  return language === 'zh' ? [title, dim(`（${when}）`), '之前'] : ['from before ', title, dim(` (${when})`)]
}

function someLines(lines: Text[], language: UserLanguage): Text[] {
  const rest = lines.length - MAX_SHOWN
  const more = rest > 0 ? [say(language, `and ${rest} more`, `还有 ${rest} 个`)] : []
  return [...lines.slice(0, MAX_SHOWN), ...more].map((line) => ['  ', line])
}

const OBSTACLES: Record<Obstacle, [english: string, chinese: string]> = {
  changed: [
    'somebody changed it afterwards. --force puts it back anyway',
    '之后有人改动过它。加上 --force 可以强制恢复',
  ],
  theirs: ['another conversation changed it', '改动它的是另一个对话'],
  uncopied: ['no copy was kept of it', '当时没有留下副本'],
  repository: [
    'it was deleted or replaced, or git could not read it, so committed files may not be back',
    '它已被删除或替换，或者 git 无法读取它，因此已提交的文件可能没有恢复',
  ],
  dropped: ['its copy has been dropped to make room, or is damaged', '它的副本已因空间不足被清除，或已损坏'],
  'not-in-git': ['git no longer has the commit that held it', 'git 里已经没有保存它的提交'],
  filtered: [
    'it needs a git filter, such as that of LFS. Use "git restore"',
    '它需要 git 过滤器（如 LFS）。请用 git restore 恢复',
  ],
  folder: ['a folder is in its place', '它的位置上现在是一个文件夹'],
  link: ['a link has taken the place of its folder', '它所在的文件夹已被换成链接'],
  unkept: [
    'no copy could be kept of the file that is there now. Move that away first',
    '无法为现在的文件留下副本。请先把它移走',
  ],
}

export function showSkipped(skipped: Skipped[], reader: Reader): void {
  const { language } = reader
  for (const { change, why } of skipped.slice(0, MAX_SHOWN)) {
    const [path, [english, chinese]] = [shownPath(change.path, reader), OBSTACLES[why as Obstacle] ?? [why, why]]
    warn(say(language, `${path} is left as it is: ${english}`, `${path} 保持原样：${chinese}`))
  }
  const rest = skipped.length - MAX_SHOWN
  if (rest > 0) warn(say(language, `${rest} more files are left as they are`, `还有 ${rest} 个文件保持原样`))
}

const gitIn = (root: string, { cwd }: Reader): string => (root === cwd ? 'git' : `git -C ${shellWord(root)}`)

/** Prints the command that takes HEAD back and leaves the files as they now are, where there is one. */
function showHead(head: MovedHead, reader: Reader): void {
  const { root, commit, branch, movedTo } = head
  const { git, either } = reader
  const operation = operationIn(head)
  if (head.operation) {
    const english = `A git ${head.operation} was under way then. Its files are back, but git cannot go on with it.`
    if (!operation)
      print(either(english, `当时有一次 git ${head.operation} 尚未完成。文件已经恢复，但 git 无法接着进行。`))
    return
  }
  const isOnBranch = branchAt(git, root) === branch
  const tip = resolve(git, root, branch ? `refs/heads/${branch}` : 'HEAD')
  if (!commit || !resolve(git, root, `${commit}^{commit}`) || (isOnBranch && tip === commit && !operation)) return
  const commands = [
    // The reset ends the other operations.
    ...(operation === 'rebase' || operation === 'am' ? [`${operation} --quit`] : []),
    ...(isOnBranch ? [] : [branch ? `symbolic-ref HEAD ${shellWord(`refs/heads/${branch}`)}` : 'checkout --detach']),
    `reset ${commit.slice(0, 12)}`,
  ]
  const lead = operation
    ? either(`A git ${operation} is still under way. To give it up too: `, `git ${operation} 仍在进行。要一并放弃：`)
    : either('HEAD has moved since. To take it back too: ', 'HEAD 已经移动。要让它也回到原处：')
  print([lead, commands.map((command) => `${gitIn(root, reader)} ${command}`).join(' && ')])
  if (tip && tip !== commit && tip !== movedTo)
    print(either('That also takes back any later commits.', '这也会撤回之后的提交。'))
}

/** What the same turns changed in other checkouts. */
function partsElsewhere(records: Undoable['records'], { home }: Reader): UndoRecord[] {
  const turns = new Set(records.flatMap(({ turn }) => turn ?? []))
  const isElsewhere = (record: UndoRecord) => turns.has(record.turn ?? '') && record.root !== records[0].root
  return turns.size > 0 ? [...recordsSince(home)].filter((record) => isElsewhere(record) && canUndo(record)) : []
}

/** What an undo does not do by itself, and what it knows nothing of. */
export function showRest({ records, isNarrowed }: Undoable, reader: Reader): void {
  const line = (english: string, chinese: string, rest: string) =>
    print([reader.either(`${english}: `, `${chinese}：`), rest])
  if (isNarrowed) return
  // Of several turns, the earliest says where HEAD was, and the latest where it was left.
  const heads = new Map<string, MovedHead>()
  for (const head of records.flatMap((record) => record.heads ?? []))
    heads.set(head.root, { ...head, movedTo: (heads.get(head.root) ?? head).movedTo })
  for (const head of heads.values()) showHead(head, reader)
  for (const id of records.flatMap((record) => record.calls ?? []))
    line(
      'A call dropped a branch, tag or stash. To bring that back',
      '有一次调用丢弃了分支、标签或 stash。要恢复',
      `xiangxin-hook undo ${id}`,
    )
  for (const { path, mode, id } of records.flatMap((record) => record.staged ?? []).slice(0, MAX_SHOWN)) {
    const root = checkoutAround(path)?.root ?? reader.cwd
    const command = `${gitIn(root, reader)} update-index --add --cacheinfo ${mode} ${id} ${shellWord(pathWithin(path, root))}`
    line(
      `Another version of ${shownPath(path, reader)} was staged. To stage it again`,
      `${shownPath(path, reader)} 还有一个暂存过的版本。要重新暂存`,
      command,
    )
  }
  for (const { id, root } of partsElsewhere(records, reader))
    line(
      `The turn also changed ${shownPath(root, reader)}. To undo that`,
      `这一轮还改动了 ${shownPath(root, reader)}。要撤销`,
      `xiangxin-hook undo --turn ${id}`,
    )
  for (const { id, failure } of records)
    if (failure) line(`Turn ${id} has no checkpoint`, `第 ${id} 轮没有检查点`, failure)
  const uncopied = uncopiedOf(records.at(-1) as UndoRecord, reader)
  if (uncopied)
    line('Too large or unreadable, and so not in the checkpoint', '因过大或无法读取而不在检查点里', uncopied)
}

/** A few paths out of a known number. */
export function fewOf(sample: string[], total: number, reader: Reader): string {
  const names = sample.map((path) => shownPath(path, reader)).join(', ')
  const rest = total - sample.length
  return rest > 0 ? reader.either(`${names} and ${rest} more`, `${names} 等 ${total} 个`) : names
}

export const uncopiedOf = ({ uncopied }: UndoRecord, reader: Reader): string | undefined =>
  uncopied && fewOf(uncopied.sample, uncopied.count, reader)

export function showRestored(undoable: Undoable, { steps, refs, skipped, reversal }: Restored, reader: Reader): void {
  const { language, either } = reader
  // A repository's own files say least to a reader.
  const files = filesAmong(steps).toSorted(
    (a, b) => Number(a.path.includes('/.git/')) - Number(b.path.includes('/.git/')),
  )
  const made = refs.flatMap(({ name }) => name ?? [])
  const lineOf = ({ path, before }: PathChange): Text => [
    shownPath(path, reader),
    dim(before ? '' : either(' (removed)', '（已删除）')),
  ]
  const amounts = [
    files.length > 0 && either(count(files.length, 'file'), `${files.length} 个文件`),
    made.length > 0 && either(count(made.length, 'ref'), `${made.length} 个引用`),
  ]
  const [amount, moment] = [amounts.filter(Boolean).join(either(' and ', '和 ')), momentText(undoable, language)]
  if (amount) {
    print(language === 'zh' ? [`已把 ${amount}恢复到 `, moment] : [`Restored ${amount} `, moment])
    print(...someLines([...files.map(lineOf), ...made.map(shortRef)], language))
  } else if (skipped.length + refs.length === 0)
    print(
      language === 'zh'
        ? ['无需操作：文件已经是 ', moment, '的样子。']
        : ['Nothing to do: the files are already those ', moment],
    )

  showSkipped(skipped, reader)
  for (const { kept, name } of refs) {
    const [was, now] = [shortRef(kept.ref), shortRef(name ?? '')]
    if (!name)
      warn(either(`${was} was not restored: git no longer has ${kept.id}`, `${was} 未恢复：git 里已经没有 ${kept.id}`))
    else if (name !== kept.ref && name.startsWith('refs/heads/')) {
      const isCurrent = kept.ref === 'HEAD' || branchAt(reader.git, kept.repository) === was
      const command = isCurrent
        ? `git reset --keep ${shellWord(now)}`
        : `git branch -f ${shellWord(was)} ${shellWord(now)}`
      print(
        either(
          `The commits of ${was} are now on ${now}. To go back to them: ${command}`,
          `${was} 原来的提交现在在 ${now} 上。要回到那里：${command}`,
        ),
      )
    }
  }
  showRest(undoable, reader)
  if (reversal) print([either('To undo this undo: ', '要撤销这次撤销：'), `xiangxin-hook undo ${reversal.id}`])
}
