import { among } from '../base/table.ts'
import type { LineFilter } from '../secrets/excerpt.ts'
import { keepsAll } from '../secrets/filtering.ts'
import { filtered, unshown } from './filtered.ts'
import type { Call, FileUse, ReadOptions, Shell } from './spec.ts'
import { fromAll, joined, known, originMask, textsOf, unknown, type Value, withText } from './value.ts'

function changeFiles(files: Value[], leads: Value[], call: Call, shell: Shell, use: FileUse): void {
  const recursive = call.has(use.recursive)
  const isWritten = use.operands === 'write' || use.operands === 'attributes' || call.has(use.inPlace)
  for (const file of files) {
    if (use.operands === 'delete') shell.remove(file, { recursive })
    else if (use.operands === 'empty') shell.write(file, known(''))
    else if (isWritten && recursive) shell.write(file, undefined, 'recursive')
    else if (use.operands === 'attributes') shell.write(file, undefined, 'attributes')
    else if (isWritten && use.edits) shell.edit(file, textsOf(leads).flatMap(use.edits))
    else if (isWritten) shell.write(file, undefined, use.operands === 'write' ? 'edit' : undefined)
  }
}

function readOptions(call: Call, use: FileUse): ReadOptions {
  const measured = call.has(use.quiet)
  if (!call.has(use.recursive)) return { measured }
  const globs = textsOf(call.values(use.include))
  const negated = globs.flatMap((glob) => (glob[0] === '!' ? glob.slice(1) : []))
  return {
    measured,
    whole: 'search',
    skipsHidden: !call.has(use.hidden ?? true),
    skipsIgnored: !call.has(use.ignored ?? true),
    include: globs.filter((glob) => glob[0] !== '!'),
    exclude: [...negated, ...textsOf(call.values(use.exclude))],
  }
}

function readInputs(files: Value[], call: Call, shell: Shell, use: FileUse): Value[] {
  const { stdin } = shell
  const options = readOptions(call, use)
  const searchesHere = options.whole && files.length === 0 && !stdin.from && !stdin.text
  const sources = searchesHere ? [known('.')] : files
  if (use.operands === 'none' || sources.length === 0) return [stdin]
  return sources.map((file) => shell.read(file, options))
}

function filterOf(call: Call, use: FileUse, leads: Value[], files: Value[]): LineFilter | undefined {
  if (!use.filter) return use.passes && call.options.length === 0 ? keepsAll : undefined
  return call.args.some((arg) => arg.unknown && !files.includes(arg)) ? undefined : use.filter(call, { leads, files })
}

/** Follows a program that reads, writes or deletes its operands, and gives its output. */
export function useFiles(call: Call, shell: Shell, use: FileUse, operands = call.operands): Value {
  const files = [...operands]
  const leads = use.lead === undefined || call.has(use.lead) ? call.values(use.lead) : files.splice(0, 1)
  if (use.script) for (const script of use.lead ? leads : [...call.args, shell.stdin]) use.script(script, call, shell)
  for (const code of call.values(use.code)) shell.run(code)
  changeFiles(files, leads, call, shell, use)
  if (among('delete write attributes empty', use.operands ?? '')) return known('')

  const targets = [...call.values(use.writes), ...(use.operands === 'in-out' ? files.splice(1) : [])]
  const inputs = readInputs(files, call, shell, use)
  if (call.has(use.inPlace) && files.length > 0 && !use.mayPrint?.(call)) return unshown(inputs)
  const input = joined(inputs)
  if (call.has(use.quiet)) unshown(inputs)
  const shown = filtered(inputs, () => filterOf(call, use, leads, files), shell)
  let from = shown.from | fromAll(call.values(use.reads).map((file) => shell.read(file)))
  if (call.has(use.decodes)) from |= originMask('decoded')
  if (call.has(use.quiet)) from &= originMask('download', 'decoded')
  const isExact = use.passes === 'all' && call.options.length === 0 && !input.unknown
  const output = use.passes ? { ...withText(input, input.text), from, unknown: !isExact } : unknown(from)
  if (!call.has(use.quiet)) output.excerpts = shown.excerpts
  for (const file of targets) shell.write(file, output)
  return output
}
