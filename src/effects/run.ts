import { archiveHandler } from './archives.ts'
import { builtinHandler } from './builtins.ts'
import { copyHandler } from './copies.ts'
import type { Command } from './effects.ts'
import { fileHandler } from './file-commands.ts'
import { finderHandler } from './finders.ts'
import { git } from './git.ts'
import { GUARD, noteGuardFiles } from './guard-calls.ts'
import { interpreterHandler } from './interpreters.ts'
import { networkHandler } from './network.ts'
import { absolute, baseName } from './paths.ts'
import { knownOutput, printerHandler } from './printers.ts'
import { singleQuoted } from './quote.ts'
import { cwdOf, deeper, type Handler, type Run, type Scope } from './scope.ts'
import { execute, runShell } from './shell.ts'
import { runScript, shellHandler } from './shells.ts'
import { among } from './table.ts'
import { filesMatching, pathsOf, spend, spendText } from './trace.ts'
import { bits, fromAll, joined, known, textsOf, unknown, type Value } from './value.ts'
import { windowsHandler } from './windows.ts'
import { unfamiliar, wrapperHandler } from './wrappers.ts'

const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/[^/]+$|^[a-z]:\/(windows|program files)/i
/** Whatever their arguments turn out to be, they only print or compare them. */
const INDIFFERENT = 'echo : true false basename dirname'

/** A program's bare name, however it is spelled. */
export function programName(spelled: string): string {
  const name = baseName(spelled.replaceAll('\\', '/')).toLowerCase()
  // The package and each platform's build are all the one program.
  if (name.startsWith(GUARD) || name === 'agent-hooks') return GUARD
  return name.includes('.') ? name.replace(/\.(exe|cmd|bat|com)$/, '') || name : name
}

/** What is known of the program, if anything. */
export function handlerFor(program: string): Handler | undefined {
  if (program === 'git') return git
  return (
    printerHandler(program) ??
    builtinHandler(program) ??
    fileHandler(program) ??
    wrapperHandler(program) ??
    finderHandler(program) ??
    shellHandler(program) ??
    copyHandler(program) ??
    networkHandler(program) ??
    archiveHandler(program) ??
    windowsHandler(program) ??
    interpreterHandler(program)
  )
}

/** The listing of the command being run. A handler asks before it starts any other. */
export const listingOf = ({ scope }: Run): Command => scope.trace.commands.at(-1) as Command

/** Lists a command and follows what it does. Gives what it prints. */
export function runCommand(scope: Scope, [name, ...args]: Value[]): Value {
  if (!name) return known('')
  const { trace, stdin } = scope
  spend(trace, 'commands, loop rounds included')
  spend(trace, 'words', args.length)
  for (const { text } of [stdin, ...args]) spendText(scope, text.length)
  const alias = trace.aliases.get(name.text)
  if (alias && !scope.via.includes(name.text)) {
    const quoted = args.map((arg) => ({ ...arg, text: singleQuoted(arg.text) }))
    runShell({ ...scope, via: [...scope.via, name.text] }, joined([alias, ...quoted], ' '))
  }
  execute(scope, name.glob ? { ...name, unknown: true } : name)
  // zsh spells a program's full path as `=name`.
  const program = programName((name.glob && pathsOf(scope, name)[0]) || name.text.slice(name.text[0] === '=' ? 1 : 0))
  const cwd = cwdOf(scope)
  const command: Command = { program, args: textsOf(args), cwd }
  // A file named like an option becomes one when a bare glob matches it.
  const mayGainOptions =
    args.some((arg) => arg.glob && '*?[-'.includes(arg.text[0] ?? '/')) &&
    filesMatching(trace, `${cwd}/-*`)?.length !== 0
  const uncertain = mayGainOptions || name.unknown || (args.some((arg) => arg.unknown) && !among(INDIFFERENT, program))
  if (uncertain) trace.opaque = true
  if (uncertain || scope.indirect) command.indirect = true
  if (scope.implied) command.implied = true
  if (scope.via.length > 0) command.via = scope.via
  if (scope.env) command.env = scope.env
  if (stdin.text) command.stdin = stdin.text
  const path = name.text.includes('/') || name.text.includes('\\') ? absolute(name.text, cwd) : undefined
  if (path && !SYSTEM_FOLDER.test(path)) command.path = path
  trace.commands.push(command)

  const run = { program, args, scope }
  const handler = handlerFor(program) ?? unfamiliar
  const output = handler(run)
  if (!output || handler === unfamiliar) noteGuardFiles(trace, command)
  if (command.path) {
    runScript(run, name, args)
    // A link or a copy is still the program that it was made from.
    const original = programName(trace.originals.get(command.path) ?? pathsOf(scope, name).at(-1) ?? program)
    if (original !== program) runCommand(deeper(scope, { implied: true }), [known(original), ...args])
  }
  return knownOutput(command) ?? output ?? unknown((stdin.from | fromAll(args)) & bits('download', 'decoded'))
}
