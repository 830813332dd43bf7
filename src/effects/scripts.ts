// Script files that a call runs.
import type { Language } from '../programs/spec.ts'
import { unknown, type Value } from '../programs/value.ts'
import { execute, runShell } from './bash.ts'
import { runIn } from './languages.ts'
import { contentOf, pathsOf, streamOf } from './paths.ts'
import { read } from './reads.ts'
import { type Scope, setArguments, subshell } from './scope.ts'

/** Lists a script, and gives its text if this call supplies it. */
function scriptText(scope: Scope, file: Value): Value | undefined {
  const { findings } = scope
  const path = pathsOf(scope, file).at(-1)
  const text = streamOf(scope, file) ?? (path ? contentOf(findings, path) : undefined)
  if (path) findings.scripts.add(path)
  if (!text && !path) findings.opaque = true
  return text
}

/** Runs a script file. With no `language`, the file is the program itself. */
export function runFile(scope: Scope, file: Value, args: Value[], language?: Language): Value | undefined {
  const text = scriptText(scope, file)
  if (!text) return undefined
  const inner = subshell(scope, { stdin: text === scope.stdin ? unknown() : scope.stdin })
  setArguments(inner, args)
  if (language || !/^#!(?!.*sh\b)/.test(text.text)) return runIn(language ?? 'sh', inner, text)
  execute(scope, { ...text, unknown: true })
  return undefined
}

/** Runs a script in this very shell. */
export function sourceFile(scope: Scope, file: Value, args: Value[]): Value | undefined {
  const text = scriptText(scope, file)
  if (!streamOf(scope, file)) {
    read(scope, file)
    scope.findings.envAltered = true
  }
  if (text && args.length > 0) setArguments(scope, args)
  return text && runShell(scope, text)
}
