// The changes that bear on unsaved work, noted as the call is followed.

import { physical } from '../base/disk.ts'
import { among } from '../base/table.ts'
import { isWild } from '../base/wildcard.ts'
import type { Command } from '../match/command.ts'
import { originMask, type Value } from '../programs/value.ts'
import type { Change, FileChange } from '../unsaved/change.ts'
import { isElsewhere, isOnThisMachine } from './machines.ts'
import type { Scope } from './scope.ts'
import { onlyCertain } from './script-files.ts'

/** What these run sees another disk, although its scripts may be ours. */
const OTHER_ROOTS = 'salt salt-ssh wsl chroot nsenter'

export function noteChange(scope: Scope, change: Change): void {
  const { findings, via, container } = scope
  const isOnOurDisk = change.kind === 'git' ? isOnThisMachine(scope) : !isElsewhere(scope, change.path)
  if (!isOnOurDisk || via.some((program) => among(OTHER_ROOTS, program))) return
  // There git can reach our files, but not from the folder that we take it to be in.
  const isDisplaced = change.kind === 'git' && (container !== undefined || via.includes('git'))
  findings.changes.push(isDisplaced ? { ...change, uncertain: true } : change)
}

/** Whether a word gets its files from a glob or a list, rather than naming one. */
export const isBulk = ({ glob, text, from }: Value): boolean =>
  (glob === true && isWild(text)) || (from & originMask('input')) !== 0

/** Notes a change to each file that a word leads to. `paths` also holds other spellings of them. */
export function noteChanges(scope: Scope, word: Value, paths: string[], change: Omit<FileChange, 'path'>): void {
  const { place, links } = scope.findings
  const isReal = (path: string) => paths.length === 1 || physical(path, place, links, change.kind !== 'delete') === path
  for (const path of paths.filter(isReal))
    noteChange(scope, {
      path,
      bulk: isBulk(word) || undefined,
      uncertain: word.unknown,
      scripted: onlyCertain(scope) || undefined,
      ...change,
    })
}

const readsInto = ({ program, args }: Command, { text }: Value): boolean =>
  program === 'read' && args.includes(/\$\{?(\w+)\}?$/.exec(text)?.[1] ?? '$')

/** Whether a word is a list that only another program knows, as in `rm $(cat old.txt)`. */
export const isUnseenList = ({ findings }: Scope, word: Value): boolean =>
  word.unknown === true &&
  (isBulk(word) || /\$\(|^`/.test(word.text) || findings.commands.some((command) => readsInto(command, word)))
