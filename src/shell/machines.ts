// Which machine a command runs on, and whose disk a path is on.

import { absolute, isAtOrInside, isInside } from '../base/paths.ts'
import { programNamed } from '../programs/index.ts'
import type { Container, Locality, Mount } from '../programs/spec.ts'
import { known } from '../programs/value.ts'
import { assign, CWD, cwdOf, type Scope } from './scope.ts'

/** Stands for the folder in which an image starts its commands. */
const IMAGE_FOLDER = '/<workdir>'

const DATA =
  /^\/(dev|mnt|srv|bitnami|var\/(lib|opt|backups))\/|^\/proc\/sysrq|\/(\w*data|db|databases?|uploads|storage|media|backups?|volumes?)(\/|$)/
const MADE_AGAIN = /\/(te?mp|\.?caches?|node_modules|__pycache__|dist|build|logs?)(\/|$)/
/** The root, a folder right in it, a home or the system's programs: alone, or as all that they hold. */
const MAJOR_FOLDER = /^(\/[^/]*|\/home\/[^/]+|\/usr\/(s?bin|lib|local|share)|\/var\/lib)(\/\*\*?)*$|^\/\*/

/** Why a path is not one of this machine's to change. */
export type Containment = 'own' | 'volume' | 'read-only'

/** Where the commands run that a program starts. */
export function machineBehind({ machine }: Scope, program: string): Locality {
  const runsOn = programNamed(program)?.spec.runsOn
  if (runsOn === 'another root') return { ...machine, hasOtherRoot: true }
  return runsOn ? { isRemote: true, isLocal: false, startedHere: !machine.isRemote } : machine
}

/** Moves a new scope into a container. */
export function enterContainer(scope: Scope, container: Container): void {
  const isLocal = container.isLocal && scope.machine.startedHere === true
  scope.machine = { isRemote: true, isLocal, container: { ...container, outerFolder: cwdOf(scope) } }
  assign(scope, CWD, known(absolute(container.workdir ?? '.', IMAGE_FOLDER)))
}

/** The innermost mount that holds a path of the container. */
const mountAround = ({ mounts }: Container, path: string): Mount | undefined =>
  mounts
    .filter(({ target }) => isAtOrInside(path, target))
    .sort((a, b) => a.target.length - b.target.length)
    .at(-1)

/** Where an anchored path leads through a bind mount. Any other stays as it is. */
export function throughMounts({ machine: { container } }: Scope, spelled: string): string {
  if (!container) return spelled
  const path = absolute(spelled, '/')
  const mount = mountAround(container, path)
  return mount?.source ? absolute(`./${path.slice(mount.target.length)}`, mount.source) : path
}

const bindsOf = ({ machine: { container } }: Scope, path: string): Mount[] =>
  container?.mounts.filter(({ source }) => source && isAtOrInside(path, source)) ?? []

/** Whether this disk can tell nothing of what a command does to a path that `pathsOf` gave. */
export const isElsewhere = (scope: Scope, path: string): boolean =>
  scope.machine.isRemote && !(scope.machine.isLocal && bindsOf(scope, path).some(({ readOnly }) => !readOnly))

/** The working directory as a folder of this machine. */
export function localFolder(scope: Scope): string {
  const folder = throughMounts(scope, cwdOf(scope))
  return scope.machine.container && isElsewhere(scope, folder) ? scope.machine.container.outerFolder : folder
}

function containmentOf(scope: Scope, container: Container, path: string): Containment | undefined {
  const binds = bindsOf(scope, path)
  if (binds.length > 0) return binds.every(({ readOnly }) => readOnly) ? 'read-only' : undefined
  return mountAround(container, path)?.isVolume ? 'volume' : 'own'
}

/** Notes a path that is elsewhere. With `whole`, also gives the folders that are mounted beneath it. */
export function pathsElsewhere(scope: Scope, path: string, whole: boolean): string[] {
  const { findings } = scope
  const { container } = scope.machine
  const containment = container && containmentOf(scope, container, path)
  if (!containment) findings.contained.delete(path)
  else if (!findings.writes.has(path)) findings.contained.set(path, containment)
  const folder = path.replace(/\/\*$/, '') || '/'
  const beneath = whole ? container?.mounts.filter((it) => !it.readOnly && isInside(it.target, folder)) : undefined
  return [path, ...(beneath ?? []).flatMap(({ source }) => source ?? [])]
}

function isWorthGuarding({ findings: { deletes }, place }: Scope, path: string, containment: Containment): boolean {
  if (containment === 'read-only' || MADE_AGAIN.test(path)) return false
  if (path === '/' || path === place.home || DATA.test(path)) return true
  return deletes.has(path) && (containment === 'volume' || MAJOR_FOLDER.test(path))
}

/** A container's files are its own to change, short of its data and of a wipe. */
export function dropContainedWrites(scope: Scope): void {
  const { writes, deletes, folders, replaced, redirected, contained } = scope.findings
  for (const [path, containment] of contained)
    if (!isWorthGuarding(scope, path, containment))
      for (const paths of [writes, deletes, folders, replaced, redirected]) paths.delete(path)
}
