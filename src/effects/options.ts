import { among } from './table.ts'
import { retext, type Value } from './value.ts'

/** A command's arguments, sorted the way `getopt` would. */
export interface Options {
  flags: { name: string; value?: Value }[]
  operands: Value[]
}

/** `takes` names the options that have a value. With `stop`, options end after that many operands. */
export function parseOptions(args: Value[], takes = '', stop = Infinity): Options {
  const flags: Options['flags'] = []
  const operands: Value[] = []
  for (let i = 0; i < args.length; i++) {
    const arg = args[i] as Value
    const { text } = arg
    if (text === '--') return { flags, operands: operands.concat(args.slice(i + 1)) }
    if (text[0] !== '-' || text === '-') {
      if (operands.length >= stop) return { flags, operands: operands.concat(args.slice(i)) }
      operands.push(arg)
    } else if (among(takes, text)) flags.push({ name: text, value: args[++i] })
    else if (text[1] === '-') {
      const equals = text.indexOf('=')
      flags.push(
        equals < 0 ? { name: text } : { name: text.slice(0, equals), value: retext(arg, text.slice(equals + 1)) },
      )
    } else {
      for (const letter of new Set(text.slice(1))) {
        const name = `-${letter}`
        if (!among(takes, name)) {
          flags.push({ name })
          continue
        }
        const rest = text.slice(text.indexOf(letter, 1) + 1)
        flags.push({ name, value: rest ? retext(arg, rest) : args[++i] })
        break
      }
    }
  }
  return { flags, operands }
}

/** Whether one of the options is given. A long one may be cut short. */
export const has = ({ flags }: Options, names = ''): boolean =>
  flags.some(({ name }) => among(names, name) || (name[1] === '-' && name.length > 2 && names.includes(name)))

/** The values given to any of the options. */
export const valuesOf = ({ flags }: Options, names = ''): Value[] =>
  flags.flatMap(({ name, value }) => (value && among(names, name) ? [value] : []))
