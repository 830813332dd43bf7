import { within } from './limits.ts'
import { has, parseOptions, valuesOf } from './options.ts'
import { absolute } from './paths.ts'
import { listingOf } from './run.ts'
import { assign, CWD, cwdOf, type Handler, lookup, type Run, type Scope, setArguments, subshell } from './scope.ts'
import { runShell } from './shell.ts'
import { runScript } from './shells.ts'
import { table } from './table.ts'
import { spend } from './trace.ts'
import { bits, joined, known, pieces, retext, unknown, type Value } from './value.ts'
import { setVariable, variable } from './variables.ts'

const MOST_LINES_APART = 16

/** Moves a scope to another directory. */
export function changeDirectory(scope: Scope, target: Value): void {
  if (target.unknown || target.glob) scope.trace.opaque = true
  const from = cwdOf(scope)
  within('characters in one path', from.length + target.text.length)
  spend(scope.trace, 'words', from.length >> 4)
  assign(scope, 'OLDPWD', known(from))
  assign(scope, CWD, known(absolute(target.text, from)))
}

/** Splits `NAME=value`. */
export function setting(word: Value): [string, Value] | undefined {
  const equals = word.text.indexOf('=')
  if (equals < 0) return undefined
  return [word.text.slice(0, equals), { ...retext(word, word.text.slice(equals + 1)), items: word.items }]
}

function cd({ program, args, scope }: Run): Value {
  const [target] = parseOptions(args).operands
  if (program === 'pushd') assign(scope, 'DIRSTACK', { ...known(cwdOf(scope)), content: lookup(scope, 'DIRSTACK') })
  const back = program === 'popd' ? 'DIRSTACK' : target?.text === '-' ? 'OLDPWD' : undefined
  const destination = back ? variable(scope, back, `$${back}`) : (target ?? variable(scope, 'HOME', ''))
  if (program === 'popd') assign(scope, 'DIRSTACK', destination.content ?? unknown())
  changeDirectory(scope, destination)
  return known('')
}

function declare({ program, args, scope }: Run): Value {
  const options = parseOptions(args)
  // A name reference makes later assignments land elsewhere, and an integer evaluates them.
  if (has(options, '-n -i') && program !== 'export') scope.trace.opaque = true
  if (options.operands.length === 0)
    return unknown(has(options, '-f -F') || program === 'local' ? 0 : bits('environment'))
  if (has(options, '-p')) return joined(options.operands.map(({ text }) => variable(scope, text, text)))
  for (const operand of options.operands) {
    const pair = setting(operand)
    if (pair) setVariable(scope, pair[0], pair[1], program === 'export' || has(options, '-x'))
    else if (program === 'export') scope.trace.steered = true
  }
  return known('')
}

function readInto({ program, args, scope }: Run): Value {
  const options = parseOptions(args, program === 'read' ? '-d -n -N -p -t -u -i' : '-d -n -O -s -u -C -c')
  const { operands } = options
  const [descriptor] = valuesOf(options, '-u')
  const input = descriptor ? (lookup(scope, `&${descriptor.text}`) ?? unknown()) : scope.stdin
  // Trimming and backslashes may change a line, so only the names that a search found count as known.
  const lines = pieces({ ...input, unknown: input.unknown || !input.glob || options.flags.length > 1 }, /[\n\0]/)
  const whole = { ...joined(lines, ' '), from: input.from, unknown: true, items: lines.length > 0 ? lines : undefined }
  for (const { text: name } of operands) {
    setVariable(scope, name, whole)
    // In a loop it takes each line in turn.
    if (program === 'read' && operands.length === 1 && lines.length > 0 && lines.length <= MOST_LINES_APART)
      scope.variables.set(name, lines)
  }
  return known('')
}

/** The shell's own commands that change its state or run text. */
export const builtinHandler = table<Handler>(() => ({
  'cd pushd popd chdir': cd,
  'export declare typeset local readonly': declare,
  'read mapfile readarray': readInto,
  unset({ args, scope }) {
    const options = parseOptions(args)
    if (!has(options, '-f')) for (const { text } of options.operands) setVariable(scope, text, known(''))
    return known('')
  },
  set({ args, scope }) {
    const { operands } = parseOptions(args, '-o', 0)
    if (operands.length > 0 && operands[0]?.text[0] !== '+') setArguments(scope, operands)
    return args.length === 0 ? unknown(bits('environment')) : known('')
  },
  shift({ args, scope }) {
    const items = lookup(scope, '@')?.items
    if (items) setArguments(scope, items.slice(Number(args[0]?.text ?? 1)))
    return known('')
  },
  alias({ args, scope }) {
    for (const pair of args.map(setting)) if (pair) scope.trace.aliases.set(...pair)
    scope.trace.steered ||= args.length > 0
    return undefined
  },
  eval(run) {
    Object.assign(listingOf(run), { wrapper: true, args: [] })
    return runShell(run.scope, joined(run.args[0]?.text === '--' ? run.args.slice(1) : run.args, ' '))
  },
  trap({ args, scope }) {
    const [code, signal] = parseOptions(args).operands
    return code && signal && code.text !== '-' ? runShell(subshell(scope), code) : undefined
  },
  'source .': (run) => run.args[0] && runScript(run, run.args[0], run.args.slice(1), runShell),
}))
