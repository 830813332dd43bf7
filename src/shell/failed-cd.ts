// Commands are taken to succeed, except for a `cd` that nothing checks, when its whole folder is then deleted.
import { isFolder } from '../base/disk.ts'
import { absolute, baseName } from '../base/paths.ts'
import { among } from '../base/table.ts'
import { isWild } from '../base/wildcard.ts'
import type { Command } from '../match/command.ts'
import { known, type Value, withText } from '../programs/value.ts'
import { isElsewhere } from './machines.ts'
import { cwdOf, type Scope } from './scope.ts'
import { onlyCertain } from './script-files.ts'

const endsOnError = ({ program, args }: Command): boolean =>
  among('set bash sh zsh', program) && args.some((arg) => /^-[a-z]*e[a-z]*$|^errexit$/.test(arg))

/** Where the shell still is if its last `cd` went nowhere: `mktemp` failed, or nothing has made the folder. */
function folderIfCdFailed(scope: Scope): string | undefined {
  const { commands, checked } = scope.findings
  const cwd = cwdOf(scope)
  const at = commands.findLastIndex(({ program }) => among('cd pushd', program))
  const cd = commands[at]
  if (!cd || cd.cwd === cwd || checked.has(cd) || onlyCertain(scope) || isElsewhere(scope, cwd)) return undefined
  const before = commands.slice(0, at)
  const namesFolder = ({ args }: Command) => args.some((arg) => arg.includes(baseName(cwd)))
  const isTested = before.some((command) => among('[ test', command.program) && namesFolder(command))
  const mayFail = cwd.includes('XXX')
    ? !isTested && before.some((command) => command.program === 'mktemp' && !checked.has(command))
    : !cd.indirect && !isWild(cwd) && !before.some(namesFolder) && !isFolder(cwd)
  return mayFail && !before.some(endsOnError) ? cd.cwd : undefined
}

/** The working directory, as `pwd` gives it. */
export function workingFolder(scope: Scope): Value {
  const meant = cwdOf(scope)
  const actual = folderIfCdFailed(scope)
  return actual ? { ...known(meant), failedCd: { meant, actual } } : known(meant)
}

/** What a delete of the working directory, or of all in it, takes instead if the `cd` into it failed. */
export function targetIfCdFailed(scope: Scope, word: Value): Value | undefined {
  const { failedCd } = /^(\.\/?|(\.\/)?\*)$/.test(word.text) ? workingFolder(scope) : word
  if (!failedCd) return undefined
  const { meant, actual } = failedCd
  const path = absolute(word.text, meant)
  if (path !== meant && path !== `${meant}/*`) return undefined
  return { ...withText(word, actual + path.slice(meant.length)), failedCd: undefined }
}
