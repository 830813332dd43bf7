import { changeDirectory } from './builtins.ts'
import { isRemote } from './copies.ts'
import { has, parseOptions, valuesOf } from './options.ts'
import { type Handler, lookup, type Run, subshell } from './scope.ts'
import { runShell } from './shell.ts'
import { table } from './table.ts'
import { anyIn, contact, read, remove, write } from './trace.ts'
import { bits, fromAll, known, pieces, retext, unknown, type Value } from './value.ts'

const TAR_CODE = '-I --use-compress-program --to-command -F --info-script --new-volume-script --rsh-command'

function tar({ args, scope }: Run): Value {
  const [first, ...rest] = args
  // In the old style the first word is a cluster of options with no dash.
  const words =
    first && /^[a-zA-Z]+$/.test(first.text) ? [known(`-${first.text.replace(/f(.+)/, '$1f')}`), ...rest] : args
  const preset = pieces(lookup(scope, 'TAR_OPTIONS') ?? known(''), ' ')
  const options = parseOptions([...preset, ...words], `-f --file -C --directory -T -X --exclude ${TAR_CODE}`)
  for (const code of valuesOf(options, TAR_CODE)) runShell(scope, code)
  for (const action of valuesOf(options, '--checkpoint-action'))
    runShell(scope, retext(action, action.text.replace(/^exec=/, '')))
  const [archive = known('-')] = valuesOf(options, '-f --file')
  const inner = subshell(scope)
  for (const folder of valuesOf(options, '-C --directory')) changeDirectory(inner, folder)
  if (!has(options, '-c -r -u --create --append --update')) {
    const content = unknown(read(scope, archive).from)
    if (has(options, '-x --extract --get') && !has(options, '-O --to-stdout'))
      for (const member of options.operands.length > 0 ? options.operands : [anyIn(known('.'))]) write(inner, member)
    return content
  }
  const content = unknown(fromAll(options.operands.map((file) => read(inner, file, true))))
  if (has(options, '--remove-files')) for (const file of options.operands) remove(inner, file, true)
  if (isRemote(archive)) {
    contact(scope, archive)
    scope.trace.sends |= content.from
  } else write(scope, archive, content)
  return content
}

function zip({ program, args, scope }: Run): undefined {
  const end = args.findIndex(({ text }) => text === '-x')
  const options = parseOptions(end < 0 ? args : args.slice(0, end), '-P')
  const [verb, ...rest] = options.operands
  if (program !== 'zip' && verb?.text !== 'a') return
  const [archive, ...files] = program === 'zip' ? options.operands : rest
  if (has(options, '-@')) files.push(...pieces(scope.stdin, '\n'))
  if (archive) write(scope, archive, unknown(fromAll(files.map((file) => read(scope, file, true)))))
  if (program === 'zip' && has(options, '-m --move')) for (const file of files) remove(scope, file, true, true)
}

function compress({ program, args, scope }: Run): Value {
  const options = parseOptions(args, '-S --suffix -o')
  const unpacking = program.includes('un') || has(options, '-d --decompress')
  const inputs = [scope.stdin, ...options.operands.map((file) => read(scope, file))]
  const content = unknown(fromAll(inputs) | (unpacking ? bits('decoded') : 0))
  if (has(options, '-c --stdout -l --list -t --test')) return content
  const suffix =
    valuesOf(options, '-S --suffix')[0]?.text ?? `.${program.replace('gzip', 'gz').replace('bzip2', 'bz2')}`
  for (const file of options.operands) {
    const name = unpacking ? file.text.replace(/\.\w+$/, '') : file.text + suffix
    write(scope, retext(file, name), unknown(content.from & ~bits('decoded')))
    if (!has(options, '-k --keep') && program !== 'zstd') remove(scope, file, false, true)
  }
  return content
}

/** Programs that pack and unpack files. */
export const archiveHandler = table<Handler>(() => ({
  'tar gtar bsdtar': tar,
  'zip 7z 7za 7zz': zip,
  'gzip gunzip bzip2 bunzip2 xz unxz zstd': compress,
  unzip({ args, scope }) {
    const options = parseOptions(args, '-d -P')
    const content = options.operands[0] && read(scope, options.operands[0])
    if (!has(options, '-l -t -p -v -z -Z -c -h')) write(scope, anyIn(valuesOf(options, '-d')[0] ?? known('.')))
    return content && unknown(content.from)
  },
}))
