// The shell's own commands that change its state or run text.

import { within } from '../base/limits.ts'
import { absolute, baseName } from '../base/paths.ts'
import { table } from '../base/table.ts'
import { isWild } from '../base/wildcard.ts'
import { listAsWrapper, splitAtOperand } from '../programs/arguments.ts'
import type { Call } from '../programs/spec.ts'
import {
  joined,
  known,
  originMask,
  pieces,
  setting,
  textsOf,
  unknown,
  type Value,
  withText,
} from '../programs/value.ts'
import { runShell } from './bash.ts'
import { isUnknownPath, locate } from './paths.ts'
import { assign, CWD, isGuarded, isVetted, lookup, type Scope, setArguments, subshell, workingFolder } from './scope.ts'
import { runIn, sourceFile } from './scripts.ts'
import { setVariable, variable } from './variables.ts'

type Builtin = (call: Call, scope: Scope) => Value | undefined

const MAX_LINES_APART = 16

/** Moves a scope to another directory. */
export function changeDirectory(scope: Scope, target: Value, ifFailed?: string): void {
  const isWildcard = target.glob && isWild(target.text)
  if (target.unknown || isWildcard) scope.findings.opaque = true
  const from = workingFolder(scope)
  within('pathLength', from.text.length + target.text.length)
  scope.budget.spend('words', from.text.length >> 4)
  assign(scope, 'OLDPWD', from)
  const isLost = (isWildcard || isUnknownPath(scope, target)) && isVetted(scope)
  assign(scope, CWD, { ...known(absolute(target.text, from.text)), unknown: isLost, ifFailed })
}

/** Commands are taken to succeed, but a `cd` may fail if its folder is neither there nor named by an earlier command. */
function mayFail(scope: Scope, target: Value): boolean {
  if (isGuarded(scope) || target.unknown || target.glob) return false
  // What `mktemp` names is there, unless that failed.
  if (target.isFresh) return target.ifFailed === ''
  const { path, isHere } = locate(scope, target.text)
  if (!isHere || scope.disk.isFolder(path)) return false
  return !scope.findings.commands.slice(0, -1).some(({ args }) => args.some((arg) => arg.includes(baseName(path))))
}

function destination({ program, operands: [target] }: Call, scope: Scope): Value {
  if (program === 'popd') return variable(scope, 'DIRSTACK', '$DIRSTACK')
  if (target?.text === '-') return variable(scope, 'OLDPWD', '$OLDPWD')
  return target ?? variable(scope, 'HOME', '')
}

const cd: Builtin = (call, scope) => {
  const here = workingFolder(scope)
  if (call.program === 'pushd') assign(scope, 'DIRSTACK', { ...here, content: lookup(scope, 'DIRSTACK') })
  const target = destination(call, scope)
  if (call.program === 'popd') assign(scope, 'DIRSTACK', target.content ?? unknown())
  changeDirectory(scope, target, mayFail(scope, target) ? here.text : undefined)
  // With a variable that turns out to be empty, `cd` succeeds and stays where it is.
  const name = target.unknown ? /^\$\{?([A-Za-z_]\w*)\}?$/.exec(target.text)?.[1] : undefined
  const mayBeEmpty = name !== undefined && target === call.operands[0] && !lookup(scope, name)
  if (mayBeEmpty && !scope.place.world.env[name] && !isVetted(scope)) scope.variables.get(CWD)?.push(here)
  return known('')
}

const declare: Builtin = (call, scope) => {
  const { program, operands } = call
  const { findings } = scope
  const exports = program === 'export' || call.has('-x')
  // A name reference makes later assignments land elsewhere, and an integer evaluates them.
  if (call.has('-n -i') && program !== 'export') findings.opaque = true
  if (operands.length === 0) return unknown(call.has('-f -F') || program === 'local' ? 0 : originMask('environment'))
  if (call.has('-p')) return joined(operands.map(({ text }) => variable(scope, text, text)))
  for (const operand of operands) {
    const [name, value] = setting(operand) ?? [operand.text]
    if (value) setVariable(scope, name, value, exports)
    else if (program === 'local' && isVetted(scope)) assign(scope, name, unknown(0, `$${name}`))
    else if (exports) findings.envAltered = true
    if (exports) scope.process.exported.add(name)
  }
  return known('')
}

const readInto: Builtin = (call, scope) => {
  const { program, operands } = call
  const [descriptor] = call.values('-u')
  const input = descriptor ? (lookup(scope, Number(descriptor.text)) ?? unknown()) : scope.stdin
  // `read` trims a line and takes backslashes out of it. Only the glob that stands for a search's files is unchanged.
  const lines = pieces({ ...input, unknown: input.unknown || !input.glob || call.options.length > 1 }, /[\n\0]/)
  const whole = {
    ...withText(input, joined(lines, ' ').text),
    files: undefined,
    glob: joined(lines).glob,
    unknown: true,
    items: lines.length > 0 ? lines : undefined,
  }
  const takesLinesInTurn = program === 'read' && operands.length === 1 && lines.length <= MAX_LINES_APART
  for (const { text: name } of operands) {
    setVariable(scope, name, whole)
    if (takesLinesInTurn && lines.length > 0) scope.variables.set(name, lines)
  }
  return known('')
}

export const builtinNamed = table<Builtin>(() => ({
  'cd pushd popd chdir': cd,
  'export declare typeset local readonly': declare,
  'read mapfile readarray': readInto,
  pwd: (_, scope) => joined([workingFolder(scope), known('\n')]),
  unset(call, scope) {
    if (!call.has('-f')) for (const { text } of call.operands) setVariable(scope, text, known(''))
    return known('')
  },
  set(call, scope) {
    const { rest } = splitAtOperand(call)
    scope.process.checksErrors ||= call.has('-e') || textsOf(call.values('-o')).includes('errexit')
    if (rest.length > 0 && rest[0]?.text[0] !== '+') setArguments(scope, rest)
    return call.args.length === 0 ? unknown(originMask('environment')) : known('')
  },
  shift({ args }, scope) {
    const items = lookup(scope, '@')?.items
    if (items) setArguments(scope, items.slice(Number(args[0]?.text ?? 1)))
    return known('')
  },
  alias({ args }, scope) {
    for (const pair of args.map(setting)) if (pair) scope.process.aliases.set(...pair)
    scope.findings.envAltered ||= args.length > 0
    return undefined
  },
  eval(call, scope) {
    listAsWrapper(call, 0)
    return runIn('sh', scope, joined(call.args[0]?.text === '--' ? call.args.slice(1) : call.args, ' '))
  },
  trap({ operands: [code, signal] }, scope) {
    if (!code || !signal || code.text === '-') return undefined
    scope.process.traps.push({ code, script: scope.script })
    return runShell(subshell(scope), code)
  },
  'source .': ({ args: [file, ...args] }, scope) => file && sourceFile(scope, file, args),
}))
