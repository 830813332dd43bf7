// The changes that bear on unsaved work, noted as the call is followed.
import { physical } from '../base/disk.ts'
import { among } from '../base/table.ts'
import { isWild } from '../base/wildcard.ts'
import { originMask, type Value } from '../programs/value.ts'
import type { Change, FileChange } from '../unsaved/change.ts'
import type { Scope } from './scope.ts'

/** The commands that these start see another disk. */
const ELSEWHERE = 'ssh autossh mosh kubectl oc k lxc incus multipass salt salt-ssh adb wsl chroot nsenter'
/** Those that these start may see ours, but not from the folder that we take them to be in. */
const DISPLACED = 'docker podman nerdctl finch docker-compose podman-compose git'

export function noteChange({ findings, via }: Scope, change: Change): void {
  if (via.some((program) => among(ELSEWHERE, program))) return
  const isDisplaced = change.kind === 'git' && via.some((program) => among(DISPLACED, program))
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
    noteChange(scope, { path, bulk: isBulk(word) || undefined, uncertain: word.unknown, ...change })
}
