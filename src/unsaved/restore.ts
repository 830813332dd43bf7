// Choosing a kept call, and putting back what it holds.
import {
  chmodSync,
  constants,
  copyFileSync,
  mkdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
} from 'node:fs'
import { dirname } from 'node:path'
import { entryAt, exists } from '../base/disk.ts'
import { Failure, messageOf } from '../base/failure.ts'
import { attempt, claim } from '../base/files.ts'
import { absolute, isAtOrInside, isInside } from '../base/paths.ts'
import type { Place } from '../base/world.ts'
import { checkoutAround } from '../git/checkout.ts'
import { type Git, resolve } from '../git/run.ts'
import { isSameContent } from '../losses/files.ts'
import { type KeptCall, type KeptFile, type KeptRef, keep, keptCalls, type StoredCall } from './copies.ts'

const UNDONE = 'undone'

type Whereabouts = Pick<Place, 'cwd' | 'home'>

export const isUndone = ({ folder }: StoredCall): boolean => exists(`${folder}/${UNDONE}`)

/** The kept calls that were made in this project, or took files from it. Latest first. */
export function* callsOfProject({ cwd, home }: Whereabouts): Generator<StoredCall> {
  const root = checkoutAround(cwd)?.root ?? cwd
  for (const call of keptCalls(home)) {
    const isHere = call.project === root || (call.project !== home && isInside(`${cwd}/.`, call.project))
    if (isHere || call.files.some(({ path }) => isInside(path, root))) yield call
  }
}

function isInPlace({ folder }: StoredCall, { path, copy, link }: KeptFile): boolean {
  if (link !== undefined) return attempt(() => readlinkSync(path)) === link
  return entryAt(path)?.isFile() === true && isSameContent(path, `${folder}/${copy}`, Infinity)
}

/** Those of a call's files that are not as they were. */
export const changedFiles = (call: StoredCall): KeptFile[] => call.files.filter((file) => !isInPlace(call, file))

/** The call with only the files at or beneath a path. */
const narrowed = (call: StoredCall, path: string): StoredCall => ({
  ...call,
  files: call.files.filter((file) => isAtOrInside(file.path, path)),
  refs: [],
})

/**
 * The calls that `undo` chooses from, best first: the one with that id, those that hold that path, or with neither
 * those of this project that are not undone yet.
 */
export function* candidates(place: Whereabouts, named?: string): Generator<StoredCall> {
  if (!named) {
    for (const call of callsOfProject(place)) if (!call.isUndo && !isUndone(call)) yield call
    return
  }
  const calls = [...keptCalls(place.home)]
  const byId = calls.find(({ id }) => id === named)
  const path = absolute(named, place.cwd)
  if (byId) yield byId
  else yield* calls.map((call) => narrowed(call, path)).filter((call) => !call.isUndo && call.files.length > 0)
}

function makeFolder(folder: string, modes: Record<string, number>): void {
  if (exists(folder)) return
  makeFolder(dirname(folder), modes)
  mkdirSync(folder)
  chmodSync(folder, (modes[folder] ?? 0o700) | 0o700)
}

/** Replaces the file in one step, and never writes through a link that has taken its place. */
function putBack(call: StoredCall, { path, mode, modifiedMs, copy, link }: KeptFile): void {
  const draft = `${dirname(path)}/.xiangxin-undo-${process.pid}`
  makeFolder(dirname(path), call.folders)
  try {
    if (link !== undefined) symlinkSync(link, draft)
    else {
      copyFileSync(`${call.folder}/${copy}`, draft, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE)
      utimesSync(draft, new Date(), modifiedMs / 1000)
      chmodSync(draft, mode)
    }
    renameSync(draft, path)
  } finally {
    rmSync(draft, { force: true })
  }
}

export const shortRef = (ref: string): string => ref.replace(/^refs\/(heads\/|tags\/)?/, '')

/** The refs of a call whose commits are not where they were. */
export function changedRefs({ refs }: KeptCall, git: Git): KeptRef[] {
  const stashes = (repository: string) =>
    attempt(() => git(repository, ['rev-list', '--walk-reflogs', 'refs/stash', '--']))
  return refs.filter(({ repository, ref, id }) =>
    ref === 'refs/stash' ? !stashes(repository)?.includes(id) : resolve(git, repository, ref) !== id,
  )
}

/** Gives the ref that now holds the commit. One that exists is never moved, so its old commit gets a ref beside it. */
function putRefBack({ repository, ref, id }: KeptRef, git: Git): string {
  if (ref === 'refs/stash') {
    git(repository, ['update-ref', '--create-reflog', '-m', 'restored by xiangxin-hook undo', ref, id])
    return ref
  }
  const beside = `${ref === 'HEAD' ? 'refs/heads/detached' : ref}-${id.slice(0, 7)}`
  const name = ref === 'HEAD' || resolve(git, repository, ref) ? beside : ref
  if (resolve(git, repository, name) !== id) git(repository, ['update-ref', name, id, ''])
  return name
}

export interface Restored {
  files: string[]
  refs: string[]
  failed: { name: string; cause: string }[]
  /** The call that holds what was replaced. */
  replaced?: KeptCall
}

function keepReplaced(call: StoredCall, files: KeptFile[], home: string): KeptCall | undefined {
  const present = files.flatMap(({ path }) => {
    const stats = entryAt(path)
    return stats && !stats.isDirectory() ? { path, size: stats.size, isOlder: true } : []
  })
  if (present.length === 0) return undefined
  return keep(home, { project: call.project, summary: `undo ${call.id}`, files: present, refs: [], isUndo: true })
}

/** Puts back what differs. A file is replaced only once a copy of it is kept. */
export function restore(call: StoredCall, home: string, git: Git): Restored {
  const files = changedFiles(call)
  const restored: Restored = { files: [], refs: [], failed: [], replaced: keepReplaced(call, files, home) }
  const kept = new Set(restored.replaced?.files.map(({ path }) => path))
  for (const file of files) {
    try {
      if (entryAt(file.path)?.isDirectory()) throw new Failure('a folder is in its place')
      if (exists(file.path) && !kept.has(file.path))
        throw new Failure('no copy could be kept of the file that is there now. Move that away first')
      putBack(call, file)
      restored.files.push(file.path)
    } catch (error) {
      restored.failed.push({ name: file.path, cause: messageOf(error) })
    }
  }
  for (const ref of changedRefs(call, git)) {
    const name = attempt(() => putRefBack(ref, git))
    if (name) restored.refs.push(name)
    else restored.failed.push({ name: ref.ref, cause: `git could not point it at ${ref.id}` })
  }
  return restored
}

/** Lets the next plain `undo` go on to the call before. */
export const markUndone = ({ folder }: StoredCall): void => void attempt(() => claim(`${folder}/${UNDONE}`))
