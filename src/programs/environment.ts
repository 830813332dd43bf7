import { among } from '../base/table.ts'
import type { Environment } from '../base/world.ts'
import type { Command } from '../match/command.ts'

const HARMLESS = `LANG LANGUAGE LC_ALL LC_CTYPE LC_COLLATE TZ TERM COLUMNS LINES NO_COLOR FORCE_COLOR CLICOLOR CI DEBUG
  NODE_ENV RAILS_ENV RUST_LOG RUST_BACKTRACE CGO_ENABLED GOOS GOARCH GOCACHE GOMODCACHE GOWORK PYTHONUNBUFFERED
  PYTHONDONTWRITEBYTECODE GIT_TERMINAL_PROMPT GIT_OPTIONAL_LOCKS AWS_PROFILE AWS_REGION AWS_DEFAULT_REGION`
const COMMAND_HOLDERS = `PAGER GIT_PAGER GH_PAGER MANPAGER EDITOR VISUAL GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_SSH_COMMAND
  GIT_EXTERNAL_DIFF GIT_ASKPASS SSH_ASKPASS PROMPT_COMMAND RSYNC_RSH BROWSER`
const INHERITED =
  /PATH$|^(HOME|IFS|ENV|SHELL|SHELLOPTS|PS4|KUBECONFIG)$|^(LD|DYLD|GIT|BASH|XDG|NODE|LESS|PYTHON)|_proxy$|^path$/i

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

/** Whether a plain assignment reaches programs, since the variable is likely to be exported already. */
const isUsuallyExported = (name: string): boolean =>
  name === 'path' || (name[0] === name[0]?.toUpperCase() && INHERITED.test(name))

/** Whether programs run a variable's value as a command, as they do a pager's. */
export const holdsCommand = (name: string): boolean => among(COMMAND_HOLDERS, name)

/** Whether setting a variable may change what a program does. */
export function altersPrograms(name: string, value: string, isExported: boolean): boolean {
  if (holdsCommand(name)) return !among('cat true', value || 'cat')
  return isExported ? name !== 'IFS' && !among(HARMLESS, name) : isUsuallyExported(name)
}
