// `undo --diff`: what an undo would do. An agent may run it, so it shows no secret.
import { attempt } from '../../base/files.ts'
import { realWorld } from '../../hook/world.ts'
import { globScope, inSet } from '../../match/path-glob.ts'
import { mask } from '../../secrets/mask.ts'
import type { Undoable } from '../../undo/choose.ts'
import { committedContents } from '../../undo/committed.ts'
import { filesAmong, type PathChange } from '../../undo/records.ts'
import { shortRef } from '../../undo/refs.ts'
import { type Plan, storedAt } from '../../undo/restore.ts'
import { MIB, objectPath, undoPath, writing } from '../../undo/store.ts'
import { isLinkVersion, versionAt } from '../../undo/versions.ts'
import { bold, print, type Style, styled, type Text } from '../terminal/text.ts'
import { momentText, type Reader, shownPath, showRest, showSkipped } from './view.ts'

const MAX_COMPARED = 200
const STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan' }
const DIFF = ['diff', '--no-index', '--no-ext-diff', '--no-textconv', '--no-color', '--']

/** The lines that would change, from the file as it is to the copy. */
function linesOf({ path, before }: PathChange, copy: string | undefined, reader: Reader): Text[] {
  const { home, cwd, git, either } = reader
  const now = versionAt(path)
  const place = globScope({ cwd, root: cwd, home }, realWorld(process.env))
  if (inSet('secrets', path, place) || inSet('secret-configs', path, place))
    return [either('(may hold secrets, so it is not shown)', '（可能含有机密，不予显示）')]
  if (isLinkVersion(before) || isLinkVersion(now) || Math.max(before?.size ?? 0, now?.size ?? 0) > MIB) return []
  const sides = [now?.size === undefined ? '/dev/null' : path, copy ?? '/dev/null']
  const lines = mask(attempt(() => git(undoPath(home), [...DIFF, ...sides])) ?? '').split(/\r?\n/)
  const start = lines.findIndex((line) => line.startsWith('@@'))
  return start < 0 ? [] : lines.slice(start, -1).map((line) => styled(STYLES[line[0] ?? ''] ?? 'plain', line))
}

export function showPlan(undoable: Undoable, { steps, refs, skipped }: Plan, reader: Reader): void {
  const { home, git, language, either } = reader
  const files = filesAmong(steps)
  const moment = momentText(undoable, language)
  print(
    language === 'zh'
      ? ['要恢复到 ', moment, '，撤销会这样做：']
      : ['To bring back the files ', moment, ', undo would:'],
  )
  const compared = files.slice(0, MAX_COMPARED).filter(({ path }) => !path.includes('/.git/'))
  const copies = new Map(compared.map((change) => [change, change.before && storedAt(home, change.before)]))
  attempt(() =>
    writing(home, (writer) => {
      for (const [change, content] of committedContents(compared, git))
        if (typeof content !== 'string') copies.set(change, objectPath(home, writer.addBytes(content)))
    }),
  )
  for (const change of files) {
    const verb = change.before ? either('restore', '恢复') : either('remove', '删除')
    print(
      bold(`${verb} ${shownPath(change.path, reader)}`),
      ...(copies.has(change) ? linesOf(change, copies.get(change), reader) : []),
    )
  }
  for (const { ref } of refs) print(bold(`${either('restore', '恢复')} ${shortRef(ref)}`))
  if (files.length + refs.length === 0) print(either('change nothing', '不做任何改动'))
  showSkipped(skipped, reader)
  showRest(undoable, reader)
}
