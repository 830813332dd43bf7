import type { Change } from '../losses/change.ts'
import type { Command } from '../match/command.ts'
import type { Edit } from '../programs/spec.ts'

import type { Containment } from './machines.ts'

/** What a call is found to do. The interpreter adds to it, and it becomes the call's `Effects`, which explains the fields. */
export function newFindings() {
  return {
    commands: [] as Command[],
    reads: new Set<string>(),
    searched: new Set<string>(),
    measured: new Set<string>(),
    writes: new Set<string>(),
    deletes: new Set<string>(),
    folders: new Set<string>(),
    replaced: new Set<string>(),
    redirected: new Set<string>(),
    /** The paths that only commands in containers have named. */
    contained: new Map<string, Containment>(),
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
    /** A variable was set that may change what a program does. */
    envAltered: false,
  }
}

export type Findings = ReturnType<typeof newFindings>
