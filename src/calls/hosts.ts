// The hosts that a call contacts: those in its addresses, and those behind git's remotes and programs' options.

import { among } from '../base/table.ts'
import { remotesAt } from '../git/refs.ts'
import type { Git } from '../git/run.ts'
import type { Command } from '../match/command.ts'
import { hostIn } from '../match/hosts.ts'
import { gitCalls } from '../programs/git-actions.ts'
import { programNamed } from '../programs/index.ts'
import { registriesIn } from '../programs/installers.ts'
import { parsed } from '../programs/matching.ts'
import { textsOf } from '../programs/value.ts'
import type { Effects } from './effects.ts'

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

function furtherAddresses(command: Command): string[] {
  const spec = programNamed(command.program)?.spec
  return (spec?.addresses ?? (spec?.installs && registriesIn))?.(parsed(command)) ?? []
}

/** A host that cannot be told stands as the text that it comes from. */
export function reachedHosts({ hosts = [], commands }: Effects, git: Git): string[] {
  const further = commands.flatMap(furtherAddresses)
  return [...new Set([...hosts, ...[...gitAddresses(commands, git), ...further].filter(Boolean).map(hostIn)])]
}
