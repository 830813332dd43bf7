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

/** What a program makes of its arguments. */
interface Syntax {
  /** What is known of an option, if anything. */
  find(name: string): Known | undefined
  /** Whether a word with one dash is a single option rather than a cluster of letters. */
  isLong(arg: string): boolean
  /** Hears of each word and of `--`, and says whether the options end there. */
  ends(text: string, role?: Word['role']): boolean
}

const FLAG_LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789'

/** Sorts arguments the way `getopt` would. */
export function sortArguments(args: string[], { find, isLong, ends }: Syntax): CommandLine {
  const options: Option[] = []
  const words: Word[] = []
  let [at, unsureAt, ended] = [0, -1, false]

  function add(name: string, value?: string): void {
    const entry = find(name)
    const option: Option = { names: entry?.names ?? [name], at, value }
    options.push(option)
    if (value !== undefined) return
    if (entry?.valued) {
      option.value = args[++at]
      const prose = option.names.some((spelling) => TEXT_OPTIONS.includes(spelling))
      if (option.value !== undefined && !prose) words.push({ text: option.value, at, role: 'value' })
    } else if (!entry) {
      option.next = args[at + 1]
      unsureAt = at + 1
    }
  }

  for (; at < args.length; at++) {
    const arg = args[at] as string
    const equals = arg.indexOf('=')
    const [name, value] = equals < 0 ? [arg] : [arg.slice(0, equals), arg.slice(equals + 1)]
    if (ended || arg === '-' || arg[0] !== '-' || arg[1] === ' ') {
      const role = at === unsureAt ? 'unsure' : 'operand'
      words.push({ text: arg, at, role })
      ended ||= ends(arg, role)
    } else if (arg === '--') {
      options.push({ names: [arg], at })
      ended = ends(arg)
    } else if (arg[1] === '-' || isLong(arg)) add(name, value)
    else {
      if (name.length > 2) options.push({ names: [name], at, value, next: args[at + 1], cluster: true })
      for (let index = 1, takesRest = false; index < arg.length && !takesRest; index++) {
        const [letter, rest] = [`-${arg[index]}`, arg.slice(index + 1)]
        takesRest = rest !== '' && (find(letter)?.valued || !FLAG_LETTERS.includes(rest[0] as string))
        add(letter, takesRest ? rest.slice(rest[0] === '=' ? 1 : 0) : undefined)
      }
    }
  }
  return { options, words }
}

const knownOptions = (key: string): Known[] =>
  (Object.hasOwn(KNOWN_OPTIONS, key) ? (KNOWN_OPTIONS[key] as string).split(' ') : []).map((entry) => ({
    names: entry.replace('=', '').split('/'),
    valued: entry.endsWith('='),
  }))

const lines = new WeakMap<Command, CommandLine>()

/** Reads the arguments the way the program would, as far as its options are known. */
export function commandLine(command: Command): CommandLine {
  const cached = lines.get(command)
  if (cached) return cached
  const { program, args } = command
  const [isGit, abbreviates] = [program === 'git', ABBREVIATING.includes(program)]
  let [known, inSubcommand] = [knownOptions(program), false]
  const line = sortArguments(args, {
    find: (name) =>
      known.find(({ names }) => names.includes(name)) ??
      known.find(({ names }) => abbreviates && name[1] === '-' && names.some((full) => full.startsWith(name))) ??
      (TEXT_OPTIONS.includes(name) ? { names: [name], valued: true } : undefined),
    isLong: () => SINGLE_DASH.includes(program),
    ends(text, role) {
      if (!role) return inSubcommand || !isGit
      // Git's own options end at the subcommand; other programs take theirs anywhere.
      if (!inSubcommand) known = [...knownOptions(`${program} ${text}`), ...(isGit ? [] : known)]
      inSubcommand ||= isGit || role === 'operand'
      return false
    },
  })
  // All of git's options that take a value and matter are listed.
  if (isGit) for (const word of line.words) if (word.role === 'unsure') word.role = 'operand'
  const negations = abbreviates ? line.options.filter(({ names }) => names[0]?.startsWith('--no-')) : []
  const cancelledAt = new Map(negations.map(({ names, at }) => [`--${names[0]?.slice(5)}`, at]))
  line.options = line.options.filter(({ names, at }) => !names.some((name) => (cancelledAt.get(name) ?? -1) > at))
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
