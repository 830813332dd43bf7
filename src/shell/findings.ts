import type { Function as ShellFunction } from 'unbash'
import { checkDeadline } from '../base/deadline.ts'
import { type Limit, within } from '../base/limits.ts'
import type { Command } from '../match/command.ts'
import type { GlobScope } from '../match/path-glob.ts'
import type { Value } from '../programs/value.ts'
import type { Change } from '../unsaved/change.ts'
import type { Edit } from './edits.ts'
import type { Reading } from './excerpts.ts'
import type { Containment } from './machines.ts'
import type { Scope } from './scope.ts'
import type { newScriptReading, Script } from './script-files.ts'

/** All that is found out while a call is followed. Most of it becomes the call's `Effects`. */
export function newFindings(place: GlobScope) {
  return {
    place,
    commands: [] as Command[],
    /** The commands whose failure would be noticed. */
    checked: new Set<Command>(),
    reads: new Set<string>(),
    writes: new Set<string>(),
    deletes: new Set<string>(),
    folders: new Set<string>(),
    replaced: new Set<string>(),
    redirected: new Set<string>(),
    searched: new Set<string>(),
    measured: new Set<string>(),
    scripts: new Set<string>(),
    hosts: new Set<string>(),
    edits: [] as Edit[],
    changes: [] as Change[],
    executes: 0,
    sends: 0,
    prints: 0,
    opaque: false,
    forks: false,
    readsSecret: false,
    /** The reads of files that may hold secrets, and the variables that were loaded from them. */
    readings: [] as Reading[],
    loaded: new Map<string, { line: string; isSecret(): boolean }>(),
    /** A variable was set that may change what a program does. */
    envAltered: false,
    /** What the call itself has put in files, the origins of that by each folder above, and the links that it has made. */
    contents: new Map<string, Value>(),
    originsBeneath: new Map<string, number>(),
    links: new Map<string, string>(),
    /** The file that each copy was made from. */
    originals: new Map<string, string>(),
    /** The paths that only commands in containers have named. */
    contained: new Map<string, Containment>(),
    functions: new Map<string, { body: ShellFunction['body']; script?: Script }>(),
    aliases: new Map<string, Value>(),
    exported: new Set<string>(),
    /** Shell text that runs when the script that set it ends. */
    traps: [] as { code: Value; script?: Script }[],
    /** The call runs something from disk, which is read only with `scriptReading`. */
    namesScripts: false,
    scriptReading: undefined as ReturnType<typeof newScriptReading> | undefined,
    spent: {} as Partial<Record<Limit, number>>,
  }
}

export type Findings = ReturnType<typeof newFindings>

/** Counts work against a limit. */
export function spend({ spent }: Findings, limit: Limit, amount = 1): void {
  spent[limit] = (spent[limit] ?? 0) + amount
  within(limit, spent[limit])
  if (limit === 'paths' || limit === 'commands, loop rounds included') checkDeadline()
}

/** Counts text that is expanded or passed on. */
export const spendText = ({ findings }: Scope, size: number): void =>
  spend(findings, 'characters of text, expansions included', size)

/** The host in a URL or in `user@host:path`. */
export function hostIn(text: string): string {
  const written = text.includes('://') ? text : `http://${text.replace(/:(?!\d+(\/|$)).*/s, '')}`
  // A port that is not known leaves the host known.
  const url = written.replace(/^(\w+:\/\/(?:[\w.-]+|\[[\da-f:]+\])):\d*\$[^/@]*(?=\/|$)/i, '$1')
  // Clients disagree on where such a host ends, so it is kept as text that no list of domains holds.
  const isAmbiguous = /^[^/]*\/\/[^/?#]*\\/.test(url) || !URL.canParse(url)
  return isAmbiguous ? `${text.slice(0, 200)}?` : new URL(url).hostname.toLowerCase()
}

/** Notes that the call contacts an address. */
export function contact({ findings }: Scope, { text }: Value): void {
  findings.hosts.add(hostIn(text))
}
