import { has, parseOptions, valuesOf } from './options.ts'
import { listingOf } from './run.ts'
import { assign, type Handler, lookup, type Run, type Scope, setArguments, subshell } from './scope.ts'
import { execute, runShell } from './shell.ts'
import { among } from './table.ts'
import { contentOf, pathsOf, read, streamOf } from './trace.ts'
import { bits, retext, unknown, type Value } from './value.ts'

/** Follows code in some language, and gives what it prints. */
export type Language = (scope: Scope, code: Value) => Value

/**
 * Runs a script file. Its text is followed only if this call supplies it: one already on disk is listed in `scripts`.
 * With no `language`, the file is the program itself.
 */
export function runScript({ program, scope }: Run, file: Value, args: Value[], language?: Language): Value | undefined {
  const sourced = program === 'source' || program === '.'
  const path = pathsOf(scope, file).at(-1)
  const supplied = streamOf(scope, file) ?? (path ? contentOf(scope.trace, path) : undefined)
  if (path) scope.trace.scripts.add(path)
  if (sourced && path) {
    read(scope, file)
    scope.trace.steered = true
  }
  if (!supplied && !path) scope.trace.opaque = true
  if (!supplied) return undefined
  const inner = sourced ? scope : subshell(scope, { stdin: supplied === scope.stdin ? unknown() : scope.stdin })
  if (args.length > 0 || !sourced) setArguments(inner, args)
  if (language || !/^#!(?!.*sh\b)/.test(supplied.text)) return (language ?? runShell)(inner, supplied)
  execute(scope, { ...supplied, unknown: true })
  return undefined
}

function shell(run: Run): Value | undefined {
  const { program, scope } = run
  const args = run.args.map((arg) => (/^\+[a-zA-Z]$/.test(arg.text) ? retext(arg, `-${arg.text.slice(1)}`) : arg))
  const options = parseOptions(args, '-o -O --rcfile --init-file', 0)
  const listing = listingOf(run)
  // Their syntax only resembles what is parsed here.
  if (among('fish csh tcsh', program)) scope.trace.opaque = true
  if (has(options, '-n --version --help') && !run.args.some(({ text }) => text === '+n')) return undefined
  const startup = [...valuesOf(options, '--rcfile --init-file'), lookup(scope, 'BASH_ENV') ?? []].flat()
  for (const file of startup) runScript(run, file, [], runShell)
  const [first, ...rest] = options.operands
  const inline = has(options, '-c --command')
  if (!inline && first && !has(options, '-s') && first.text !== '-') return runScript(run, first, rest, runShell)
  if (startup.length === 0) Object.assign(listing, { wrapper: true, args: options.flags.map(({ name }) => name) })
  const inner = subshell(scope, { via: [...scope.via, program], stdin: inline ? scope.stdin : unknown() })
  setArguments(inner, inline ? rest.slice(1) : options.operands)
  if (inline && rest[0]) assign(inner, '0', rest[0])
  const code = inline ? (valuesOf(options, '--command')[0] ?? first ?? unknown(bits('input'))) : scope.stdin
  return runShell(inner, code)
}

/** The POSIX shells, and those near enough to be read as one. */
export const shellHandler = (program: string): Handler | undefined =>
  among('sh bash zsh dash ash ksh ksh93 mksh rbash yash fish csh tcsh', program) ? shell : undefined
