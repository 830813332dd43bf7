import { absolute, baseName } from '../base/paths.ts'
import { isWild } from '../base/wildcard.ts'
import type { Change, ChangeDetails, FileChange } from '../losses/change.ts'
import { listedFiles } from '../programs/lists.ts'
import type { Edit, RemoveOptions, WriteMode } from '../programs/spec.ts'
import { isWhollyUnknown, joined, originMask, type Value, withText } from '../programs/value.ts'
import { isElsewhere } from './machines.ts'
import { parentOf, pathsOf } from './paths.ts'
import { isVetted, type Scope, workingFolder } from './scope.ts'
import { secretsMatching } from './secret-search.ts'
import { shellOf } from './shell.ts'

function noteContent(
  { files: { contents, originsBeneath } }: Scope,
  path: string,
  content: Value,
  appends: boolean,
): void {
  const before = contents.get(path)
  const after = before && appends ? joined([before, content]) : content
  // Earlier origins stay, since this write may be in a branch that does not run.
  contents.set(path, { ...after, from: after.from | (before?.from ?? 0) })
  for (let folder = parentOf(path); folder.includes('/'); folder = parentOf(folder))
    originsBeneath.set(folder, (originsBeneath.get(folder) ?? 0) | after.from)
}

function kindOfWrite(word: Value, content: Value | undefined, how: WriteMode | undefined): FileChange['kind'] {
  if (how) return 'edit'
  // A loop over a glob usually writes each file from its old content.
  const isDerived = !content || (isBulk(word) && (content.unknown || content.text !== ''))
  return isDerived ? 'rewrite' : 'overwrite'
}

/** Notes a write and what the file then holds, and gives the paths written. */
export function write(scope: Scope, word: Value, content?: Value, how?: WriteMode, change?: ChangeDetails): string[] {
  const { findings } = scope
  const paths = pathsOf(scope, word)
  noteChanges(scope, word, paths, { kind: kindOfWrite(word, content, how), ...change })
  for (const path of paths) {
    findings.writes.add(path)
    if (how !== 'attributes') scope.files.rewritten.add(path)
    if (how === 'recursive') findings.folders.add(path)
    if (!content) continue
    const isEmptied = !content.text && !content.unknown
    // A file whose path is not known may well exist, unless it is named after the time.
    const mayExist = word.unknown && !word.isFresh
    if (!how && (isEmptied || mayExist || (!isElsewhere(scope, path) && scope.disk.exists(path))))
      findings.replaced.add(path)
    noteContent(scope, path, content, how === 'append')
    if (content.text || isEmptied)
      findings.edits.push({ path, text: content.text, replaces: how ? undefined : 'whole' })
  }
  return paths
}

/** Notes a write that puts these texts in a file. */
export function edit(scope: Scope, word: Value, edits: Omit<Edit, 'path'>[], how?: WriteMode): void {
  for (const path of write(scope, word, undefined, how))
    for (const each of edits) scope.findings.edits.push({ ...each, path })
}

/** Deletes the files that a list is likely to name, judged by the commands that printed it. */
function removeListed(scope: Scope, list: Value, recursive: boolean): void {
  if (isVetted(scope)) return
  const listed = listedFiles(list, shellOf(scope))
  // `xargs rm -r` on a list that cannot be seen is judged like a delete of what a search finds.
  const anything = recursive && isBulk(list) && isWhollyUnknown(list) ? [withText(list, '**/?*')] : []
  for (const item of listed ?? anything) remove(scope, item, { recursive })
}

/** In `cd new; rm -rf *`, the folder that is emptied if the `cd` fails. */
function folderIfFailed(scope: Scope, word: Value): Value | undefined {
  const here = workingFolder(scope)
  const isOfHere = here.ifFailed !== undefined && /^(\.\/?|(\.\/)?\*)$/.test(word.text)
  const instead = isOfHere ? absolute(word.text, here.ifFailed as string) : word.ifFailed
  if (!instead || word.unknown) return undefined
  const isWhole = [here.ifFailed, scope.place.cwd].includes(instead.replace(/\/\*?$/, ''))
  return isWhole && !isVetted(scope) ? withText(word, instead) : undefined
}

/** Notes that a path is deleted or, if `moved`, only taken from its place. */
export function remove(
  scope: Scope,
  word: Value,
  { recursive = false, moved = false, change }: RemoveOptions = {},
): void {
  const { findings } = scope
  const paths = pathsOf(scope, word, false)
  // The shell's glob stays as one only if it matches nothing, or too much to spell out.
  const [glob] = word.glob && !(word.from & originMask('input')) && paths.length === 1 ? paths.filter(isWild) : []
  if (glob && !isElsewhere(scope, glob))
    paths.push(...secretsMatching(glob, scope.place, !baseName(glob).startsWith('.')).found)
  if (!moved) noteChanges(scope, word, paths, { kind: 'delete', recursive, ...change })
  if (!moved && !change && !paths.some(isWild) && isUnseenList(word)) removeListed(scope, word, recursive)
  const instead = recursive ? folderIfFailed(scope, word) : undefined
  if (instead) remove(scope, instead, { recursive, moved, change })
  for (const path of paths) {
    if (scope.files.temporary.has(path)) continue
    // After `rm x`, a move of `x` takes a folder along only if the disk has one there.
    const mayBeFolder =
      moved && findings.deletes.has(path)
        ? scope.disk.isFolder(path)
        : recursive && (isElsewhere(scope, path) || !scope.disk.isFile(path))
    if (mayBeFolder || path.includes('/**') || path.endsWith('/*')) findings.folders.add(path)
    findings.writes.add(path)
    scope.files.rewritten.add(path)
    if (!moved) findings.deletes.add(path)
  }
}

/** Notes that one path is now a copy of another, or a link that leads to `linkedTo`. */
export function copied({ files: { originals, links } }: Scope, from: string, to: string, linkedTo?: string): void {
  originals.set(to, originals.get(from) ?? from)
  if (linkedTo) links.set(to, linkedTo)
}

export function noteChange(scope: Scope, change: Change): void {
  const { findings, via, machine } = scope
  const isOnOurDisk = change.kind === 'git' ? scope.machine.isLocal : !isElsewhere(scope, change.path)
  if (!isOnOurDisk || machine.hasOtherRoot) return
  // In a container or an alias, git can reach our files, but not from the folder that we take it to be in.
  const isDisplaced = change.kind === 'git' && (machine.container !== undefined || via.includes(change.kind))
  findings.changes.push(isDisplaced ? { ...change, uncertain: true } : change)
}

/** Whether a word gets its files from a glob or a list, rather than naming one. */
const isBulk = ({ glob, text, from }: Value): boolean =>
  (glob === true && isWild(text)) || (from & originMask('input')) !== 0

/** Notes a change to each file that a word leads to. `paths` also holds other spellings of them. */
function noteChanges(scope: Scope, word: Value, paths: string[], change: Omit<FileChange, 'path'>): void {
  const { place, disk, files } = scope
  const isReal = (path: string) =>
    paths.length === 1 || disk.physical(path, place, files.links, change.kind !== 'delete') === path
  for (const path of paths.filter(isReal))
    noteChange(scope, {
      path,
      bulk: isBulk(word) || undefined,
      uncertain: word.unknown,
      scripted: isVetted(scope) || undefined,
      ...change,
    })
}

/** Whether a word is a list that only another program or a file knows, as in `rm $(cat old.txt)`. */
const isUnseenList = (word: Value): boolean =>
  word.unknown === true && (isBulk(word) || word.printedBy !== undefined || (word.from & originMask('file')) !== 0)
