// The hosts that a call contacts: those in its addresses, and those behind git's remotes and programs' options.
import { hostIn } from '../base/addresses.ts'
import { among, table } from '../base/table.ts'
import { remotesAt } from '../git/refs.ts'
import type { Git } from '../git/run.ts'
import type { Command } from '../match/command.ts'
import { operandsIn, valuesIn } from '../match/command-line.ts'
import { gitCalls } from '../programs/branches.ts'
import { parsed } from '../programs/matching.ts'
import { textsOf } from '../programs/value.ts'
import type { Effects } from './effects.ts'

const UNKNOWN_HOST = '$unknown'

const isRemoteAddress = (text: string): boolean => /^(?:[\w+]+:\/\/[^/]|(?:[\w.-]+@)?[\w.-]{2,}:(?!\/\/))/.test(text)

function gitAddresses(commands: Command[], git: Git): string[] {
  const added: [string, string][] = []
  return gitCalls(commands).flatMap(({ verb = '', folder, given }) => {
    const [first = '', ...others] = textsOf(given.operands)
    if (verb === 'remote' && among('add set-url', first)) added.push([others[0] ?? '', others[1] ?? ''])
    if (verb === 'submodule' && first === 'add') return others.filter(isRemoteAddress)
    if (!among('clone fetch pull push ls-remote', verb)) return []
    if (isRemoteAddress(first) || /^[$`]/.test(first)) return first
    if (verb === 'clone') return []
    const remotes = [...remotesAt(git, folder), ...added]
    const named = remotes.filter(([name]) => name === (first || 'origin'))
    const isAny = (verb === 'fetch' && given.has('--all')) || (!first && named.length === 0)
    return (isAny ? remotes : named).map(([, address]) => address).filter(isRemoteAddress)
  })
}

const lastOperand = (command: Command): string[] =>
  operandsIn(parsed(command))
    .slice(-1)
    .map(({ text }) => text)

const urlsAmong = ({ args }: Command): string[] =>
  args.flatMap((arg) => /\b(?:https?|ssh):\/\/\S+/.exec(arg)?.[0] ?? [])

/** The addresses that the analysis of a program's data does not come across. */
const furtherAddresses = table<(command: Command) => string[]>(() => ({
  'ssh autossh': (command) => [
    ...valuesIn(parsed(command), '-J').flatMap((hops) => hops.split(',')),
    ...(command.args.includes('-N') ? lastOperand(command) : []),
  ],
  curl: (command) => valuesIn(parsed(command), '-K --connect-to --resolve').map(() => UNKNOWN_HOST),
  wget: (command) => valuesIn(parsed(command), '-i').map(() => UNKNOWN_HOST),
  'ftp sftp lftp ping ssh-copy-id': lastOperand,
  'npm pnpm yarn bun pip pip3 uv poetry cargo gem helm': (command) =>
    among('run exec x dlx test config', operandsIn(parsed(command))[0]?.text ?? '') ? [] : urlsAmong(command),
  'psql pg_dump pg_restore mysql mysqldump mariadb redis-cli mongosh': (command) => [
    ...valuesIn(parsed(command), '-h --host').filter((host) => host[0] !== '/'),
    ...command.args.filter((arg) => /^[\w+]+:\/\/[^/]/.test(arg)),
  ],
}))

/** A host that cannot be told stands as the text that it comes from. */
export function reachedHosts({ hosts = [], commands }: Effects, git: Git): string[] {
  const further = commands.flatMap((command) => furtherAddresses(command.program)?.(command) ?? [])
  return [...new Set([...hosts, ...[...gitAddresses(commands, git), ...further].filter(Boolean).map(hostIn)])]
}
