import { EVENTS } from '../base/event.ts'
import { UsageError } from '../base/failure.ts'
import { REGISTRY } from '../hosts/registry.ts'
import { PACK_NAMES } from '../rules/load/groups.ts'
import { type CliCommand, defineCommand, valued } from './command.ts'
import { COMMANDS } from './commands.ts'
import { layersHere } from './runner/rules.ts'
import { recentStopIds } from './stops/find.ts'

/** Each script hands the line to this program, and offers file names if it has no answer. */
const SCRIPTS: Record<string, string> = {
  bash: `_xiangxin_hook() {
  COMPREPLY=($(xiangxin-hook completions --line="\${COMP_WORDS[*]:0:COMP_CWORD+1}" 2>/dev/null))
}
complete -o default -F _xiangxin_hook xiangxin-hook`,
  zsh: `_xiangxin_hook() {
  local -a found=($(xiangxin-hook completions --line="\${words[1,CURRENT]}" 2>/dev/null))
  compadd -a found || _files
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }
compdef _xiangxin_hook xiangxin-hook`,
  fish: `function __xiangxin_hook
  xiangxin-hook completions --line=(commandline -cp | string collect) 2>/dev/null | string match '*'
  or __fish_complete_path (commandline -ct)
end
complete -c xiangxin-hook -f -a '(__xiangxin_hook)'`,
}

// What can come next on a command line, read from the commands' own usage lines and flags.

/** The values of a placeholder in a usage line, or of the flag with that name. */
const VALUES: Record<string, (command: CliCommand) => readonly string[] | Promise<string[]>> = {
  HOST: () => Object.keys(REGISTRY),
  EVENT: () => EVENTS,
  PACK: () => PACK_NAMES,
  RULE: async () => (await layersHere({})).groups.flatMap(({ rules }) => rules.map(({ id }) => id)),
  ID: ({ ids = recentStopIds }) => ids(),
}

/** What a usage line such as `log label ID hit|miss` allows after these operands. */
function nextInForm(form: string, operands: string[]): string[] {
  const [syntax = ''] = form.replace(/\[(-[^\]]*|options|filters)\]/g, '').split(/ {3}/)
  const words = syntax.replace(/[[\]]/g, '').replaceAll(' | ', '|').split(' ').slice(1)
  const slots = words.filter((word) => /^\w/.test(word))
  const choicesAt = (at: number) => (slots[at] ?? slots.at(-1)?.match(/.*…/)?.[0])?.replace('…', '').split('|') ?? []
  const fits = operands.every((operand, at) => choicesAt(at).some((it) => it === operand || /^[A-Z]/.test(it)))
  return fits ? choicesAt(operands.length) : []
}

async function nextInCommand(command: CliCommand, args: string[], typed: string): Promise<readonly string[]> {
  const { usage, flags } = command
  const valuesOf = async (name: string) => (await VALUES[name]?.(command)) ?? []
  const takesValue = (arg = '') =>
    Object.entries(flags).some(([name, { short, value }]) => value && [`--${name}`, `-${short}`].includes(arg))
  if (takesValue(args.at(-1))) return valuesOf(String(args.at(-1)).slice(2).toUpperCase())
  if (typed.startsWith('-')) return [...Object.keys(flags), 'help'].map((name) => `--${name}`)
  const operands = args.filter((arg, at) => !arg.startsWith('-') && !takesValue(args[at - 1]))
  const choices = usage.flatMap((form) => (form.includes('xiangxin-hook') ? [] : nextInForm(form, operands)))
  return (await Promise.all(choices.map((choice) => (/^[a-z]/.test(choice) ? [choice] : valuesOf(choice))))).flat()
}

/** The words that complete the line's last one. */
async function completeLine(line: string): Promise<string[]> {
  const [name = '', ...args] = line.trimStart().split(/\s+/).slice(1)
  const typed = args.pop()
  const load = typed !== undefined && Object.hasOwn(COMMANDS, name) && COMMANDS[name]
  const commands = typed === undefined || name === 'help' ? Object.keys(COMMANDS) : []
  const words = load ? await nextInCommand((await load()).command, args, typed) : commands
  // A repository chooses its rules' ids, and the shell would take them for code.
  return [...new Set(words)].filter((word) => word.startsWith(typed ?? name) && /^[\p{L}\d_.-]+$/u.test(word))
}

export const command = defineCommand({
  summary: 'print a script that lets your shell complete these commands',
  usage: [`completions ${Object.keys(SCRIPTS).join('|')}`],
  about: `Tab then completes commands, options, hosts, packs, rules and ids.
Add the line for your shell to its start-up file:

  ~/.bashrc                    eval "$(xiangxin-hook completions bash)"
  ~/.zshrc                     eval "$(xiangxin-hook completions zsh)"
  ~/.config/fish/config.fish   xiangxin-hook completions fish | source`,
  flags: { line: valued('TEXT', 'print the words that complete this line, as the scripts do') },
  operands: 1,
  agent: 'may',
  async run({ line }, [shell = '']) {
    if (line !== undefined) for (const word of await completeLine(line)) console.log(word)
    else if (Object.hasOwn(SCRIPTS, shell)) console.log(SCRIPTS[shell])
    else throw new UsageError(`name one of these shells: ${Object.keys(SCRIPTS).join(', ')}`)
    return 0
  },
})
