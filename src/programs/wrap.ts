import { among } from '../base/table.ts'
import { operandsIn } from '../match/command-line.ts'
import { type Arguments, listAsWrapper } from './arguments.ts'
import type { Call, Shell, Wrapper } from './spec.ts'
import { joined, known, setting, type Value, withText } from './value.ts'

/** One way to read a wrapper's words: the start of its subcommand so far, or else how many more are its own. */
type Progress = string | number

function advance(progress: Progress, word: string, { verbs = '', skip = 0 }: Wrapper): Progress | undefined {
  if (typeof progress === 'number') return progress - 1
  const verb = progress + word
  if (among(verbs, verb)) return skip
  return ` ${verbs}`.includes(` ${verb}+`) ? `${verb}+` : undefined
}

/**
 * Where among the arguments the inner command starts, the likeliest place first. An unknown option may or may not take
 * the next word, so both readings are followed. There is none if the subcommand starts no command.
 */
function commandStarts(call: Call, wrapper: Wrapper): number[] {
  const dashes = call.options.find(({ names }) => names[0] === '--')?.at ?? Infinity
  // A runner's `--` may come before all of its own words are given.
  const endsAtDashes = wrapper.kind === 'runner' && wrapper.verbs !== undefined && !wrapper.joins
  const starts: number[] = []
  let readings = new Set<Progress>([wrapper.verbs ? '' : (wrapper.skip ?? 0)])
  for (const { text, at, role } of operandsIn(call)) {
    const next = new Set<Progress>()
    for (const progress of readings) {
      const isStart = progress === 0 || (typeof progress === 'number' && endsAtDashes && at > dashes)
      const advanced = isStart ? undefined : advance(progress, text, wrapper)
      if (isStart) starts.push(at)
      if (advanced !== undefined) next.add(advanced)
    }
    readings = role === 'unsure' ? new Set([...next, ...readings]) : next
    if (readings.size === 0) break
  }
  const isCommandless = starts.length === 0 && [...readings].some((progress) => typeof progress === 'number')
  return isCommandless ? [call.args.length] : [...new Set(starts)]
}

/** Takes the `NAME=value` words off the front of a command. */
function takeSettings(argv: Value[], joins = false): [string, Value][] {
  const isSetting = ({ text }: Value) => /^(\w+=\S*$|--?$)/.test(text) || (!joins && /^\w+=/.test(text))
  const start = argv.findIndex((word) => !isSetting(word))
  const pairs = argv.splice(0, start < 0 ? argv.length : start).map(setting)
  return pairs.filter((pair) => pair !== undefined)
}

function runInner(argv: Value[], inner: Shell, { joins, kind, shell }: Wrapper): Value | undefined {
  const [name, ...args] = argv
  if (!name) return shell && (inner.stdin.text || inner.stdin.from) ? inner.exec([known('sh')]) : undefined
  if (!joins)
    return inner.exec([kind === 'runner' ? withText(name, name.text.replace(/(?<=.)@[^/]*$/, '')) : name, ...args])
  // Quotes are often forgotten here, so `watch sh -c 'a b'` is also read as its author meant it.
  if (args.some(({ text }) => text.includes(' '))) inner.inner({ implied: true }).exec(argv)
  return inner.run(joined(argv, ' '))
}

function innerShell(own: Arguments, call: Call, shell: Shell, wrapper: Wrapper, env: [string, Value][]): Shell {
  const { kind } = wrapper
  const inner = shell.inner({
    via: kind === 'builtin' ? undefined : call.program,
    shared: kind === 'builtin',
    indirect: kind === 'indirect' || (!kind && own.has(wrapper.chdir)),
    implied: kind === 'runner',
    cd: own.values(wrapper.chdir),
    env,
  })
  return wrapper.enter?.(own, inner, shell) ?? inner
}

function followFrom(start: number, call: Call, shell: Shell, wrapper: Wrapper): Value | undefined {
  const { kind } = wrapper
  const own = call.between(0, start)
  if (own.has(wrapper.idle)) return undefined
  const argv = wrapper.command?.(own, call, start) ?? call.args.slice(start)
  const env = wrapper.settings || kind === 'indirect' ? takeSettings(argv, wrapper.joins) : []
  const codes = own.values(wrapper.code)
  // It may be short for an option that writes a file or names another command.
  if (!kind && own.options.some(({ names, known }) => !known && names[0]?.[1] === '-')) shell.runUnknown()
  if (kind !== 'runner' && argv.length + codes.length > 0 && !call.command.wrapper)
    listAsWrapper(call, Math.max(0, call.args.length - argv.length))
  for (const file of own.values(wrapper.writes)) shell.write(file)
  const inner = innerShell(own, call, shell, wrapper, env)
  return codes.length > 0 ? joined(codes.map((code) => inner.run(code))) : runInner(argv, inner, wrapper)
}

/** Follows the command that a wrapper starts, and gives its output. */
export function unwrap(call: Call, shell: Shell, wrapper: Wrapper): Value | undefined {
  const outputs = commandStarts(call, wrapper).flatMap((start) => followFrom(start, call, shell, wrapper) ?? [])
  return outputs.length > 0 ? joined(outputs) : undefined
}
