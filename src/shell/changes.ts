// The changes that bear on unsaved work, noted as the call is followed.

import { isWild } from '../base/wildcard.ts'
import type { Change, FileChange } from '../losses/change.ts'
import { originMask, type Value } from '../programs/value.ts'
import { isElsewhere } from './machines.ts'
import type { Scope } from './scope.ts'
import { isVetted } from './scope.ts'

export function noteChange(scope: Scope, change: Change): void {
  const { findings, via, machine } = scope
  const isOnOurDisk = change.kind === 'git' ? scope.machine.isLocal : !isElsewhere(scope, change.path)
  if (!isOnOurDisk || machine.hasOtherRoot) return
  // There git can reach our files, but not from the folder that we take it to be in.
  const isDisplaced = change.kind === 'git' && (machine.container !== undefined || via.includes(change.kind))
  findings.changes.push(isDisplaced ? { ...change, uncertain: true } : change)
}

/** Whether a word gets its files from a glob or a list, rather than naming one. */
export const isBulk = ({ glob, text, from }: Value): boolean =>
  (glob === true && isWild(text)) || (from & originMask('input')) !== 0

/** Notes a change to each file that a word leads to. `paths` also holds other spellings of them. */
export function noteChanges(scope: Scope, word: Value, paths: string[], change: Omit<FileChange, 'path'>): void {
  const { place, disk, files } = scope
  const isReal = (path: string) =>
    paths.length === 1 || disk.physical(path, place, files.links, change.kind !== 'delete') === path
  for (const path of paths.filter(isReal))
    noteChange(scope, {
      path,
      bulk: isBulk(word) || undefined,
      uncertain: word.unknown,
      scripted: isVetted(scope) || undefined,
      ...change,
    })
}

/** Whether a word is a list that only another program or a file knows, as in `rm $(cat old.txt)`. */
export const isUnseenList = (word: Value): boolean =>
  word.unknown === true && (isBulk(word) || word.printedBy !== undefined || (word.from & originMask('file')) !== 0)
