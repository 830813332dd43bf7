import { has, parseOptions, valuesOf } from './options.ts'
import { absolute, baseName, exists, hasDrive, isFolder } from './paths.ts'
import { cwdOf, type Handler, type Run } from './scope.ts'
import { runShell } from './shell.ts'
import { among } from './table.ts'
import { contact, read, remove, write } from './trace.ts'
import { bits, known, retext, unknown, type Value } from './value.ts'

const TAKES: Record<string, string> = {
  install: '-m --mode -o --owner -g --group',
  scp: '-i -P -o -F -J -l -c',
  rsync: '-e --rsh --exclude --include --filter -f --exclude-from --files-from --port --chmod --rsync-path',
}

/** Whether a word names a file on another machine, as `host:path` does. */
export const isRemote = ({ text }: Value): boolean => /^[^/]+:/.test(text) && !hasDrive(text)

function copy({ program, args, scope }: Run): Value {
  const networked = program === 'scp' || program === 'rsync'
  const options = parseOptions(args, `${TAKES[program] ?? ''} ${networked ? '' : '-t --target-directory -S --suffix'}`)
  const sources = [...options.operands]
  const linking = program === 'ln' || program === 'link'
  if (program === 'install' && has(options, '-d')) {
    for (const folder of sources) write(scope, folder)
    return known('')
  }
  const [named] = valuesOf(options, '-t --target-directory')
  const target = named ?? (linking && sources.length === 1 ? known('.') : sources.pop())
  for (const code of valuesOf(options, '-e --rsh --rsync-path')) runShell({ ...scope, implied: true }, code)
  if (!target || (program === 'rsync' && has(options, '-n --dry-run'))) return unknown()
  const cwd = cwdOf(scope)
  const moving = program === 'mv' || has(options, '--remove-source-files')
  const recursive = moving || has(options, '-r -R -a --recursive --archive')
  const sending = networked && isRemote(target)
  const intoFolder =
    !has(options, '-T --no-target-directory') &&
    (named || sources.length > 1 || target.text.endsWith('/') || isFolder(absolute(target.text, cwd)))
  if (sending) contact(scope, target)
  for (const source of sources) {
    const fetching = networked && isRemote(source)
    if (fetching) contact(scope, source)
    const symbolic = linking && has(options, '-s --symbolic')
    const content = fetching ? unknown(bits('download')) : symbolic ? undefined : read(scope, source, recursive)
    const path = absolute(source.text, cwd)
    const tree = recursive && (isFolder(path) || !exists(path))
    // Moving to the null device, as people imagine it, is a way to destroy.
    if (moving) remove(scope, source, tree, target.text !== '/dev/null')
    if (sending) {
      scope.trace.sends |= content?.from ?? 0
      continue
    }
    const contentsOnly = source.text.endsWith('/.') || (program === 'rsync' && source.text.endsWith('/'))
    const name = baseName(source.text.replace(/^[^/]+:|\/$/g, ''))
    const inside = { ...retext(target, `${target.text}/${name}`), glob: false }
    const destination = intoFolder && !contentsOnly ? inside : target
    write(scope, destination, content, recursive && isFolder(path) && !contentsOnly ? 'recursive' : undefined)
    scope.trace.originals.set(absolute(destination.text, cwd), scope.trace.originals.get(path) ?? path)
    if (linking) scope.trace.links.set(absolute(destination.text, cwd), symbolic ? source.text : path)
    if (options.flags.some(({ name }) => name.startsWith('--del') && name !== '--delay-updates'))
      remove(scope, destination, true)
  }
  return known('')
}

/** Programs that copy, move or link files, here or between machines. */
export const copyHandler = (program: string): Handler | undefined =>
  among('cp gcp mv ln link install rsync scp ditto', program) ? copy : undefined
