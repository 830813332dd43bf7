import { followAwk, followCode } from '../code/inline.ts'
import type { Language } from '../programs/spec.ts'
import { joined, unknown, type Value } from '../programs/value.ts'
import { runShell } from './bash.ts'
import { notePatch } from './patch.ts'
import type { Scope } from './scope.ts'
import { runFilesIn } from './scripts.ts'
import { runWindows } from './windows.ts'

/** Follows text in one of the languages that we read, and gives what it prints. */
export function runIn(language: Language, scope: Scope, code: Value): Value {
  const output = runText(language, scope, code)
  return code.files ? joined([output, runFilesIn(scope, code, language)]) : output
}

function runText(language: Language, scope: Scope, code: Value): Value {
  switch (language) {
    case 'sh':
      return runShell(scope, code)
    case 'powershell':
    case 'cmd':
      return runWindows(scope, code, language === 'cmd')
    case 'code':
      return followCode(scope, code)
    case 'awk':
      return followAwk(scope, code)
    case 'patch':
      notePatch(scope, code)
      return unknown()
  }
}
