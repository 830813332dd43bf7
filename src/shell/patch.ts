import { absolute } from '../base/paths.ts'
import { known, unescaped, type Value } from '../programs/value.ts'
import { cwdOf, type Scope } from './scope.ts'
import { edit, noteChange, remove, write } from './writes.ts'

/** One file of a multi-file patch. */
export interface PatchedFile {
  path: string
  change: 'add' | 'update' | 'delete'
  movedTo?: string
  added: string
  removed: string
  /** Each stretch of changes with the lines around it, after and before. */
  hunks: { text: string; old: string }[]
}

const fileOf = (path: string, change: PatchedFile['change']): PatchedFile => ({
  path,
  change,
  added: '',
  removed: '',
  hunks: [],
})

function addLine(file: PatchedFile | undefined, line: string): void {
  if (!file) return
  if (line.startsWith('@@') || file.hunks.length === 0) file.hunks.push({ text: '', old: '' })
  const hunk = file.hunks.at(-1) as PatchedFile['hunks'][number]
  const [mark, text] = [line[0], `${line.slice(1)}\n`]
  if (mark === '+') file.added += text
  if (mark === '-') file.removed += text
  if (mark === '+' || mark === ' ') hunk.text += text
  if (mark === '-' || mark === ' ') hunk.old += text
}

/** The `*** Begin Patch` format. Hosts forgive spacing around its headers, so this does too. */
function parseEnvelope(lines: string[]): PatchedFile[] {
  const files: PatchedFile[] = []
  for (const line of lines) {
    const header = /^\s*\*\*\*\s*(add|update|delete|move)\s+(file|to):(.*)/is.exec(line)
    const last = files.at(-1)
    if (!header) {
      addLine(last, line)
      continue
    }
    const [verb, path] = [(header[1] as string).toLowerCase(), (header[3] as string).trim()]
    if (verb !== 'move') files.push(fileOf(path, verb as PatchedFile['change']))
    else if (header[2]?.toLowerCase() === 'file') {
      const [from = '', to] = path.split('->')
      files.push({ ...fileOf(from.trim(), 'update'), movedTo: to?.trim() })
    } else if (last) last.movedTo = path
  }
  return files
}

/** A name in a diff header, without its quotes, date or `a/`. */
function diffName(text: string): string {
  const name = (text.split('\t')[0] as string).trim()
  return (name[0] === '"' ? unescaped(name.slice(1, -1)) : name).replace(/^[ab]\//, '')
}

function parseDiff(lines: string[]): PatchedFile[] {
  const files: PatchedFile[] = []
  // A `diff --git` line names a file that may have no hunks: it is empty, binary or only renamed.
  let announced: PatchedFile | undefined
  for (let i = 0; i < lines.length; i++) {
    const line = lines[i] as string
    const next = lines[i + 1] ?? ''
    if (line.startsWith('diff --git ')) {
      announced = fileOf(
        diffName(line.slice(11, Math.max(line.lastIndexOf(' b/'), line.lastIndexOf(' "b/')))),
        'update',
      )
      files.push(announced)
    } else if (line.startsWith('--- ') && next.startsWith('+++ ') && (announced || lines[i + 2]?.startsWith('@@'))) {
      if (announced) files.pop()
      const [from, to] = [diffName(line.slice(4)), diffName(next.slice(4))]
      if (from === '/dev/null') files.push(fileOf(to, 'add'))
      else if (to === '/dev/null') files.push(fileOf(from, 'delete'))
      else files.push({ ...fileOf(from, 'update'), ...(to === from ? {} : { movedTo: to }) })
      announced = undefined
      i++
    } else if (!announced) addLine(files.at(-1), line)
    else if (line.startsWith('deleted file')) announced.change = 'delete'
    else if (line.startsWith('new file')) announced.change = 'add'
    else if (/^(rename|copy) to /.test(line)) announced.movedTo = diffName(line.slice(line.indexOf(' to ') + 4))
  }
  return files
}

/** The files of a `*** Begin Patch` text or a unified diff. */
export function parsePatch(text: string): PatchedFile[] {
  const lines = text.split(/\r?\n/)
  const diffs = /^(diff --git|\+\+\+) /m.test(text) && !/^\s?\*\*\* ?Begin Patch/m.test(text) ? parseDiff(lines) : []
  return (diffs.length > 0 ? diffs : parseEnvelope(lines)).filter((file) => file.path)
}

/** Notes what applying a patch changes. */
export function notePatch(scope: Scope, patch: Value): void {
  const files = parsePatch(patch.text)
  if (patch.unknown || files.length === 0) scope.findings.opaque = true
  for (const { path, change, movedTo, added, hunks } of files) {
    const edits = hunks.map((hunk) => ({ ...hunk, replaces: 'first' as const }))
    if (change === 'delete') remove(scope, known(path))
    else if (change === 'add') write(scope, known(path), known(added))
    else edit(scope, known(path), movedTo ? [] : edits, 'edit')
    if (!movedTo) continue
    edit(scope, known(movedTo), edits)
    noteChange(scope, { kind: 'move', path: absolute(movedTo, cwdOf(scope)), source: absolute(path, cwdOf(scope)) })
  }
}
