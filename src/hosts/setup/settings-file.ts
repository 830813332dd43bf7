import * as fs from 'node:fs'
import { basename, dirname, join, relative, resolve, sep } from 'node:path'
import { Failure, messageOf } from '../../failure.ts'
import { attempt, storePath, writeAtomically } from '../../store/files.ts'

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
export const readSettings = (path: string): string => readExactly(path).replace(BOM, (bom, at) => (at ? bom : ''))

/** What a parser makes of a host's settings, or nothing if it cannot. */
export const settingsIn = <T>(path: string, parse: (text: string) => unknown): Partial<T> =>
  (attempt(() => parse(readSettings(path))) ?? {}) as Partial<T>

/** Where a write to the path lands, through links whose targets may not exist yet. */
export function landingOf(path: string): string {
  try {
    return fs.realpathSync(path)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw new Failure(messageOf(error))
    const folder = landingOf(dirname(path))
    const link = attempt(() => fs.readlinkSync(path))
    return link ? landingOf(resolve(folder, link)) : join(folder, basename(path))
  }
}

/** A repository must not choose, through a link, which of the user's files we write. */
export function assertInside(root: string, path: string): void {
  if (relative(landingOf(root), landingOf(path)).split(sep)[0] === '..')
    throw new Failure(`a link leads from ${path} out of the project`)
}

/**
 * Replaces a file's text in one step, keeping its links, mode, owner and BOM. The empty text removes a plain file.
 * Gives the path of the backup, which lies in our private folder because settings can hold keys.
 */
export function writeSettings(path: string, text: string, home: string): string | undefined {
  const target = landingOf(path)
  const old = fs.statSync(target, { throwIfNoEntry: false })
  const original = readExactly(target)
  if (old) fs.accessSync(target, fs.constants.W_OK)
  const stamp = new Date().toISOString().replace(/\W/g, '')
  const backup = old && storePath(home, 'backups', `${stamp}${basename(dirname(path))}.${basename(path)}`)
  if (backup) writeAtomically(backup, original)
  if (!text && !fs.lstatSync(path).isSymbolicLink()) {
    fs.rmSync(path)
    return backup
  }
  const blank = path.endsWith('.json') ? '{}\n' : ''
  writeAtomically(target, (original.startsWith(BOM) ? BOM : '') + (text || blank))
  if (old) {
    attempt(() => fs.chownSync(target, old.uid, old.gid))
    fs.chmodSync(target, old.mode)
  }
  return backup
}
