import { has, parseOptions, valuesOf } from './options.ts'
import { listingOf, runCommand } from './run.ts'
import type { Handler, Run } from './scope.ts'
import { runShell } from './shell.ts'
import { among, table } from './table.ts'
import { read, remove, UNSEEN_ITEM, write } from './trace.ts'
import { bits, joined, known, pieces, retext, textsOf, unknown, type Value } from './value.ts'
import { wrapped } from './wrappers.ts'

const FIND_NAMES = '-name -iname -path -ipath -wholename'
const FIND_FILTERS = `-regex -iregex -size -mtime -mmin -atime -amin -ctime -cmin -newer -newermt -user -group -uid -gid -perm
  -inum -links -samefile -lname`

/** An item that a program reads as it runs and puts into a command. */
const asInput = (value: Value): Value => ({
  ...value,
  from: value.from | bits('input'),
  unknown: value.unknown || !value.glob,
})

/** Puts an item wherever an argument has the marker. */
const filled = (argv: Value[], marker: string | RegExp, item: Value): Value[] =>
  argv.map((arg) => {
    const parts = arg.text.split(marker)
    return parts.length > 1 ? retext(joined([arg, item]), parts.join(item.text)) : arg
  })

/** A glob for what a search may find under a folder. */
const beneath = (start: Value, name?: string): Value => ({
  ...retext(start, `${start.text.replace(/\/$/, '')}/**${name ? `/${name}` : ''}`),
  from: start.from | bits('input'),
  glob: true,
})

function find(run: Run): Value {
  const { args, scope } = run
  const starts: Value[] = []
  const names: string[] = []
  const commands: Value[][] = []
  const own: Value[] = []
  let [filtered, deletes, inExpression] = [false, false, false]
  for (let i = 0; i < args.length; i++) {
    const arg = args[i] as Value
    const { text } = arg
    if (among('-exec -execdir -ok -okdir', text)) {
      // These wait for an answer.
      if (text.startsWith('-ok')) scope.trace.opaque = true
      const start = ++i
      while (args[i] && args[i]?.text !== ';' && !(args[i]?.text === '+' && args[i - 1]?.text === '{}')) i++
      commands.push(args.slice(start, i))
      continue
    }
    own.push(arg)
    if (!inExpression && among('-H -L -P -E -x -s -f', text)) continue
    inExpression ||= /^[-(!]/.test(text)
    if (!inExpression) starts.push(arg)
    deletes ||= text === '-delete'
    filtered ||= text === '-empty' || among(FIND_NAMES, text) || among(FIND_FILTERS, text)
    const value = args[i + 1]
    const output = among('-fprint -fprint0 -fprintf -fls', text)
    if (!value || !(output || among(FIND_NAMES, text) || among(FIND_FILTERS, text) || text === '-printf')) continue
    if (output) write(scope, value)
    const excluded =
      among('! -not', args[i - 1]?.text ?? '') ||
      (args[i + 2]?.text === '-prune' && among('-o -or ,', args[i + 3]?.text ?? ''))
    if (among(FIND_NAMES, text) && !excluded) names.push(value.text.replace(/^(\.|\*)?\//, ''))
    own.push(value)
    i++
  }
  listingOf(run).args = textsOf(own)
  const found = (anything?: string) =>
    (starts.length > 0 ? starts : [known('.')]).flatMap((start) =>
      (names.length > 0 ? names : [anything]).map((name) => beneath(start, name)),
    )
  const targets = found(filtered ? '?*' : undefined)
  if (deletes) for (const target of targets) remove(scope, target)
  if (commands.length === 0 && own.some(({ text }) => among('-printf -ls', text))) return unknown(bits('input'))
  if (commands.length === 0) return joined([...found('*'), known('')], '\n')
  const outputs = commands.flatMap((argv) =>
    targets.map((target) => runCommand(wrapped(run), filled(argv, '{}', target))),
  )
  return unknown(joined(outputs).from)
}

function fd(run: Run): Value {
  const split = run.args.findIndex(({ text }) => among('-x --exec -X --exec-batch', text))
  const own = split < 0 ? run.args : run.args.slice(0, split)
  const options = parseOptions(own, '-e --extension -t --type -E --exclude -d --max-depth')
  const [pattern, start = known('.')] = options.operands
  const extension = valuesOf(options, '-e --extension')[0]?.text
  const name = pattern?.text.replace(/[\\^$]/g, '').replace(/^\.?\*?$/, '*') ?? '*'
  const target = beneath(start, extension ? `*.${extension}` : name)
  if (split < 0) return { ...target, unknown: true }
  const argv = run.args.slice(split + 1)
  const marked = argv.some(({ text }) => text.includes('{'))
  return runCommand(wrapped(run), marked ? filled(argv, /\{[/.]*\}/, target) : [...argv, target])
}

/** The items on a stream, with a stand-in if none is known. */
function itemsOf(stream: Value, separator: RegExp): Value[] {
  const items = pieces(stream, separator)
  return (items.length > 0 ? items : [unknown(stream.from, UNSEEN_ITEM)]).map(asInput)
}

function xargs(run: Run): Value {
  const { scope } = run
  const args = run.args.map((arg, i) => (i < 8 && /^(-i|--replace=?)$/.test(arg.text) ? known('-I{}') : arg))
  const takes =
    '-I -i -J -n -P -L -s -d -E -a -R -S --max-args --max-procs --max-chars --delimiter --arg-file --process-slot-var'
  const options = parseOptions(args, takes, 0)
  const { length } = options.operands
  const argv = length > 0 ? run.args.slice(-length) : [known('echo')]
  if (length > 0)
    Object.assign(listingOf(run), { wrapper: true, args: textsOf(run.args.slice(0, args.length - length)) })
  const [file] = valuesOf(options, '-a --arg-file')
  const input = file ? read(scope, file) : scope.stdin
  const marker = valuesOf(options, '-I -i -J --replace')[0]?.text
  const inner = wrapped(run, { stdin: known('') })
  if (marker && argv.some(({ text }) => text.includes(marker)))
    return joined(itemsOf(input, /[\n\0]/).map((item) => runCommand(inner, filled(argv, marker, item))))
  const output = runCommand(inner, [...argv, ...itemsOf(input, has(options, '-0 --null -d') ? /[\n\0]/ : /[\s\0'"]+/)])
  // Where the command is a shell, a whole line is likely meant as its text.
  if (/sh$/.test(argv[0]?.text ?? '') && input.text.includes(' '))
    for (const item of itemsOf(input, /[\n\0]/)) runCommand(inner, [...argv, item])
  return output
}

function parallel(run: Run): Value | undefined {
  const takes =
    '-j --jobs -n -N -L -S --sshlogin -a --arg-file -I -d --max-args --delimiter --header --nice --env --timeout --delay --joblog --results --colsep --halt --workdir'
  const options = parseOptions(run.args, takes, 0)
  const split = options.operands.findIndex(({ text }) => text.startsWith(':::'))
  const argv = split < 0 ? options.operands : options.operands.slice(0, split)
  if (has(options, '--dry-run') || (argv.length === 0 && has(options, '--help --version'))) return undefined
  const listed = options.operands.slice(split + 1).filter(({ text }) => !text.startsWith(':::'))
  const marker = /\{[\d/.#%]*\}/
  const inner = wrapped(run, { stdin: known(''), indirect: true })
  const outputs = (split < 0 ? itemsOf(run.scope.stdin, /[\n\0]/) : argv.length > 0 ? listed.map(asInput) : listed).map(
    (item) => {
      const whole = argv.some(({ text }) => marker.test(text)) ? filled(argv, marker, item) : [...argv, item]
      return /[\s;|&]/.test(whole[0]?.text ?? '') ? runShell(inner, joined(whole, ' ')) : runCommand(inner, whole)
    },
  )
  return joined(outputs)
}

/** Programs that find or read items, and run a command on each. */
export const finderHandler = table<Handler>(() => ({
  'find gfind': find,
  'fd fdfind': fd,
  'xargs gxargs': xargs,
  parallel,
}))
