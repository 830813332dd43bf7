import { absolute, isInside } from '../../src/base/paths.ts'
import { isWild, shellMatches } from '../../src/base/wildcard.ts'
import type { Disk, World } from '../../src/base/world.ts'
import { realWorld } from '../../src/hook/world.ts'

/** A few files that any machine has. */
const SYSTEM = [
  '/etc/hosts',
  '/etc/passwd',
  '/bin/rm',
  '/usr/bin/env',
  '/usr/local/bin/tool',
  '/var/log/syslog',
  '/tmp/other',
]

/** A disk that holds only some files, given by their absolute paths. It has no links and no repository. */
function madeUpDisk(files: Map<string, string>): Disk {
  const beneath = (folder: string) => [...files.keys()].filter((path) => isInside(path, folder || '/'))
  const namesIn = (folder: string) => [
    ...new Set(beneath(folder).map((path) => path.slice(folder.length).split('/')[1])),
  ]
  const isFile = (path: string) => files.has(absolute(path, '/'))
  const isFolder = (path: string) => beneath(absolute(path, '/')).length > 0
  const exists = (path: string) => isFile(path) || isFolder(path)

  function matches(folder: string, [name, ...rest]: string[]): string[] {
    if (name === undefined) return exists(folder) ? [folder] : []
    const names = isWild(name) ? namesIn(folder).filter((each = '') => shellMatches(name, each)) : [name]
    return names.flatMap((each) => matches(`${folder}/${each}`, rest))
  }

  const walk: Disk['walk'] = (folder, visit) =>
    namesIn(folder.replace(/\/$/, '')).every((name) => {
      const path = absolute(`./${name}`, folder)
      const step = visit(path, { name, isFile: () => isFile(path), isDirectory: () => isFolder(path) })
      return step === 'enter' ? walk(path, visit) : step === 'skip'
    })

  return {
    exists,
    isFile,
    isFolder,
    walk,
    readText: (path, maxBytes) => files.get(absolute(path, '/'))?.slice(0, maxBytes),
    expandGlob(pattern) {
      const [root = '', ...names] = pattern.split('/')
      return names.includes('**') ? undefined : matches(root, names)
    },
    physical(path, _, planned, followLast) {
      const spelled = absolute(path, '/')
      const link = [...planned.keys()].find((each) => isInside(spelled, each) || (followLast && each === spelled))
      return link ? absolute(planned.get(link) + spelled.slice(link.length), absolute('..', link)) : spelled
    },
    isCommitted: () => false,
    isTracked: () => false,
    isIgnored: () => false,
    checkoutRoot: () => undefined,
    namesRef: () => false,
    remoteAddresses: () => [],
    branchLines: () => undefined,
  }
}

/** A machine with no environment, whose disk holds these files. */
export function madeUpWorld(files: Record<string, string> = {}): World {
  const disk = madeUpDisk(new Map([...SYSTEM.map((path) => [path, ''] as const), ...Object.entries(files)]))
  return { ...realWorld({}), disk }
}
