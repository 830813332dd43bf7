import { parse } from 'unbash'

/** The words of one plain command, unquoted. Nothing if the text holds more, such as a pipe or a variable. */
export function plainWords(text: string): string[] | undefined {
  // A placeholder's spaces and filters are no shell syntax.
  const placeholders: string[] = []
  const script = parse(text.replace(/\{\{[^{}]*\}\}/g, (found) => `\0${placeholders.push(found) - 1}\0`))
  const [statement, another] = script.commands
  const command = statement?.command
  if (script.errors || another || statement?.background || command?.type !== 'Command' || !command.name)
    return undefined
  const words = [command.name, ...command.args].flatMap((word) => (word.type === 'Word' ? word : []))
  const expands = words.some(({ text }) => /[$`]/.test(text.replace(/'[^']*'|\\./g, '')))
  if (expands || command.prefix.length + command.redirects.length > 0 || words.length <= command.args.length)
    return undefined
  return words.map(({ value }) => value.replace(/\0(\d+)\0/g, (_, index) => placeholders[index] as string))
}
