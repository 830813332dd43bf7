import { runHook } from './commands/hook.ts'
import { isHookFlag } from './hosts/hook-arguments.ts'
import { HOOK_NAMES } from './hosts/names.ts'
import { HOME_VARIABLE } from './store/files.ts'

process.env[HOME_VARIABLE] ||= (await import('node:os')).homedir()

const args = process.argv.slice(2)
const [first] = args
const wantsText = args.some((arg) => ['--help', '-h', '--version', '-V'].includes(arg))
const namesNoCommand = first === undefined || isHookFlag(first)

if (!wantsText && (HOOK_NAMES.includes(first ?? '') || (namesNoCommand && !(await stdinIsTerminal())))) {
  await runHook(args)
} else {
  process.exitCode = await (await import('./commands/dispatch.ts')).dispatch(args)
}

async function stdinIsTerminal(): Promise<boolean> {
  return (await import('node:fs')).fstatSync(0).isCharacterDevice()
}
