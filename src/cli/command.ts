import { parseArgs } from 'node:util'
import { messageOf, UsageError } from '../base/failure.ts'
import { didYouMean } from '../base/suggest.ts'

const WIDTH = 80

interface Flag {
  type: 'string' | 'boolean'
  help: string
  /** What the help calls its value. */
  value?: string
  short?: string
  multiple?: boolean
  default?: string
}

type Flags = Record<string, Flag>

/** The values of parsed flags. */
export type Given<T extends Flags> = ReturnType<typeof parseArgs<{ options: T; allowPositionals: true }>>['values']

/** All that there is to say of a command. */
interface Definition<T extends Flags> {
  /** For the list of commands. */
  summary: string
  /** What follows the program's name, one line for each form. */
  usage: string[]
  about: string
  flags?: T
  /** How many other arguments it takes, and what to say if there are more. */
  operands?: number
  tooMany?: string
  /** The values of `ID` that a shell completes, if they are not this project's stops. */
  ids?(): string[]
  /** Whether an agent may run it. With `asks`, the user must agree when it fits that command pattern. */
  agent: 'may' | 'never' | { asks: string }
  /** Resolves to the exit code: 0, or 1 for a finding. A thrown `Failure` is shown to the user. */
  run(flags: Given<T>, operands: string[]): Promise<number>
}

export type CliCommand = ReturnType<typeof defineCommand>

export const toggle = (help: string) => ({ type: 'boolean', help }) as const
export const valued = (value: string, help: string) => ({ type: 'string', value, help }) as const
export const repeated = (value: string, help: string) => ({ ...valued(value, help), multiple: true }) as const

/** Throws a `UsageError`, with a suggestion, unless the word is one of the known ones. */
export function assertKnown(what: string, word: string, known: readonly string[]): void {
  if (!known.includes(word)) throw new UsageError(`unknown ${what} "${word}".${didYouMean(word, known)}`)
}

function flagLines(flags: Flags): string[] {
  const rows = Object.entries(flags).map(([name, { short, value, help, default: usual }]) => ({
    name: [short && `-${short},`, `--${name}`, value].filter(Boolean).join(' '),
    help: usual ? `${help} (default ${usual})` : help,
  }))
  const column = Math.max(...rows.map(({ name }) => name.length)) + 4
  const line = new RegExp(`\\S.{0,${WIDTH - column - 1}}(?= |$)`, 'g')
  return rows.map(({ name, help }) => `  ${name}`.padEnd(column) + help.match(line)?.join(`\n${' '.repeat(column)}`))
}

function parse<T extends Flags>(args: string[], { flags, operands = 0, tooMany }: Definition<T>) {
  const options = flags ?? ({} as T)
  try {
    // Words that belong in one quoted argument are likely to look like options too.
    if (tooMany && parseArgs({ args, options, strict: false }).positionals.length > operands) throw new Error(tooMany)
    const parsed = parseArgs({ args, options, allowPositionals: true })
    if (parsed.positionals.length > operands) throw new Error(`unexpected argument "${parsed.positionals[operands]}"`)
    return parsed
  } catch (error) {
    const unknown = /^Unknown option '(.*?)'/.exec(messageOf(error))?.[1]
    const known = Object.keys(options).map((name) => `--${name}`)
    throw new UsageError(unknown ? `unknown option "${unknown}".${didYouMean(unknown, known)}` : messageOf(error))
  }
}

/** Makes a command's help and its parser from one definition. */
export function defineCommand<const T extends Flags>(definition: Definition<T>) {
  const { summary, usage, about, flags = {}, ids, agent } = definition
  const forms = usage.map((form) => (form.includes('xiangxin-hook') ? form : `xiangxin-hook ${form}`))
  const paragraphs = [`Usage: ${forms.join('\n       ')}`, about, flagLines(flags).join('\n')]
  return {
    summary,
    usage,
    flags: flags as Flags,
    ids,
    agent,
    help: paragraphs.filter(Boolean).join('\n\n'),
    run(args: string[]): Promise<number> {
      const { values, positionals } = parse(args, definition)
      return definition.run(values, positionals)
    },
  }
}
