// One simple command: it is listed, and then followed as its program's spec says.

import { absolute } from '../base/paths.ts'
import { singleQuoted } from '../base/quote.ts'
import { among } from '../base/table.ts'
import type { Command } from '../match/command.ts'
import { argumentsFrom } from '../programs/arguments.ts'
import { useFiles } from '../programs/file-use.ts'
import { programName, programNamed } from '../programs/index.ts'
import { fitsAny, parsed } from '../programs/matching.ts'
import type { Call, Shell, Spec } from '../programs/spec.ts'
import { guardFilesNamed, guessInner } from '../programs/unknown.ts'
import { fromAll, joined, known, originMask, textsOf, unknown, type Value } from '../programs/value.ts'
import { unwrap } from '../programs/wrap.ts'
import { execute, runShell } from './bash.ts'
import { builtinNamed } from './builtins.ts'
import { noteUse } from './exposure.ts'
import { localFolder } from './machines.ts'
import { filesMatching, pathsOf } from './paths.ts'
import { isGivenProse } from './prose.ts'
import { cwdOf, deeper, isVetted, type Scope, workingFolder } from './scope.ts'
import { sourceOf } from './script-files.ts'
import { runFile } from './scripts.ts'
import { shellOf } from './shell.ts'
import { environmentIn } from './variables.ts'

const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/[^/]+$|^[a-z]:\/(windows|program files)/i

function expandAlias(scope: Scope, name: Value, args: Value[]): void {
  const alias = scope.process.aliases.get(name.text)
  if (!alias || scope.via.includes(name.text)) return
  const quoted = args.map((arg) => ({ ...arg, text: singleQuoted(arg.text) }))
  runShell({ ...scope, via: [...scope.via, name.text] }, joined([alias, ...quoted], ' '))
}

/** A file named like an option becomes one when a bare glob matches it. */
const mayGainOptions = (scope: Scope, args: Value[]): boolean =>
  args.some((arg) => arg.glob && '*?[-'.includes(arg.text[0] ?? '/')) &&
  filesMatching(scope, `${cwdOf(scope)}/-*`)?.length !== 0

function listCommand(scope: Scope, name: Value, args: Value[]): Command {
  // zsh spells a program's full path as `=name`.
  const program = programName((name.glob && pathsOf(scope, name)[0]) || name.text.slice(name.text[0] === '=' ? 1 : 0))
  const command: Command = { program, args: textsOf(args), cwd: localFolder(scope) }
  const hasUnknownArgument = args.some((arg) => arg.unknown) && !programNamed(program)?.spec.ignoresArguments
  const isUncertain = name.unknown || hasUnknownArgument || mayGainOptions(scope, args)
  const env = environmentIn(scope)
  const path = name.text.includes('/') || name.text.includes('\\') ? absolute(name.text, command.cwd) : undefined
  if (isUncertain) scope.findings.opaque = true
  if (isUncertain || scope.indirect) command.indirect = true
  if (scope.implied) command.implied = true
  if (scope.via.length > 0) command.via = scope.via
  if (env) command.env = env
  if (scope.script) command.source = sourceOf(scope.script)
  if (scope.stdin.text) command.stdin = scope.stdin.text
  if (path && !SYSTEM_FOLDER.test(path)) command.path = path
  scope.findings.commands.push(command)
  return command
}

/** Gives the program's output if its spec accounts for what it does with its arguments. */
function follow(call: Call, scope: Scope, shell: Shell, spec: Spec): Value | undefined {
  spec.target?.(call, shell)
  if (spec.takesProse && isGivenProse(call, scope.stdin) && !isVetted(scope))
    scope.findings.executes |= originMask('prose')
  if (spec.isTest && call.args.some((arg) => arg.ifFailed !== undefined)) scope.process.checksErrors = true
  if (spec.follow) return spec.follow(call, shell)
  if (spec.files) return useFiles(call, shell, spec.files)
  return spec.wraps ? unwrap(call, shell, spec.wraps) : builtinNamed(call.program)?.(call, scope)
}

/** What a command is known to print although it cannot be worked out: a credential, or some absolute path. */
function knownOutput(command: Command, spec: Spec | undefined): Value | undefined {
  const isHelp = among('--help help', command.args.at(-1) ?? '')
  if (!isHelp && fitsAny(spec?.printsSecret, command)) return unknown(originMask('secret-value'))
  return fitsAny(spec?.printsFolder, command) ? { ...known(`/<${command.program}>\n`), standsIn: true } : undefined
}

/** A program named by its path may be a script, or a link to or a copy of another program. */
function followProgramFile(scope: Scope, name: Value, { program, args }: Call, path: string): Value | undefined {
  const output = runFile(scope, name, args)
  const original = programName(scope.files.originals.get(path) ?? pathsOf(scope, name).at(-1) ?? program)
  if (original !== program) runCommand(deeper(scope, { implied: true }), [known(original), ...args])
  return output
}

/** In a vetted script an unknown value must raise no alarm, so the variables' names are taken out of the arguments. */
function hideUnknown(scope: Scope, { command, args }: Call, spec: Spec | undefined): void {
  if (!(args.some((arg) => arg.unknown) || workingFolder(scope).unknown) || !isVetted(scope)) return
  if (spec?.harmsOnlyNamed?.(command.args)) command.unsure = true
  else
    command.args = command.args.map((text, at) =>
      args[at]?.unknown ? text.replace(/\$\{.*\}|\$[\w@*]+/gs, '…') : text,
    )
}

/** Lists a command and follows what it does. Gives what it prints. */
export function runCommand(scope: Scope, [name, ...args]: Value[]): Value {
  if (!name) return known('')
  const { stdin } = scope
  scope.budget.spend('commands')
  scope.budget.spend('words', args.length)
  for (const { text } of [stdin, ...args]) scope.budget.spend('text', text.length)
  expandAlias(scope, name, args)
  execute(scope, name.glob ? { ...name, unknown: true } : name)

  const command = listCommand(scope, name, args)
  const call: Call = { ...argumentsFrom(args, parsed(command)), program: command.program, command }
  const spec = programNamed(command.program)?.spec
  const shell = shellOf(scope)
  const followed = spec && follow(call, scope, shell, spec)
  noteUse(scope, call)
  const guessed = !spec || fitsAny(spec.mayWrap, command) ? guessInner(call, shell) : undefined
  if (!followed)
    for (const path of guardFilesNamed(command, scope.place))
      if (!scope.findings.reads.has(path)) scope.findings.writes.add(path)
  const scripted = command.path ? followProgramFile(scope, name, call, command.path) : undefined
  if (scope.script) hideUnknown(scope, call, spec)
  const passedOn = (stdin.from | fromAll(args)) & originMask('download', 'decoded')
  const output = knownOutput(command, spec) ?? followed ?? guessed ?? unknown(passedOn | (scripted?.from ?? 0))
  if (spec?.makesTemporary && !output.unknown) scope.files.temporary.add(absolute(output.text.trim(), command.cwd))
  // What a wrapper's command printed, or a word that is echoed, has its own pipeline already.
  const isOwn = !output.printedBy || output.printedBy === stdin.printedBy
  return isOwn ? { ...output, printedBy: [...(stdin.printedBy ?? []), call] } : output
}
