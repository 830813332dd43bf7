import manifest from '../../package.json' with { type: 'json' }
import { Failure, messageOf, UsageError } from '../base/failure.ts'
import { printable } from '../base/printable.ts'
import { didYouMean } from '../base/suggest.ts'
import { HOOK_NAMES } from '../hosts/registry.ts'
import { allCommands, COMMANDS } from './commands.ts'
import { hostsHelp } from './terminal/text.ts'

const overview = async () => `xiangxin-hook: a deterministic \`if\` for coding agents

Usage: xiangxin-hook COMMAND [--help]

${(await allCommands()).map(({ name, summary }) => `  ${name.padEnd(12)} ${summary}`).join('\n')}

As a hook, with the event on stdin:

  xiangxin-hook HOST [-c|--config FILE] [--profile NAME]

${hostsHelp(HOOK_NAMES)}`

const asksForHelp = (args: string[]): boolean => args.includes('--help') || args.includes('-h')

async function runCommand([name, ...args]: string[]): Promise<number> {
  if (name === '--version' || name === '-V') return print(manifest.version)
  if (name === 'help' && args[0] && args[0] !== 'help') return runCommand([args[0], '--help'])
  if (name === undefined || name === 'help') return print(await overview())
  const entry = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined
  if (!entry) {
    if (asksForHelp([name, ...args])) return print(await overview())
    throw new UsageError(`unknown command "${name}".${didYouMean(name, [...Object.keys(COMMANDS), ...HOOK_NAMES])}`)
  }
  const { command } = await entry()
  return asksForHelp(args) ? print(command.help) : command.run(args)
}

function print(text: string): number {
  console.log(text)
  return 0
}

/** Runs any command but the hook, and gives its exit code. */
export async function dispatch(args: string[]): Promise<number> {
  try {
    return await runCommand(args)
  } catch (error) {
    const text = error instanceof Failure ? error.message : `unexpected error: ${messageOf(error)}`
    const hint = error instanceof UsageError ? '\nAdd --help for usage.' : ''
    console.error(`xiangxin-hook: ${printable(text)}${hint}`)
    return error instanceof UsageError ? 64 : 1
  }
}
