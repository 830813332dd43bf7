import manifest from '../../package.json' with { type: 'json' }
import { Failure, messageOf, UsageError } from '../failure.ts'
import { HOOK_NAMES } from '../hosts/names.ts'
import { didYouMean } from '../rules/suggest.ts'
import { printable } from '../terminal/printable.ts'
import type { Subcommand } from './command.ts'

const COMMANDS: Record<string, [summary: string, load: () => Promise<Subcommand>]> = {
  install: ['add the hooks to the agents on this machine', () => import('./install.ts')],
  uninstall: ['remove them again', () => import('./uninstall.ts')],
  doctor: ['test that each agent is really protected', () => import('./doctor.ts')],
  init: ['write a starter rule file', () => import('./init.ts')],
  login: ['store the key for model rules', () => import('./login.ts')],
  explain: ['show what a command or event would do, and how each rule judges it', () => import('./explain.ts')],
  check: ['validate the rules', () => import('./check.ts')],
  test: ["run the rules' examples", () => import('./test.ts')],
  trust: ["enable a project's rules that could loosen or run something", () => import('./trust.ts')],
  approve: ['let one refused call through', () => import('./approve.ts')],
  pause: ['switch the rules off for a few minutes', () => import('./pause.ts')],
  log: ['show, count and label past decisions', () => import('./log.ts')],
  replay: ['list the past verdicts that the current rules would change', () => import('./replay.ts')],
  tune: ["pick a rule's threshold from evidence", () => import('./tune.ts')],
  review: ['judge text on stdin, as a CI gate', () => import('./review.ts')],
  import: ["turn an Archon workflow's hooks into rules", () => import('./import.ts')],
}

const HELP = `xiangxin-hook: a deterministic \`if\` for coding agents

Usage: xiangxin-hook COMMAND [--help]

${Object.entries(COMMANDS)
  .map(([name, [summary]]) => `  ${name.padEnd(10)} ${summary}`)
  .join('\n')}

As a hook, with the event on stdin:

  xiangxin-hook HOST [-c|--config FILE] [--profile NAME]

Hosts:
${HOOK_NAMES.join(', ')}`

const asksForHelp = (args: string[]): boolean => args.includes('--help') || args.includes('-h')

async function runCommand([name, ...args]: string[]): Promise<number> {
  if (name === '--version' || name === '-V') return print(manifest.version)
  if (name === 'help' && args[0] && args[0] !== 'help') return runCommand([args[0], '--help'])
  if (name === undefined || name === 'help') return print(HELP)
  const entry = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined
  if (!entry) {
    if (asksForHelp([name, ...args])) return print(HELP)
    throw new UsageError(`unknown command "${name}".${didYouMean(name, [...Object.keys(COMMANDS), ...HOOK_NAMES])}`)
  }
  const command = await entry[1]()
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
