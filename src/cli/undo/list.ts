import { absolute } from '../../base/paths.ts'
import { historyOf, recordsOfProject, undoableOf } from '../../undo/choose.ts'
import { STORE_LIMITS } from '../../undo/prune.ts'
import type { UndoRecord } from '../../undo/records.ts'
import { shortRef } from '../../undo/refs.ts'
import { usedBytes } from '../../undo/store.ts'
import { tabulated } from '../terminal/table.ts'
import { bold, dim, print, styled, type Text } from '../terminal/text.ts'
import { fewOf, type Reader, sizeOf, timeSince, titleOf, uncopiedOf } from './view.ts'

const MAX_LISTED = 30
const KINDS = { turn: '一轮', call: '调用', undo: '撤销' }

function* recordsFor(path: string | undefined, reader: Reader): Generator<UndoRecord> {
  if (path) for (const { records } of historyOf(absolute(path, reader.cwd), reader)) yield records[0]
  else
    for (const stored of recordsOfProject(reader, true)) {
      const record = stored.changed === undefined ? undoableOf(stored, reader).records[0] : stored
      if (record.changed || record.failure) yield record
    }
}

function rowOf(record: UndoRecord, reader: Reader): Text[] {
  const { id, kind, time, sample, changed = 0, refs = [], failure, isUndone } = record
  const { either } = reader
  const uncopied = uncopiedOf(record, reader)
  const names = fewOf(
    [...sample, ...refs.map(({ ref }) => shortRef(ref))].slice(0, Math.min(changed, 3)),
    changed,
    reader,
  )
  const caveat = failure
    ? either(`no checkpoint: ${failure}`, `没有检查点：${failure}`)
    : uncopied && either(` (no copy of ${uncopied})`, `（${uncopied} 没有副本）`)
  const title = [dim(isUndone ? either('(undone) ', '（已撤销）') : ''), titleOf(record, reader.language)]
  return [
    bold(id),
    timeSince(time, reader.language),
    either(kind, KINDS[kind]),
    title,
    [names, styled('yellow', caveat ?? '')],
  ]
}

export function showList(path: string | undefined, reader: Reader): void {
  const { either } = reader
  const rows: Text[][] = []
  for (const record of recordsFor(path, reader)) if (rows.push(rowOf(record, reader)) > MAX_LISTED) break
  const header = either('ID|When|Kind|Prompt or call|Changed', 'ID|时间|类型|提示词或调用|改动').split('|')
  if (rows.length > 0) print(...tabulated(rows.slice(0, MAX_LISTED), { header }))
  else
    print(
      either(
        `Nothing is kept ${path ? `of ${path}` : 'for this project'}.`,
        `${path ? `${path} ` : '这个项目'}没有任何副本。`,
      ),
    )
  if (rows.length > MAX_LISTED)
    print(
      dim(
        either(
          'There are earlier ones. To find one: xiangxin-hook undo --list PATH',
          '还有更早的记录。要查找：xiangxin-hook undo --list PATH',
        ),
      ),
    )
  const [used, limit] = [sizeOf(usedBytes(reader.home)), sizeOf(STORE_LIMITS.bytes)]
  print(
    dim(
      either(
        `The copies of all projects take ${used} of at most ${limit}.`,
        `所有项目的副本共占 ${used}，上限 ${limit}。`,
      ),
    ),
  )
}
