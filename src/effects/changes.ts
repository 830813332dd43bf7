// The changes that bear on unsaved work, noted as the call is followed.
import { physical } from '../base/disk.ts'
import { among } from '../base/table.ts'
import { isWild } from '../base/wildcard.ts'
import { originMask, type Value } from '../programs/value.ts'
import type { Change, FileChange } from '../unsaved/change.ts'
import type { Scope } from './scope.ts'
import { isRemote, onlyCertain } from './script-files.ts'

/** What these run sees another disk, although its scripts may be ours. */
const OTHER_ROOTS = 'salt salt-ssh wsl chroot nsenter'
/** What these run can reach our files, but not from the folder that we take it to be in. */
const DISPLACING = 'docker podman nerdctl finch docker-compose podman-compose git'

export function noteChange(scope: Scope, change: Change): void {
  const isVia = (programs: string) => scope.via.some((program) => among(programs, program))
  if (isVia(OTHER_ROOTS) || isRemote({ ...scope, via: scope.via.filter((program) => !among(DISPLACING, program)) }))
    return
  scope.findings.changes.push(change.kind === 'git' && isVia(DISPLACING) ? { ...change, uncertain: true } : change)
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
