import { spawnSync } from 'node:child_process'
import * as fs from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { landingOf, namesIn } from '../base/disk.ts'
import { Failure } from '../base/failure.ts'
import { attempt, storePath, writeAtomically } from '../base/files.ts'
import { isAtOrInside } from '../base/paths.ts'

const BOM = '\uFEFF'

function readExactly(path: string): string {
  if (!fs.existsSync(path)) return ''
  if (!fs.statSync(path).isFile()) throw new Failure('it is not a regular file')
  const bytes = fs.readFileSync(path)
  const text = attempt(() => new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes))
  if (text === undefined || text.includes('\0')) throw new Failure('it is not UTF-8 text')
  return text
}

/** A host's settings without any BOM. A file that does not exist reads as the empty text. */
export const readSettings = (path: string): string => readExactly(path).replace(/^\uFEFF/, '')

/** What a parser makes of a host's settings, or nothing if it cannot. */
export const settingsIn = <T>(path: string, parse: (text: string) => unknown): Partial<T> =>
  (attempt(() => parse(readSettings(path))) ?? {}) as Partial<T>

/** The same for several files, each with its path. */
export const settingsOfEach = <T>(files: string[], parse: (text: string) => unknown) =>
  files.map((file) => ({ ...settingsIn<T>(file, parse), file }))

/** We read JSON with comments, but some hosts discard such a file. */
export const strictJsonFlaw = (path: string): string | undefined =>
  attempt(() => JSON.parse(readSettings(path))) ? undefined : 'it has comments or trailing commas'

/** Whether a file starts with a byte order mark. */
export const hasBom = (path: string): boolean => readExactly(path).startsWith(BOM)

/** A repository must not choose, through a link, which of the user's files we write. */
export function assertInside(root: string, path: string): void {
  if (!isAtOrInside(landingOf(path), landingOf(root))) throw new Failure(`a link leads from ${path} out of the project`)
}

/** Replaces a file in one step, by way of a copy, since only `cp` can carry over its ACL and extended attributes. */
function replaceFile(path: string, text: string): void {
  // In a new folder, since a repository could put a link at any name that it can guess.
  const draft = join(fs.mkdtempSync(`${path}.tmp-`), basename(path))
  try {
    if (spawnSync('/bin/cp', ['-a', path, draft]).status !== 0) fs.copyFileSync(path, draft)
    fs.writeFileSync(draft, text)
    fs.renameSync(draft, path)
  } finally {
    fs.rmSync(dirname(draft), { recursive: true })
  }
}

/**
 * Replaces a file's text, keeping its links, mode, owner, attributes and BOM. The empty text removes a plain file.
 * A new file is private, unless it is `shared` as a project's files are.
 */
export function writeSettings(path: string, text: string, shared: boolean, dropsBom = false): void {
  const target = landingOf(path)
  const old = fs.statSync(target, { throwIfNoEntry: false })
  // Renaming would override a file that its owner made read-only.
  if (old) fs.accessSync(target, fs.constants.W_OK)
  const isHardLinked = old !== undefined && old.nlink > 1
  if (!text && !isHardLinked && !fs.lstatSync(path).isSymbolicLink()) {
    fs.rmSync(path)
    return
  }
  if (shared) fs.mkdirSync(dirname(target), { recursive: true })
  const blank = path.endsWith('.json') ? '{}\n' : ''
  const whole = (!dropsBom && hasBom(target) ? BOM : '') + (text || blank)
  if (isHardLinked) fs.writeFileSync(target, whole)
  else if (old) replaceFile(target, whole)
  else writeAtomically(target, whole)
  if (old) attempt(() => fs.chownSync(target, old.uid, old.gid))
  if (old || shared) fs.chmodSync(target, old?.mode ?? 0o644)
}

const MAX_BACKUPS = 30
const MAX_AGE_MS = 30 * 24 * 60 * 60 * 1000

/** Copies a settings file into our private folder, since it can hold keys, and gives the copy's path. */
export function backUp(path: string, home: string): string | undefined {
  if (!fs.existsSync(path)) return undefined
  const stamp = new Date().toISOString().replace(/\W/g, '')
  const backup = storePath(home, 'backups', `${stamp}${basename(dirname(path))}.${basename(path)}`)
  writeAtomically(backup, fs.readFileSync(path, 'utf8'))
  return backup
}

/** Removes the backups that are too old or too many. Their names start with the time, so they sort by age. */
export function sweepBackups(home: string): void {
  const folder = storePath(home, 'backups')
  const names = namesIn(folder).filter((name) => /^\d{8}T\d{9}Z/.test(name))
  for (const [rank, name] of names.sort().reverse().entries()) {
    const path = join(folder, name)
    attempt(() => (rank >= MAX_BACKUPS || Date.now() - fs.statSync(path).mtimeMs > MAX_AGE_MS) && fs.rmSync(path))
  }
}
