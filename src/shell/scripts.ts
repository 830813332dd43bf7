// The code that a call runs, as text or from a file, and the reader that each language goes to.

import { baseName } from '../base/paths.ts'
import { among, table } from '../base/table.ts'
import { followAwk } from '../code/awk.ts'
import { followCode, followCodeFile } from '../code/follow.ts'
import { programNamed } from '../programs/index.ts'
import type { CodeLanguage, Language } from '../programs/spec.ts'
import { fromAll, joined, known, unknown, type Value, wordsOf } from '../programs/value.ts'
import type { Step, TextFile } from '../tasks/step.ts'
import { execute, runShell } from './bash.ts'
import { forgetEmptyVariables, resume } from './certainty.ts'
import { isElsewhere } from './machines.ts'
import { notePatch } from './patch.ts'
import { contentWritten, parentOf, pathsOf, streamOf } from './paths.ts'
import { read } from './reads.ts'
import {
  assign,
  CWD,
  isVetted,
  lookup,
  newProcess,
  type Scope,
  setArguments,
  subshell,
  workingFolder,
} from './scope.ts'
import { filesIn, inScript, openOnDisk } from './script-files.ts'
import { shellOf } from './shell.ts'
import { withEnvironment } from './variables.ts'
import { runWindows } from './windows.ts'

/** A larger program is a bundle, and costs more to read than a shell script of its size. */
const MAX_CODE_CHARS = 2 ** 17

const byExtension = table<Language>(() => ({
  ps1: 'powershell',
  'bat cmd': 'cmd',
  py: 'python',
  'js mjs cjs ts mts': 'javascript',
  'rb pl php': 'perl',
}))

const isCode = (language?: Language): language is CodeLanguage => among('python javascript perl code', language ?? '')

/** The language of a file that is run as a program. The system gives one with no `#!` to the shell. */
function languageOf({ path, text }: TextFile): Language | undefined {
  if (!text.startsWith('#!')) return byExtension(path.slice(path.lastIndexOf('.') + 1).toLowerCase()) ?? 'sh'
  const words = text.slice(2, 200).split('\n', 1)[0]?.split(' ') ?? []
  return words.map((word) => programNamed(baseName(word))?.spec.language).find(Boolean)
}

function followText(scope: Scope, file: TextFile, language: Language | undefined): Value {
  if (!isCode(language)) return language ? runIn(language, scope, known(file.text)) : unknown()
  const isCut = file.text.length > MAX_CODE_CHARS
  const text = isCut ? file.text.slice(0, file.text.lastIndexOf('\n', MAX_CODE_CHARS) + 1) : file.text
  scope.scripts.isCut ||= isCut
  return followCodeFile({ ...file, text }, language, shellOf(scope))
}

/** Follows a script in a process of its own, and gives the origins of what it prints. */
const runApart = (scope: Scope, follow: (inner: Scope) => Value): Value =>
  unknown(follow(subshell(scope, { calls: [], process: newProcess(scope.process) })).from)

function runOpened(outer: Scope, file: TextFile, args: Value[], language = languageOf(file)): Value {
  return inScript(outer, file, args, (scope) =>
    runApart(scope, (inner) => {
      setArguments(inner, args)
      for (const name of ['0', 'BASH_SOURCE', 'PSCOMMANDPATH']) assign(inner, name, known(file.path))
      assign(inner, 'PSSCRIPTROOT', known(parentOf(file.path)))
      return followText(inner, file, language)
    }),
  )
}

/** Follows the files whose content is run as code, as in `cat x.sh | sh`. */
function runFilesIn(scope: Scope, code: Value, language: Language): Value {
  const args = lookup(scope, '@')?.items ?? []
  const files = filesIn(scope, code)
  return unknown(fromAll(files.map((file) => runOpened({ ...scope, stdin: unknown() }, file, args, language))))
}

/** Follows one step of a task, such as a line of a recipe. */
export function runStep(outer: Scope, step: Step): Value {
  const args = wordsOf(step.args ?? [])
  return inScript(outer, step, args, (scope) =>
    runApart(scope, (inner) => {
      assign(inner, CWD, known(step.cwd))
      setArguments(inner, args)
      const env = (step.env ?? []).map(([name, text]): [string, Value] => [name, known(text)])
      return followText(withEnvironment(inner, env), step, step.text.startsWith('#!') ? languageOf(step) : 'sh')
    }),
  )
}

/** Lists a script, and gives the text that this call supplies for it and what it holds on disk. */
function scriptText(scope: Scope, file: Value): { supplied?: Value; onDisk?: TextFile } {
  const { findings } = scope
  const path = pathsOf(scope, file).at(-1)
  const supplied = streamOf(scope, file) ?? (path ? contentWritten(scope, path) : undefined)
  if (path) findings.scripts.add(path)
  if (!supplied && !path) findings.opaque = true
  const isThere = path !== undefined && !findings.replaced.has(path) && !isElsewhere(scope, path)
  return { supplied, onDisk: isThere ? openOnDisk(scope, path) : undefined }
}

function runSupplied(scope: Scope, text: Value, args: Value[], language?: Language): Value | undefined {
  const inner = subshell(scope, { stdin: text === scope.stdin ? unknown() : scope.stdin })
  setArguments(inner, args)
  const chosen = language ?? languageOf({ path: '', text: text.text })
  if (chosen) return runIn(chosen, inner, text)
  execute(scope, { ...text, unknown: true })
  return undefined
}

/** Runs a script file. With no `language`, the file is the program itself. */
export function runFile(scope: Scope, file: Value, args: Value[], language?: Language): Value | undefined {
  const { supplied, onDisk } = scriptText(scope, file)
  const outputs = [
    onDisk && runOpened(scope, onDisk, args, language),
    supplied && runSupplied(scope, supplied, args, language),
  ]
  return onDisk || supplied ? joined(outputs.filter((output) => output !== undefined)) : undefined
}

function sourceOpened(outer: Scope, file: TextFile, args: Value[]): Value {
  const [cwd, caller] = [workingFolder(outer), lookup(outer, 'BASH_SOURCE') ?? unknown()]
  assign(outer, 'BASH_SOURCE', known(file.path))
  const output = inScript(outer, file, args, (scope) =>
    runIn(file.path.endsWith('.ps1') ? 'powershell' : 'sh', scope, known(file.text)),
  )
  assign(outer, 'BASH_SOURCE', caller)
  resume(outer, isVetted(outer) ? 'return' : undefined)
  if (!isVetted(outer) && workingFolder(outer).unknown) assign(outer, CWD, cwd)
  return unknown(output.from)
}

/** Runs a script in this very shell. */
export function sourceFile(scope: Scope, file: Value, args: Value[]): Value | undefined {
  const { supplied, onDisk } = scriptText(scope, file)
  if (!streamOf(scope, file)) {
    if (!isVetted(scope)) read(scope, file)
    scope.findings.envAltered = true
  }
  if ((supplied || onDisk) && args.length > 0) setArguments(scope, args)
  if (!supplied && !onDisk && isVetted(scope)) forgetEmptyVariables(scope)
  const output = onDisk && sourceOpened(scope, onDisk, args)
  return supplied ? runIn('sh', scope, supplied) : output
}

/** Follows text in one of the languages that we read, and gives what it prints. */
export function runIn(language: Language, scope: Scope, code: Value): Value {
  const output = runText(language, scope, code)
  return code.files ? joined([output, runFilesIn(scope, code, language)]) : output
}

function runText(language: Language, scope: Scope, code: Value): Value {
  if (language === 'sh') return runShell(scope, code)
  if (language === 'powershell' || language === 'cmd') return runWindows(scope, code, language === 'cmd')
  if (language === 'patch') {
    notePatch(scope, code)
    return unknown()
  }
  scope.budget.spend('text', code.text.length)
  const shell = shellOf(scope)
  return language === 'awk' ? followAwk(code, shell) : followCode(code, language, shell)
}
