import type { Environment } from '../base/world.ts'
import type { Command } from '../match/command.ts'

type Listed = { commands: readonly Command[] }

/** What is left of the environment under an `env -i` or `env -u NAME` that starts the command. */
function passedOn(command: Command, { commands }: Listed, env: Environment): Environment {
  if (!command.via?.includes('env')) return env
  const wrapper = commands.slice(0, commands.indexOf(command)).findLast(({ program }) => program === 'env')
  const args = wrapper?.args ?? []
  if (args.some((arg) => arg === '-i' || arg === '-' || arg === '--ignore-environment')) return {}
  const unset = Array.from(args.join(' ').matchAll(/(?<!\S)(?:-u ?|--unset[ =])(\w+)/g), ([, name]) => [
    name,
    undefined,
  ])
  return { ...env, ...Object.fromEntries(unset) }
}

/** The variables that a command would see, given those that the call starts with. An empty one counts as absent. */
export function environmentOf(command: Command | undefined, effects: Listed, env: Environment): Environment {
  const expanded = (text: string) =>
    text.replace(
      /\$(\w+)|\$\{(\w+)(?::?-([^}]*))?\}/g,
      (source, bare, braced, fallback) => env[bare ?? braced] || (fallback ?? source),
    )
  const set = Object.entries(command?.env ?? {}).map(([name, text]) => [name, expanded(text) || undefined])
  return { ...(command ? passedOn(command, effects, env) : env), ...Object.fromEntries(set) }
}
