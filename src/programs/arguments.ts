import { among } from '../base/table.ts'
import { type CommandLine, type Option, operandsIn } from '../match/command-line.ts'
import type { Call, Shell, When } from './spec.ts'
import { type Value, withText } from './value.ts'

/** A command's sorted arguments, each with where it came from. Options are named in space-separated lists. */
export interface Arguments extends CommandLine {
  args: Value[]
  operands: Value[]
  has(options?: When): boolean
  values(options?: string): Value[]
  /** Only those from one index among `args` up to another. */
  between(from: number, to?: number): Arguments
}

/** A long option that the spec does not list may be short for a wanted one. */
function isOneOf(wanted: string, { names, known, cluster, shortFor = [] }: Option): boolean {
  const isShortened = (name: string) => !known && name[1] === '-' && ` ${wanted}`.includes(` ${name}`)
  return (
    !cluster &&
    (names.some((name) => among(wanted, name) || isShortened(name)) || shortFor.some((name) => among(wanted, name)))
  )
}

export function argumentsFrom(args: Value[], line: CommandLine): Arguments {
  const { options, words } = line
  const givenValue = ({ at, value = '' }: Option): Value =>
    value === args[at + 1]?.text ? (args[at + 1] as Value) : withText(args[at] as Value, value)
  return {
    args,
    options,
    words,
    operands: operandsIn(line).map(({ at }) => args[at] as Value),
    has: (wanted = '') => wanted === true || options.some((option) => isOneOf(wanted, option)),
    values: (wanted = '') => options.filter((it) => it.value !== undefined && isOneOf(wanted, it)).map(givenValue),
    between(from, to = args.length) {
      const isWithin = ({ at }: { at: number }) => at >= from && at < to
      return argumentsFrom(args, { options: options.filter(isWithin), words: words.filter(isWithin) })
    },
  }
}

/** For a program whose options end at its first operand: those options, and the words from there on. */
export function splitAtOperand(call: Arguments): { own: Arguments; rest: Value[] } {
  const start = operandsIn(call)[0]?.at ?? call.args.length
  return { own: call.between(0, start), rest: call.args.slice(start) }
}

/** Lists the command as one that only starts another, with its first `own` arguments. */
export function listAsWrapper({ command }: Call, own: number): void {
  command.wrapper = true
  command.args = command.args.slice(0, own)
}

/** Notes a script or query that is not what it seems, since it is a glob that the shell replaces with files' names. */
export function doubtIfExpanded(code: Value | undefined, shell: Shell): void {
  if (code?.glob && shell.matching(code)?.length !== 0) shell.runUnknown()
}

/** Follows the command that this one amounts to. */
export const restate = (shell: Shell, argv: Value[]): Value => shell.inner({ implied: true, shared: true }).exec(argv)
