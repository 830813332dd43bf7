// What a conversation changed, and the commands that undo it.
import { attempt } from '../../base/files.ts'
import { gitWith } from '../../git/run.ts'
import { undoableOf } from '../../undo/choose.ts'
import { canUndo, filesAmong, recordsSince, storedChanges, type UndoRecord } from '../../undo/records.ts'

/** A turn with no Stop must be compared with the disk, which starts git. */
const MAX_OPEN_TURNS = 8

export interface Changed {
  record: UndoRecord
  paths: string[]
}

/** A prompt's profiles are shown apart. */
export const withoutMarkers = (summary = ''): string => summary.replace(/^(\s*\[xiangxin[:：][^\]]*\])+\s*/i, '')

/** The turns and kept calls since a moment, oldest first. */
export function changesSince(home: string, sinceMs: number): Changed[] {
  const where = { home, cwd: home, git: gitWith(process.env) }
  const found: Changed[] = []
  let looks = 0
  for (const stored of recordsSince(home, sinceMs)) {
    if (stored.kind === 'undo') continue
    const isLookedAt = stored.changed === undefined && looks++ < MAX_OPEN_TURNS
    const now = isLookedAt ? attempt(() => undoableOf(stored, where)) : undefined
    const record = now?.records[0] ?? stored
    const changes = record.changed ? (now?.changes ?? storedChanges(home, record)) : []
    found.push({ record, paths: filesAmong(changes).flatMap(({ path, isTheirs }) => (isTheirs ? [] : path)) })
  }
  return found.reverse()
}

/** One for each turn, and for each call that took something which no turn would bring back. */
export function undoCommands(changed: Changed[]) {
  const inTurns = new Set(changed.flatMap(({ record, paths }) => (record.kind === 'turn' ? paths : [])))
  const commands = new Map<string, Changed>()
  for (const { record, paths } of changed) {
    const isTurn = record.kind === 'turn'
    const isNeeded = isTurn || record.refs?.length || paths.some((path) => !inTurns.has(path))
    if (!isNeeded || !(canUndo(record) || (isTurn && record.changed === undefined))) continue
    // A turn has several records if the agent went on after a Stop.
    const key = isTurn ? `${record.turn} ${record.root}` : record.id
    commands.set(key, { record, paths: [...(commands.get(key)?.paths ?? []), ...paths] })
  }
  return Array.from(commands.values(), ({ record, paths }) => ({
    id: record.id,
    kind: record.kind,
    summary: withoutMarkers(record.summary),
    files_changed: record.changed === undefined ? null : new Set(paths).size,
    not_copied: record.uncopied?.count,
    command: `xiangxin-hook undo ${record.kind === 'turn' ? '--turn ' : ''}${record.id}`,
  }))
}
