// What can come next on a command line, read from the commands' own usage lines and flags.
import { EVENTS } from '../base/event.ts'
import { REGISTRY } from '../hosts/registry.ts'
import { PACK_NAMES } from '../rules/load/groups.ts'
import type { CliCommand } from './command.ts'
import { COMMANDS } from './commands.ts'
import { layersHere } from './runner/rules.ts'
import { recentStopIds } from './stops/find.ts'

/** The values of a placeholder in a usage line, or of the flag with that name. */
const VALUES: Record<string, () => readonly string[] | Promise<string[]>> = {
  HOST: () => Object.keys(REGISTRY),
  EVENT: () => EVENTS,
  PACK: () => PACK_NAMES,
  RULE: async () => (await layersHere({})).groups.flatMap(({ rules }) => rules.map(({ id }) => id)),
  ID: recentStopIds,
}

const valuesOf = async (name: string): Promise<readonly string[]> => (await VALUES[name]?.()) ?? []

/** What a usage line such as `log label ID hit|miss` allows after these operands. */
function nextInForm(form: string, operands: string[]): string[] {
  const [syntax = ''] = form.replace(/\[(-[^\]]*|options|filters)\]/g, '').split(/ {3}/)
  const words = syntax.replace(/[[\]]/g, '').replaceAll(' | ', '|').split(' ').slice(1)
  const slots = words.filter((word) => /^\w/.test(word))
  const choicesAt = (at: number) => (slots[at] ?? slots.at(-1)?.match(/.*…/)?.[0])?.replace('…', '').split('|') ?? []
  const fits = operands.every((operand, at) => choicesAt(at).some((it) => it === operand || /^[A-Z]/.test(it)))
  return fits ? choicesAt(operands.length) : []
}

async function nextInCommand({ usage, flags }: CliCommand, args: string[], typed: string): Promise<readonly string[]> {
  const takesValue = (arg = '') =>
    Object.entries(flags).some(([name, { short, value }]) => value && [`--${name}`, `-${short}`].includes(arg))
  if (takesValue(args.at(-1))) return valuesOf(String(args.at(-1)).slice(2).toUpperCase())
  if (typed.startsWith('-')) return [...Object.keys(flags), 'help'].map((name) => `--${name}`)
  const operands = args.filter((arg, at) => !arg.startsWith('-') && !takesValue(args[at - 1]))
  const choices = usage.flatMap((form) => (form.includes('xiangxin-hook') ? [] : nextInForm(form, operands)))
  return (await Promise.all(choices.map((choice) => (/^[a-z]/.test(choice) ? [choice] : valuesOf(choice))))).flat()
}

/** The words that complete the line's last one. */
export async function completeLine(line: string): Promise<string[]> {
  const [name = '', ...args] = line.trimStart().split(/\s+/).slice(1)
  const typed = args.pop()
  const load = typed !== undefined && Object.hasOwn(COMMANDS, name) && COMMANDS[name]
  const commands = typed === undefined || name === 'help' ? Object.keys(COMMANDS) : []
  const words = load ? await nextInCommand((await load()).command, args, typed) : commands
  // A repository chooses its rules' ids, and the shell would take them for code.
  return [...new Set(words)].filter((word) => word.startsWith(typed ?? name) && /^[\p{L}\d_.-]+$/u.test(word))
}
