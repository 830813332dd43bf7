// Programs that find or read items, and run a command on each.
import { absolute } from '../base/paths.ts'
import { among } from '../base/table.ts'
import type { ChangeDetails } from '../losses/change.ts'
import { listAsWrapper, splitAtOperand } from './arguments.ts'
import type { Handler, Shell, Spec } from './spec.ts'
import { joined, known, originMask, pieces, textsOf, unknown, type Value, withText } from './value.ts'

const NAME_TESTS = '-name -iname -path -ipath -wholename'
const OTHER_TESTS = `-regex -iregex -size -mtime -mmin -atime -amin -ctime -cmin -newer -newermt -user -group -uid -gid
  -perm -inum -links -samefile -lname`
const OUTPUT_ACTIONS = '-fprint -fprint0 -fprintf -fls'

/** An item that a program reads as it runs and puts into a command. */
const asInput = (value: Value): Value => ({
  ...value,
  from: value.from | originMask('input'),
  unknown: value.unknown || !value.glob,
})

/** Puts an item wherever an argument has the marker. */
const filled = (argv: Value[], marker: string | RegExp, item: Value): Value[] =>
  argv.map((arg) => {
    const parts = arg.text.split(marker)
    return parts.length > 1 ? withText(joined([arg, item]), parts.join(item.text)) : arg
  })

/** A glob for what a search may find under a folder. */
const beneath = (start: Value, name?: string): Value => ({
  ...withText(start, `${start.text.replace(/\/$/, '')}/**${name ? `/${name}` : ''}`),
  from: start.from | originMask('input'),
  glob: true,
})

/** Parts find's own words from the commands that it runs. */
function splitCommands(args: Value[], shell: Shell): { own: Value[]; commands: Value[][] } {
  const own: Value[] = []
  const commands: Value[][] = []
  let command: Value[] | undefined
  for (const arg of args) {
    if (command && (arg.text === ';' || (arg.text === '+' && command.at(-1)?.text === '{}'))) command = undefined
    else if (command) command.push(arg)
    else if (among('-exec -execdir -ok -okdir', arg.text)) {
      // These wait for an answer.
      if (arg.text.startsWith('-ok')) shell.runUnknown()
      command = []
      commands.push(command)
    } else own.push(arg)
  }
  return { own, commands }
}

/** What find's expression picks and does. */
function readExpression(words: Value[]) {
  const found = {
    names: [] as string[],
    outputs: [] as Value[],
    actions: [] as string[],
    isFiltered: false,
    isOpen: false,
  }
  const textAt = (at: number) => words[at]?.text ?? ''
  for (let at = 0; at < words.length; at++) {
    const text = textAt(at)
    const isTest = among(NAME_TESTS, text) || among(OTHER_TESTS, text)
    const isExcluded =
      among('! -not', textAt(at - 1)) || (textAt(at + 2) === '-prune' && among('-o -or ,', textAt(at + 3)))
    found.isFiltered ||= isTest || text === '-empty'
    // Without a name of its own, an alternative can find what none of the names do.
    found.isOpen ||= among('-o -or ,', text) && ![at - 2, at + 1].every((near) => among(NAME_TESTS, textAt(near)))
    found.isOpen ||= among('! -not', text) && textAt(at + 1) === '('
    if (!isTest) found.actions.push(text)
    if (among(NAME_TESTS, text) && !isExcluded) found.names.push(textAt(at + 1).replace(/^(\.|\*)?\//, ''))
    if (among(OUTPUT_ACTIONS, text)) found.outputs.push(...words.slice(at + 1, at + 2))
    if (isTest || among(OUTPUT_ACTIONS, text) || text === '-printf') at++
  }
  return found
}

const find: Handler = (call, shell) => {
  const { own, commands } = splitCommands(call.args, shell)
  if (commands.length > 0) call.command.args = textsOf(own)
  const isModeSwitch = ({ text }: Value) => among('-H -L -P -E -X -d -x -s -f', text)
  const firstTest = own.findIndex((word) => '-(!'.includes(word.text[0] ?? ' ') && !isModeSwitch(word))
  const end = firstTest < 0 ? own.length : firstTest
  const starts = own.slice(0, end).filter((word) => !isModeSwitch(word))
  const { names, outputs, actions, isFiltered, isOpen } = readExpression(own.slice(end))
  const matches = (anything?: string) =>
    (starts.length > 0 ? starts : [known('.')]).flatMap((start) =>
      (names.length > 0 ? names : [anything]).map((name) => beneath(start, name)),
    )

  const targets = matches(isFiltered ? '?*' : undefined)
  for (const file of outputs) shell.write(file)
  // `-delete` takes a folder only once it is empty.
  const takesFoldersOnly =
    actions.join(' ').includes('-type d ') && !actions.some((word) => among('-o -or , ! -not', word))
  const change: ChangeDetails = takesFoldersOnly ? { kind: 'prune' } : {}
  if (actions.includes('-delete')) for (const target of targets) shell.remove(target, { change })
  const mayFindMore = isOpen || own.some(({ text }) => among('-L -follow', text))
  if (mayFindMore) for (const { text } of targets) shell.note({ kind: 'unbounded', path: absolute(text, shell.cwd) })
  const printed = commands.flatMap((argv) =>
    targets.map((target) => shell.inner({ via: call.program }).exec(filled(argv, '{}', target))),
  )
  if (commands.length > 0) return unknown(joined(printed).from)
  const printsDetails = actions.includes('-printf') || actions.includes('-ls')
  return printsDetails ? unknown(originMask('input')) : joined([...matches('*'), known('')], '\n')
}

const fd: Handler = (call, shell) => {
  const end = call.options.find(({ names }) => among('-x -X', names[0] ?? ''))?.at
  const own = call.between(0, end)
  const [pattern, start = known('.')] = own.operands
  const extension = own.values('-e')[0]?.text
  const name = pattern?.text.replace(/[\\^$]/g, '').replace(/^\.?\*?$/, '*') ?? '*'
  const target = beneath(start, extension ? `*.${extension}` : name)
  // Its pattern is a regex, which can match more than the glob that stands for it.
  shell.note({ kind: 'unbounded', path: absolute(target.text, shell.cwd) })
  if (end === undefined) return { ...target, unknown: true }
  const argv = call.args.slice(end + 1)
  const isMarked = argv.some(({ text }) => text.includes('{'))
  return shell.inner({ via: call.program }).exec(isMarked ? filled(argv, /\{[/.]*\}/, target) : [...argv, target])
}

/** The items on a stream, with a stand-in if none is known. */
function itemsOn(stream: Value, separator: RegExp): Value[] {
  const items = pieces(stream, separator)
  return (items.length > 0 ? items : [{ ...unknown(stream.from, '$input'), printedBy: stream.printedBy }]).map(asInput)
}

const xargs: Handler = (call, shell) => {
  const { own, rest } = splitAtOperand(call)
  const argv = rest.length > 0 ? rest : [known('echo')]
  if (rest.length > 0) listAsWrapper(call, call.args.length - rest.length)
  const [file] = own.values('-a')
  const input = file ? shell.read(file) : shell.stdin
  const marker = own.values('-I -i -J')[0]?.text || (own.has('-i') ? '{}' : undefined)
  const inner = shell.inner({ via: call.program, stdin: known('') })
  if (marker && argv.some(({ text }) => text.includes(marker)))
    return joined(itemsOn(input, /[\n\0]/).map((item) => inner.exec(filled(argv, marker, item))))
  const output = inner.exec([...argv, ...itemsOn(input, own.has('-0 -d') ? /[\n\0]/ : /[\s\0'"]+/)])
  // Where the command is a shell, a whole line is likely meant as its text.
  if (argv[0]?.text.endsWith('sh') && input.text.includes(' '))
    for (const item of itemsOn(input, /[\n\0]/)) inner.exec([...argv, item])
  return output
}

const parallel: Handler = (call, shell) => {
  const { own, rest } = splitAtOperand(call)
  const end = rest.findIndex(({ text }) => text.startsWith(':::'))
  const argv = end < 0 ? rest : rest.slice(0, end)
  if (own.has('--dry-run') || (argv.length === 0 && own.has('--help --version'))) return undefined
  // With no command, it runs each line of its input.
  if (rest.length === 0) shell.runUnknown(unknown(originMask('input')))
  const listed = rest.slice(end + 1).filter(({ text }) => !text.startsWith(':::'))
  const given = argv.length > 0 ? listed.map(asInput) : listed
  const marker = /\{[\d/.#%]*\}/
  const inner = shell.inner({ via: call.program, stdin: known(''), indirect: true })
  const outputs = (end < 0 ? itemsOn(shell.stdin, /[\n\0]/) : given).map((item) => {
    const whole = argv.some(({ text }) => marker.test(text)) ? filled(argv, marker, item) : [...argv, item]
    return /[\s;|&]/.test(whole[0]?.text ?? '') ? inner.run(joined(whole, ' ')) : inner.exec(whole)
  })
  return joined(outputs)
}

export const finders = (): Record<string, Spec> => ({
  find: {
    aliases: 'gfind',
    singleDash: true,
    readonly: true,
    readonlyOptions: `${NAME_TESTS} ${OTHER_TESTS} -H -L -P -E -type -maxdepth -mindepth -depth -xdev -regextype -empty
      -executable -readable -writable -not -a -and -o -or -true -false -prune -quit -print -print0 -printf -ls`,
    hasNoOtherReads: true,
    follow: find,
  },
  fd: {
    aliases: 'fdfind',
    options: '-e/--extension= -t/--type= -E/--exclude= -d/--max-depth= -x/--exec -X/--exec-batch',
    readonly: true,
    readonlyOptions: `-e -t -E -d -a -g -i -p -s -u -F -H -I -L -S --hidden --no-ignore --glob --full-path --absolute-path
      --color --size --changed-within --changed-before --max-results`,
    follow: fd,
  },
  'xargs gxargs': {
    options: `-I= -i/--replace? -J= -n/--max-args= -P/--max-procs= -L= -s/--max-chars= -d/--delimiter= -E=
      -a/--arg-file= -R= -S= --process-slot-var= -0/--null`,
    passesText: true,
    follow: xargs,
  },
  parallel: {
    options: `-j/--jobs= -n/--max-args= -N= -L= -S/--sshlogin= -a/--arg-file= -I= -d/--delimiter= --header= --nice= --env=
      --timeout= --delay= --joblog= --results= --colsep= --halt= --workdir=`,
    follow: parallel,
  },
})
