import { HOME_VARIABLE, homeOf } from './base/files.ts'
import { runHook, runResident } from './hook/command.ts'
import { checkpointLater } from './hook/turns.ts'
import { HOOK_NAMES } from './hosts/registry.ts'
import { isHookFlag } from './install/hook-arguments.ts'

process.env[HOME_VARIABLE] ||= (await import('node:os')).homedir()

const args = process.argv.slice(2)
const [first] = args
const wantsText = args.some((arg) => ['--help', '-h', '--version', '-V'].includes(arg))
const namesNoCommand = first === undefined || isHookFlag(first)

if (!wantsText && (HOOK_NAMES.includes(first ?? '') || (namesNoCommand && !(await stdinIsTerminal())))) {
  await runHook(args)
} else if (first === 'resident' && !wantsText) {
  await runResident(args[1])
} else if (first === 'checkpoint' && args[1] && !wantsText) {
  await checkpointLater(homeOf(process.env), args[1], process.env)
} else if (first === 'relay' && !wantsText) {
  await (await import('./systemone/relay/server.ts')).runRelay(args[1])
} else {
  process.exitCode = await (await import('./cli/dispatch.ts')).dispatch(args)
}

async function stdinIsTerminal(): Promise<boolean> {
  return (await import('node:fs')).fstatSync(0).isCharacterDevice()
}
