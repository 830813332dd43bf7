// What deleting, overwriting and moving files would lose.
import { readFileSync } from 'node:fs'
import { checkDeadline } from '../base/deadline.ts'
import { entryAt, expandGlob, isFile, isFolder } from '../base/disk.ts'
import { attempt } from '../base/files.ts'
import { baseName, isAtOrInside, isInside } from '../base/paths.ts'
import { isWild, matchesName } from '../base/wildcard.ts'
import { holdsNoted, isOlder } from './age.ts'
import type { FileChange } from './change.ts'
import { isDisposable, isDisposableFile, isDisposableFolder, isScriptOutput } from './disposable.ts'
import type { Tally } from './losses.ts'
import { type Inquiry, type Reach, type Survey, surveyPath } from './survey.ts'
import { isCommittedUnchanged, isTracked } from './tracked.ts'

const MAX_COMPARED_BYTES = 16 * 2 ** 20

/** What the call has done to files before the change in hand. */
export interface FileScene {
  /** Where each file or folder that it has moved is on disk, by the place that it was moved to. */
  moved: Map<string, string>
  madeFolders: Set<string>
}

/** Where on disk the things are that the call has moved to a path, or beneath it. */
function movedTo(path: string, { moved }: FileScene): string[] {
  return [...moved].flatMap(([to, from]) => {
    if (isAtOrInside(to, path)) return from
    return isInside(path, to) ? from + path.slice(to.length) : []
  })
}

export function isSameContent(path: string, other: string, maxBytes = MAX_COMPARED_BYTES): boolean {
  const size = entryAt(path)?.size ?? Infinity
  if (size > maxBytes || size !== entryAt(other)?.size || !isFile(path) || !isFile(other)) return false
  return attempt(() => readFileSync(path).equals(readFileSync(other))) ?? false
}

/** Which files a copy replaces or, as a mirror, deletes. */
function reachOfCopy({ kind, path: top, source, except = [] }: FileChange): Reach | undefined {
  if (!source) return undefined
  return (path) => {
    const rest = path.slice(top.length)
    const isExcepted = (glob: string) =>
      rest.split('/').some((name) => matchesName(baseName(glob.replace(/\/+$/, '')), name))
    const isReplaced = kind === 'delete' || path === top || entryAt(source + rest) !== undefined
    return isReplaced && !except.some(isExcepted) && !isSameContent(path, source + rest)
  }
}

/** Which files a search could turn up, whatever else it tests for. A folder that it finds takes its files along. */
function reachOfSearch(top: string, glob: string): Reach {
  const pattern = glob.replaceAll('**/', '*').toLowerCase()
  const name = glob === `**/${baseName(glob)}` ? baseName(glob).toLowerCase() : undefined
  return (file) => {
    const rest = file.slice(top.length + 1).toLowerCase()
    if (name) return rest.split('/').some((each) => matchesName(name, each))
    return matchesName(pattern, rest) || matchesName(`${pattern}/*`, rest)
  }
}

/** For a search, or a shell's glob that matches nothing or too much to be spelled out. */
function surveyGlob(tally: Tally, { path, scripted }: FileChange, inquiry: Inquiry): void {
  const names = path.split('/')
  const top = names.slice(0, names.findIndex(isWild)).join('/')
  if (isDisposableFile(baseName(path)) || isDisposableFolder(path, inquiry)) return
  if (!names.includes('**') && expandGlob(path, checkDeadline)) return
  surveyPath(tally, top, inquiry, reachOfSearch(top, path.slice(top.length + 1)))
  tally.isUnknown ||= !tally.hasMatch && !scripted
}

function surveyTarget(tally: Tally, change: FileChange, scene: FileScene, inquiry: Inquiry): void {
  const { path, recursive, source } = change
  if (scene.madeFolders.has(path) && !recursive) return
  if (isWild(path) && !entryAt(path)) {
    surveyGlob(tally, change, inquiry)
    return
  }
  if (recursive || !entryAt(path)?.isDirectory()) surveyPath(tally, path, inquiry, reachOfCopy(change))
  tally.isBulk ||= recursive && isFolder(path)
  // What has been moved away is safe, but is still kept in case the move fails.
  const sources = [...scene.moved.values()]
  for (const file of tally.files) file.isOlder &&= !sources.some((from) => isAtOrInside(file.path, from))
  for (const from of movedTo(path, scene)) {
    if (from === source || (isFolder(from) && !recursive)) continue
    surveyPath(tally, from, inquiry)
    tally.isBulk ||= recursive && !(isFile(from) && scene.moved.get(path) === from)
  }
}

/** An edit gives a file a new date, so whether it held older work is noted first. */
function noteEdit(path: string, inquiry: Inquiry): void {
  const { past, note } = inquiry
  const stats = entryAt(path)
  const isNoted = past.older.has(path)
  if (!stats?.isFile() || stats.size === 0 || !isOlder(path, stats, false, past)) return
  if (!isNoted && (isDisposable(path, false, inquiry) || !isOlder(path, stats, isTracked(path), past))) return
  const isSaved = isCommittedUnchanged(path)
  if (isSaved && isNoted) note.saved.push(path)
  if (!isSaved && !isNoted) note.older.push(path)
}

/** Files that may or may not be lost are copied as far as that is cheap, and nothing is said. */
function surveyJustInCase(tally: Tally, path: string, inquiry: Inquiry): void {
  attempt(() => surveyPath(tally, path, inquiry, (file) => !file.includes('/.git/')))
  for (const file of tally.files) file.isOlder = false
}

/** What an archive holds is not known, so in the project it may replace any file. */
function followUnpacking(tally: Tally, folder: string, inquiry: Inquiry): void {
  inquiry.note.unpacked.push(folder)
  if (isAtOrInside(folder, inquiry.root)) surveyJustInCase(tally, folder, inquiry)
}

function followMove(
  tally: Tally,
  { path, source = path, uncertain }: FileChange,
  scene: FileScene,
  inquiry: Inquiry,
): void {
  if (uncertain) {
    // Names that are worked out as the call runs may all be the same.
    if (isFile(source)) surveyJustInCase(tally, source, inquiry)
    return
  }
  const from = scene.moved.get(source) ?? source
  scene.moved.delete(source)
  if (from !== path) scene.moved.set(scene.madeFolders.has(path) ? `${path}/${baseName(source)}` : path, from)
  // A folder is searched only where its files' dates will not be enough.
  if (isFolder(from) && !holdsNoted(inquiry.past, from) && !isDisposable(path, true, inquiry)) return
  const survey: Survey = { files: [], visited: 0 }
  surveyPath(survey, from, inquiry)
  for (const file of survey.files) if (file.isOlder) inquiry.note.older.push(path + file.path.slice(from.length))
}

/** Adds what one change would lose to its tally. */
export function followFileChange(tally: Tally, change: FileChange, scene: FileScene, inquiry: Inquiry): void {
  const { kind, path } = change
  if (kind === 'mkdir') scene.madeFolders.add(path)
  else if (kind === 'unpack') followUnpacking(tally, path, inquiry)
  else if (kind === 'edit') noteEdit(path, inquiry)
  else if (kind === 'move') followMove(tally, change, scene, inquiry)
  else if (kind === 'unbounded') tally.isUnknown = true
  else if (kind === 'unseen') surveyJustInCase(tally, path, inquiry)
  else if (kind !== 'prune') {
    tally.isUnknown = change.uncertain
    if (kind !== 'delete') noteEdit(path, inquiry)
    tally.isBulk = kind !== 'rewrite' && change.bulk
    surveyTarget(tally, change, scene, inquiry)
    if (change.scripted) for (const file of tally.files) file.isOlder &&= !isScriptOutput(file.path, inquiry)
  }
}
