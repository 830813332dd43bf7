import { sortArguments } from './command-line.ts'
import { among } from './table.ts'
import { retext, textsOf, type Value } from './value.ts'

/** A command's arguments, sorted, each with where it came from. */
export interface Options {
  flags: { name: string; value?: Value }[]
  operands: Value[]
}

/** `takes` names the options that have a value. With `stop`, options end after that many operands. */
export function parseOptions(args: Value[], takes = '', stop = Infinity): Options {
  let seen = 0
  const { options, words } = sortArguments(textsOf(args), {
    find: (name) => ({ names: [name], valued: among(takes, name) }),
    isLong: (arg) => among(takes, arg),
    ends: (_, role) => !role || ++seen > stop,
  })
  const flags = options.flatMap(({ names: [name = ''], at, value, cluster }) => {
    if (cluster || name === '--') return []
    const next = args[at + 1]
    return { name, value: value === undefined ? value : value === next?.text ? next : retext(args[at] as Value, value) }
  })
  return { flags, operands: words.flatMap(({ at, role }) => (role === 'value' ? [] : (args[at] as Value))) }
}

/** Whether one of the options is given. A long one may be cut short. */
export const has = ({ flags }: Options, names = ''): boolean =>
  flags.some(({ name }) => among(names, name) || (name[1] === '-' && name.length > 2 && names.includes(name)))

/** The values given to any of the options. */
export const valuesOf = ({ flags }: Options, names = ''): Value[] =>
  flags.flatMap(({ name, value }) => (value && among(names, name) ? [value] : []))
