import { Failure } from '../base/failure.ts'

/** Under `~/.xiangxin`: the markers that let a host skip the hook after a tool. */
export const SKIP_FOLDER = 'skip'

/** Names the host's process, on a line whose shell stays between the host and us. */
export const HOST_PID_VARIABLE = 'XIANGXIN_HOST_PID'

/** Under `~/.xiangxin`: the residents' addresses. A line that can use a resident names its address in the variable. */
export const RESIDENT_FOLDER = 'resident'
export const RESIDENT_VARIABLE = 'XIANGXIN_RESIDENT'

/** Each shell sets these anew, and in a way of its own. */
export const SHELLS_OWN = ['PWD', 'OLDPWD', 'SHLVL', '_']

/** Names the shell that has read some of the event, and passes that on stdin. The rest is on the descriptor. */
export const REST_VARIABLE = 'XIANGXIN_REST'
export const REST_DESCRIPTOR = 4

const FLAGS = ['-c', '--config', '--profile']

/** Whether a word is one of the hook's own flags, with or without its value. */
export const isHookFlag = (word = ''): boolean => FLAGS.some((flag) => word === flag || word.startsWith(`${flag}=`))

/** The hook's arguments as its host, which may stand before or after the flags, and the rest. */
export function splitHookArguments(args: string[], hosts: readonly string[]): { name?: string; flags: string[] } {
  const isValue = (at: number) => isHookFlag(args[at - 1]) && !args[at - 1]?.includes('=')
  const at = args.findIndex((word, at) => hosts.includes(word) && !isValue(at))
  return at < 0 ? { flags: args } : { name: args[at], flags: args.toSpliced(at, 1) }
}

/** What the hook's flags say. Throws a `Failure` for any other word. */
export function parseHookFlags(flags: string[]): { config?: string; profiles?: string[] } {
  const options: { config?: string; profiles?: string[] } = {}
  const words = flags.flatMap((flag) => /^(--?\w+)=(.*)$/s.exec(flag)?.slice(1) ?? flag)
  for (let at = 0; at < words.length; at += 2) {
    const [flag, value] = words.slice(at)
    if (!isHookFlag(flag)) throw new Failure(`the hook's command line has an unknown argument "${flag}"`)
    if (!value) throw new Failure(`the hook's command line has no value after ${flag}`)
    if (flag === '--profile') options.profiles = [...(options.profiles ?? []), value]
    else options.config = value
  }
  return options
}
