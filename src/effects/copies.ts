import { has, parseOptions, valuesOf } from './options.ts'
import { absolute, anchored, baseName, hasDrive, isFolder } from './paths.ts'
import { cwdOf, type Handler, type Run, type Scope } from './scope.ts'
import { runShell } from './shell.ts'
import { among } from './table.ts'
import { anyIn, contact, filesMatching, read, remove, write } from './trace.ts'
import { bits, known, retext, unknown, type Value } from './value.ts'

const TAKES: Record<string, string> = {
  install: '-m --mode -o --owner -g --group',
  scp: '-i -P -o -F -J -l -c',
  rsync: '-e --rsh --exclude --include --filter -f --exclude-from --files-from --port --chmod --rsync-path',
}

/** Whether a word names a file on another machine, as `host:path` does. */
export const isRemote = ({ text }: Value): boolean => /^[^/]+:/.test(text) && !hasDrive(text)

/** A path on another machine, judged as if it were on this one. */
const farPath = (scope: Scope, word: Value): Value =>
  retext(
    word,
    absolute(word.text.slice(word.text.indexOf(':') + 1).replace(/^~\/?/, '') || '.', scope.trace.place.home),
  )

/** Each file that a glob matches now, since each keeps its own name in the destination. */
function spelledOut(scope: Scope, source: Value): Value[] {
  const found = source.glob ? filesMatching(scope.trace, anchored(source.text, cwdOf(scope))) : []
  return found?.length ? found.map((path) => ({ ...retext(source, path), glob: false })) : [source]
}

function copy({ program, args, scope }: Run): Value {
  const { trace } = scope
  const networked = program === 'scp' || program === 'rsync'
  const linking =
    among('ln link', program) || (program === 'cp' && has(parseOptions(args), '-l -s --link --symbolic-link'))
  const options = parseOptions(args, `${TAKES[program] ?? ''} ${networked ? '' : '-t --target-directory -S --suffix'}`)
  const sources = [...options.operands]
  if (program === 'install' && has(options, '-d')) {
    for (const folder of sources) write(scope, folder)
    return known('')
  }
  const [named] = valuesOf(options, '-t --target-directory')
  const last = named ?? (linking && sources.length === 1 ? known('.') : sources.pop())
  for (const code of valuesOf(options, '-e --rsh --rsync-path')) runShell({ ...scope, implied: true }, code)
  if (!last || (program === 'rsync' && has(options, '-n --dry-run'))) return unknown()

  const cwd = cwdOf(scope)
  const sending = networked && isRemote(last)
  const target = sending ? farPath(scope, last) : last
  const moving = program === 'mv' || has(options, '--remove-source-files')
  const symbolic = linking && has(options, '-s --symbolic --symbolic-link')
  const recursive = moving || symbolic || has(options, '-r -R -a --recursive --archive')
  const mirrors =
    program === 'rsync' && options.flags.some(({ name }) => name === '--del' || name.startsWith('--delete'))
  const intoFolder =
    !has(options, '-T --no-target-directory') &&
    (named || sources.length > 1 || last.text.endsWith('/') || isFolder(absolute(target.text, cwd)))
  if (sending) contact(scope, last)
  // Moving to the null device, as people imagine it, is a way to destroy.
  const destroys = target.text === '/dev/null'
  for (const source of moving ? sources : []) remove(scope, source, true, !destroys)
  for (const source of sources.flatMap((each) => spelledOut(scope, each))) {
    const fetching = networked && isRemote(source)
    if (fetching) contact(scope, source)
    const content = fetching ? unknown(bits('download')) : symbolic ? undefined : read(scope, source, recursive)
    if (sending) trace.sends |= content?.from ?? 0
    const path = absolute(source.text, cwd)
    const contentsOnly = source.text.endsWith('/.') || (program === 'rsync' && source.text.endsWith('/'))
    const name = baseName(source.text.replace(/^[^/]+:|\/$/g, ''))
    const destination =
      intoFolder && !contentsOnly ? { ...retext(target, `${target.text}/${name}`), glob: false } : target
    if (contentsOnly) write(scope, anyIn(target))
    else write(scope, destination, content, recursive && isFolder(path) ? 'recursive' : undefined)
    if (mirrors) remove(scope, destination, true)
    const copied = absolute(destination.text, cwd)
    trace.originals.set(copied, trace.originals.get(path) ?? path)
    if (linking) trace.links.set(copied, symbolic ? source.text : path)
  }
  return known('')
}

/** Programs that copy, move or link files, here or between machines. */
export const copyHandler = (program: string): Handler | undefined =>
  among('cp gcp mv ln link install rsync scp ditto', program) ? copy : undefined
