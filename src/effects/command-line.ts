import type { Command } from './effects.ts'
import { ABBREVIATING, KNOWN_OPTIONS, SINGLE_DASH, TEXT_OPTIONS } from './known-options.ts'

/** One option as given. Each letter of a cluster is one, and so is the cluster as a whole. */
export interface Option {
  /** Its spellings, with dashes. */
  names: string[]
  /** Its index among the arguments. */
  at: number
  /** Set when the value is attached, or the option is known to take one. */
  value?: string
  /** The argument after it, which may be its value. */
  next?: string
  /** It stands for a whole cluster, whose letters follow. */
  cluster?: boolean
}

/** An argument that is no option. `unsure` follows an unknown option, so it is either a value or an operand. */
export interface Word {
  text: string
  at: number
  role: 'operand' | 'value' | 'unsure'
}

/** A command's arguments, sorted into options and words. Prose, such as a commit message, is only an option's value. */
export interface CommandLine {
  options: Option[]
  words: Word[]
}

interface Known {
  names: string[]
  valued: boolean
}

const FLAG_LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789'

const tables = new Map<string, Known[]>()
const lines = new WeakMap<Command, CommandLine>()

function knownOptions(key: string): Known[] {
  if (!Object.hasOwn(KNOWN_OPTIONS, key)) return []
  let table = tables.get(key)
  if (!table) {
    table = (KNOWN_OPTIONS[key] as string)
      .split(' ')
      .map((entry) => ({ names: entry.replace('=', '').split('/'), valued: entry.endsWith('=') }))
    tables.set(key, table)
  }
  return table
}

/** Reads the arguments the way the program would, as far as its options are known. */
export function commandLine(command: Command): CommandLine {
  const cached = lines.get(command)
  if (cached) return cached
  const { program, args } = command
  const abbreviates = ABBREVIATING.includes(program)
  const options: Option[] = []
  const words: Word[] = []
  const cancelledAt = new Map<string, number>()
  let known = knownOptions(program)
  let [at, unsureAt, ended, inSubcommand] = [0, -1, false, false]

  function lookUp(name: string): Known | undefined {
    const exact = known.find(({ names }) => names.includes(name))
    if (exact || !abbreviates || !name.startsWith('--')) return exact
    return known.find(({ names }) => names.some((full) => full.startsWith(name)))
  }

  function add(name: string, attached?: string): void {
    const entry = lookUp(name) ?? (TEXT_OPTIONS.includes(name) ? { names: [name], valued: true } : undefined)
    const option: Option = { names: entry?.names ?? [name], at, value: attached }
    options.push(option)
    if (abbreviates && name.startsWith('--no-')) cancelledAt.set(`--${name.slice(5)}`, at)
    if (attached !== undefined) return
    if (entry?.valued) {
      option.value = args[++at]
      const prose = option.names.some((spelling) => TEXT_OPTIONS.includes(spelling))
      if (option.value !== undefined && !prose) words.push({ text: option.value, at, role: 'value' })
    } else if (!entry) {
      option.next = args[at + 1]
      if (program !== 'git') unsureAt = at + 1
    }
  }

  function addCluster(arg: string): void {
    const equals = arg.indexOf('=')
    const [name, value] = equals < 0 ? [arg] : [arg.slice(0, equals), arg.slice(equals + 1)]
    if (name.length > 2) options.push({ names: [name], at, value, next: args[at + 1], cluster: true })
    for (let index = 1; index < arg.length; index++) {
      const letter = `-${arg[index]}`
      const rest = arg.slice(index + 1)
      const takesRest = rest !== '' && (lookUp(letter)?.valued || !FLAG_LETTERS.includes(rest[0] as string))
      add(letter, takesRest ? rest.slice(rest[0] === '=' ? 1 : 0) : undefined)
      if (takesRest) return
    }
  }

  for (; at < args.length; at++) {
    const arg = args[at] as string
    if (ended || arg === '-' || !arg.startsWith('-') || arg.startsWith('- ')) {
      const role = at === unsureAt ? 'unsure' : 'operand'
      words.push({ text: arg, at, role })
      if (inSubcommand) continue
      inSubcommand = role === 'operand'
      // Git's own options end at the subcommand; other programs take theirs anywhere.
      known = [...knownOptions(`${program} ${arg}`), ...(program === 'git' ? [] : known)]
    } else if (arg === '--') {
      options.push({ names: [arg], at })
      ended = inSubcommand || program !== 'git'
    } else if (arg.startsWith('--') || SINGLE_DASH.includes(program)) {
      const equals = arg.indexOf('=')
      if (equals < 0) add(arg)
      else add(arg.slice(0, equals), arg.slice(equals + 1))
    } else addCluster(arg)
  }

  const standing = options.filter(({ names, at }) => !names.some((name) => (cancelledAt.get(name) ?? -1) > at))
  const line = { options: standing, words }
  lines.set(command, line)
  return line
}

/** The texts that a command is handed: its words, its options' values and its stdin. */
export function textsOf(command: Command): string[] {
  const { options, words } = commandLine(command)
  const values = options.flatMap((option) => (option.value === undefined ? [] : [option.value]))
  return [...new Set([...words.map((word) => word.text), ...values, ...(command.stdin ? [command.stdin] : [])])]
}

/** Whether the text fits a glob whose only wildcard is `*`. */
export function fitsGlob(glob: string, text: string): boolean {
  if (!glob.includes('*')) return glob === text
  const parts = glob.split('*')
  const [first, last] = [parts.shift() as string, parts.pop() as string]
  if (!text.startsWith(first) || !text.endsWith(last)) return false
  let from = first.length
  for (const part of parts) {
    const found = text.indexOf(part, from)
    if (found < 0) return false
    from = found + part.length
  }
  return from <= text.length - last.length
}
