import { among } from '../base/table.ts'

/** How a program reads its arguments. */
export interface Syntax {
  /**
   * Its options, separated by spaces. `/` joins the spellings of one, `=` marks one that takes a value, and `?` one
   * whose value can only be attached. An option that is not listed may or may not take the next word.
   */
  options?: string
  /** The further options of its subcommands, each keyed by their names. */
  subcommands?: Record<string, string>
  /** Its long options have one dash, so `-delete` is no cluster of letters. */
  singleDash?: boolean
  /** It takes `--forc` for `--force`, and lets `--no-force` cancel that. */
  abbreviates?: boolean
  /** Its own options end at the subcommand, and every option with a value that matters is listed. */
  subcommandFirst?: boolean
}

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
  /** The program's syntax lists it. */
  known?: boolean
  /** The spellings of a listed option that this unlisted one may be short for. */
  shortFor?: string[]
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

interface KnownOption {
  names: string[]
  takes?: 'value' | 'attached'
}

/** Options whose value is prose, in any program. */
const PROSE_OPTIONS = '--message --body --title --description --comment --notes --grep'
const FLAG_LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789'

/** Finds an option in a list without splitting the list, which would cost more than the rest of the parsing. */
function optionIn(list: string, name: string, isPrefix: boolean): KnownOption | undefined {
  for (let at = list.indexOf(name); at >= 0; at = list.indexOf(name, at + 1)) {
    const startsName = ' \n/'.includes(list[at - 1] ?? ' ')
    const endsName = isPrefix || ' \n/=?'.includes(list[at + name.length] ?? ' ')
    if (!startsName || !endsName) continue
    const end = list.indexOf(' ', at)
    const entry = list.slice(list.lastIndexOf(' ', at) + 1, end < 0 ? undefined : end).trim()
    if (entry.endsWith('=')) return { names: entry.slice(0, -1).split('/'), takes: 'value' }
    if (entry.endsWith('?')) return { names: entry.slice(0, -1).split('/'), takes: 'attached' }
    return { names: entry.split('/') }
  }
  return undefined
}

function subcommandOptions({ subcommands = {} }: Syntax, word: string): string {
  for (const names in subcommands) if (among(names, word)) return subcommands[names] as string
  return ''
}

function withoutCancelled(options: Option[]): Option[] {
  const negations = options.filter(({ names }) => names[0]?.startsWith('--no-'))
  if (negations.length === 0) return options
  const cancelledAt = new Map(negations.map(({ names, at }) => [`--${names[0]?.slice(5)}`, at]))
  return options.filter(({ names, at }) => !names.some((name) => (cancelledAt.get(name) ?? -1) > at))
}

/** Sorts arguments the way the program would, as far as its syntax is known. */
export function parseCommandLine(args: string[], syntax: Syntax): CommandLine {
  const options: Option[] = []
  const words: Word[] = []
  let listed = syntax.options ?? ''
  let at = 0
  let unsureAt = -1
  let inSubcommand = false
  let ended = false

  function find(name: string): KnownOption | undefined {
    if (name.includes(' ') || name.includes('/')) return undefined
    const mayBeShortened = syntax.abbreviates && name[1] === '-'
    const known = optionIn(listed, name, false) ?? (mayBeShortened ? optionIn(listed, name, true) : undefined)
    return known ?? (among(PROSE_OPTIONS, name) ? { names: [name], takes: 'value' } : undefined)
  }

  function addOption(name: string, attached?: string): void {
    const known = find(name)
    const option: Option = { names: known?.names ?? [name], at, value: attached, known: known !== undefined }
    if (!known && name[1] === '-' && !name.includes(' ')) option.shortFor = optionIn(listed, name, true)?.names
    options.push(option)
    if (attached !== undefined) return
    if (known?.takes === 'value') {
      option.value = args[++at]
      const isProse = option.names.some((spelling) => among(PROSE_OPTIONS, spelling))
      if (option.value !== undefined && !isProse) words.push({ text: option.value, at, role: 'value' })
    } else if (!known) {
      option.next = args[at + 1]
      if (!syntax.subcommandFirst) unsureAt = at + 1
    }
  }

  function addCluster(arg: string): void {
    for (let index = 1; index < arg.length; index++) {
      const letter = `-${arg[index]}`
      const rest = arg.slice(index + 1)
      const takesRest = rest !== '' && (find(letter)?.takes || !FLAG_LETTERS.includes(rest[0] as string))
      addOption(letter, takesRest ? rest.slice(rest[0] === '=' ? 1 : 0) : undefined)
      if (takesRest) return
    }
  }

  function addWord(text: string): void {
    const role = at === unsureAt ? 'unsure' : 'operand'
    words.push({ text, at, role })
    if (inSubcommand) return
    const own = subcommandOptions(syntax, text)
    if (syntax.subcommandFirst) listed = own
    else if (own) listed = `${own} ${listed}`
    inSubcommand = role === 'operand'
  }

  for (; at < args.length; at++) {
    const arg = args[at] as string
    const equals = arg.indexOf('=')
    const name = equals < 0 ? arg : arg.slice(0, equals)
    const value = equals < 0 ? undefined : arg.slice(equals + 1)
    if (ended || arg === '-' || arg[0] !== '-' || arg[1] === ' ') addWord(arg)
    else if (arg === '--') {
      options.push({ names: [arg], at, known: true })
      ended = inSubcommand || !syntax.subcommandFirst
    } else if (arg[1] === '-' || syntax.singleDash || (name.length > 2 && find(name))) addOption(name, value)
    else {
      if (name.length > 2) options.push({ names: [name], at, value, next: args[at + 1], cluster: true })
      addCluster(arg)
    }
  }
  return { options: syntax.abbreviates ? withoutCancelled(options) : options, words }
}

/** The words that are, or may be, operands. */
export const operandsIn = ({ words }: CommandLine): Word[] => words.filter((word) => word.role !== 'value')

/** The values given to one of some space-separated options. */
export const valuesIn = ({ options }: CommandLine, wanted: string): string[] =>
  options.flatMap(({ names, value }) =>
    value !== undefined && names.some((name) => among(wanted, name)) ? [value] : [],
  )
