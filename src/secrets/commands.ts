// A password is known by the command line around it. Once that is parsed, it turns up bare in arguments and input.
import { type Fields, isFields } from '../base/event.ts'
import type { Command } from '../match/command.ts'
import { secretValues } from './mask.ts'
import { placeholder } from './values.ts'

const MAX_SECRETS = 32
const PARSED_PARTS = ['args', 'stdin', 'env']

/** A command as one line, with its input, its variables, and those of a call's `commands` that it runs under. */
export function commandLine(command: Command, commands: Command[]): string {
  const { via = [], env = {}, stdin, source } = command
  const wrappers = via.flatMap(
    (name) => commands.find((it) => it.wrapper && it.source === source && it.program === name) ?? [],
  )
  return [
    ...(stdin ? [`echo '${stdin.trim()}' |`] : []),
    ...Object.entries(env).map(([name, value]) => `${name}=${value}`),
    ...[...wrappers, command].flatMap(({ program, args }) => [program, ...args]),
  ].join(' ')
}

/** The secrets in a call's text, and in the commands that it and its scripts run. */
export function secretsInCommands(text: unknown, commands: Command[]): string[] {
  const lines = commands.map((command) => commandLine(command, [])).join('\n')
  return secretValues(`${typeof text === 'string' ? text : ''}\n${lines}`).slice(0, MAX_SECRETS)
}

const isWordCharacter = (character = ''): boolean => /[a-z\d]/i.test(character)

/** Hides each secret wherever it is not part of a longer word. It may be glued to an option, as in `-pSECRET`, or to `\n`. */
export function withoutSecrets(text: string, secrets: string[]): string {
  const hide = (rest: string, secret: string) =>
    rest.replaceAll(secret, (_, at: number) => {
      const isGlued = /[-\\]/.test(rest[at - 2] ?? '')
      const isInWord = (isWordCharacter(rest[at - 1]) && !isGlued) || isWordCharacter(rest[at + secret.length])
      return isInWord ? secret : placeholder('password')
    })
  return secrets.reduce(hide, text)
}

/** A value with the secrets of a call hidden in all the parsed commands that it holds. `mask` sees to the rest. */
export function maskCommands<T>(value: T, text: unknown, commands: Command[] = []): T {
  const secrets = secretsInCommands(text, commands)
  function hidden(part: unknown, isParsed: boolean): unknown {
    if (typeof part === 'string') return isParsed ? withoutSecrets(part, secrets) : part
    if (Array.isArray(part)) return part.map((item) => hidden(item, isParsed))
    if (!isFields(part)) return part
    const fields: Fields = {}
    for (const [key, field] of Object.entries(part)) fields[key] = hidden(field, isParsed || PARSED_PARTS.includes(key))
    return fields
  }
  return secrets.length > 0 ? (hidden(value, false) as T) : value
}
