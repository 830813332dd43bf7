import { memoize } from '../base/cache.ts'
import { baseName } from '../base/paths.ts'
import { among } from '../base/table.ts'
import { archives } from './archives.ts'
import { basics } from './basics.ts'
import { cloud } from './cloud.ts'
import { containers } from './containers.ts'
import { copies } from './copies.ts'
import { databases } from './databases.ts'
import { files } from './files.ts'
import { finders } from './finders.ts'
import { versionControl } from './git.ts'
import { interpreters } from './interpreters.ts'
import { network } from './network.ts'
import { shells } from './shells.ts'
import type { Spec } from './spec.ts'
import { system } from './system.ts'
import { text } from './text.ts'
import { toolchains } from './toolchains.ts'
import { wrappers } from './wrappers.ts'

/** Each table is built only when a look-up gets that far, so the commonest programs come first. */
const TABLES = [
  basics,
  versionControl,
  text,
  toolchains,
  files,
  finders,
  interpreters,
  wrappers,
  shells,
  copies,
  network,
  containers,
  cloud,
  databases,
  archives,
  system,
]

export interface Program {
  spec: Spec
  /** What a pattern's first word can call it: its own name, and the families that it belongs to. */
  names: string[]
}

const built: Record<string, Spec>[] = []

/** Every spec, by its names. */
export const allSpecs = (): [names: string, spec: Spec][] => TABLES.flatMap((build) => Object.entries(build()))

/** A spec's first name is also the name of its family. */
export function familiesOf(names: string, spec: Spec): string[] {
  const families = [names.split(' ', 1)[0], spec.family, !spec.runsTasks && 'known']
  return families.flatMap((family) => (family ? `<${family}>` : []))
}

function search(name: string): Program | undefined {
  for (const [index, build] of TABLES.entries()) {
    built[index] ??= build()
    const table = built[index]
    for (const names in table) {
      const spec = table[names] as Spec
      const isNamed = among(names, name) || (spec.aliases !== undefined && among(spec.aliases, name))
      if (isNamed) return { spec, names: [name, ...familiesOf(names, spec)] }
    }
  }
  return undefined
}

/** `python3.12` is `python`. */
function searchVersioned(name: string): Program | undefined {
  const endsInDigit = '0123456789'.includes(name.at(-1) ?? ' ')
  const program = endsInDigit ? search(name.replace(/[\d.]{1,8}$/, '')) : undefined
  return program?.spec.family === 'interpreter' ? { ...program, names: [name, ...program.names.slice(1)] } : undefined
}

/** What is known of a program, by its bare name. */
export const programNamed = memoize((name) => search(name) ?? searchVersioned(name))

/** Our own program. */
export const GUARD = 'xiangxin-hook'

/** A program's bare name, however it is spelled. */
export function programName(spelled: string): string {
  const name = baseName(spelled.replaceAll('\\', '/')).toLowerCase()
  // The package and each platform's build are all the one program.
  if (name.startsWith(GUARD) || name === 'agent-hooks') return GUARD
  return name.includes('.') ? name.replace(/\.(exe|cmd|bat|com)$/, '') || name : name
}
