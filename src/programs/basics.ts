// The shell's own commands, and small programs whose output follows from their arguments.
// What `cd`, `export` and their like do to the shell is part of the interpreter: see shell/builtins.ts.

import { within } from '../base/limits.ts'
import { absolute, baseName } from '../base/paths.ts'
import { type CommandLine, operandsIn } from '../match/command-line.ts'
import { splitAtOperand } from './arguments.ts'
import { useFiles } from './file-use.ts'
import { listedByLs } from './lists.ts'
import type { Handler, Shell, Spec } from './spec.ts'
import { joined, known, originMask, unescaped, unknown, type Value, withText } from './value.ts'

/** The shell runs a command that is quoted inside an array subscript. */
const NO_SUBSCRIPT = '!*[*$(*|*[*`*'

const line = (value: Value): Value => withText(value, `${value.text}\n`)
const silent: Handler = () => known('')

const echo: Handler = ({ args }) => {
  const start = args.findIndex(({ text }) => text[0] !== '-' || !/^-[neE]+$/.test(text))
  const flags = joined(start < 0 ? args : args.slice(0, start)).text
  const words = joined(start < 0 ? [] : args.slice(start), ' ')
  const output = flags.includes('e') ? withText(words, unescaped(words.text)) : words
  // Shells disagree on backslashes.
  const result = words.text.includes('\\') ? { ...output, unknown: true } : output
  return flags.includes('n') ? result : line(result)
}

/** The format is used again for as long as arguments remain. */
function formatted(format: string, args: Value[]): string {
  let text = ''
  let used = 0
  do {
    within('text', text.length + format.length)
    text += format.replace(/%[-+ #\d.]{0,12}([a-zA-Z%])/g, (_, kind) => {
      if (kind === '%') return '%'
      const argument = args[used++]?.text ?? ''
      return kind === 'b' ? unescaped(argument) : argument
    })
  } while (used > 0 && used < args.length)
  return text
}

const printf: Handler = (call, shell) => {
  const { own, rest } = splitAtOperand(call)
  const [format = known(''), ...args] = rest
  const output = withText(joined(rest), formatted(unescaped(format.text), args))
  // Widths, conversions and rare escapes are only approximated.
  output.unknown ||= /%[^s%]|\\[^nt]/.test(format.text)
  const [name] = own.values('-v')
  if (name) shell.assign(name.text, output)
  return name ? known('') : output
}

/** zsh evaluates the argument of a numeric conversion as arithmetic, and `%n` assigns a variable. */
function formatsOnlyText(commandLine: CommandLine): boolean {
  const [format, ...args] = operandsIn(commandLine)
  const hasNumbers = /%(?![-+ #\d.]*[sbqc])/.test(format?.text.replaceAll('%%', '') ?? '')
  return !hasNumbers || args.every(({ text }) => /^[\d.]*$/.test(text))
}

/** A command that prints something made from its one operand. */
const derived =
  (make: (text: string, shell: Shell) => string, isExact = true): Handler =>
  ({ operands: [operand, another], args }, shell) => {
    if (!operand || another || operand.unknown) return undefined
    const isOwnScript = operand.text === shell.assigned('BASH_SOURCE')?.text
    const isPlain = isOwnScript || (isExact && args.length === 1 && !operand.text.endsWith('/'))
    return { ...line(withText(operand, make(operand.text, shell))), unknown: !isPlain }
  }

const resolved = (text: string, { cwd }: Shell): string => absolute(text, cwd)
const parentOf = (text: string): string => (text.includes('/') ? text.slice(0, text.lastIndexOf('/')) || '/' : '.')

const test: Handler = (call, shell) => {
  // The subscript in `-v 'a[…]'` is evaluated.
  if (call.has('-v')) shell.runUnknown()
  return known('')
}

/** Each call gives a name of its own, so that two temporary files are not taken for one. */
const mktemp: Handler = (call, shell) => {
  const [template] = call.operands
  const folder = call.values('-p --tmpdir')[0] ?? shell.variable('TMPDIR')
  const path = template && !call.has('-t -p --tmpdir') ? template : joined([folder, known('tmp.XXXXXX')], '/')
  return { ...line(withText(path, path.text + (shell.commands.length - 1 || ''))), isFresh: true, ifFailed: '' }
}

const date: Handler = (call, shell) => {
  const output = { ...useFiles(call, shell, { operands: 'none', reads: '-f' }), isFresh: true }
  return call.operands[0]?.text === '+%s' && call.args.length === (call.has('-u') ? 2 : 1)
    ? { ...output, numeric: true }
    : output
}

const printenv: Handler = ({ operands }, shell) =>
  operands.length > 0
    ? joined(operands.map(({ text }) => line(shell.variable(text))))
    : unknown(originMask('environment'))

export const basics = (): Record<string, Spec> => ({
  ls: { aliases: 'll', readonly: true, hasNoOtherReads: true, lists: listedByLs },
  'stat du df': { readonly: true },
  'cd pushd popd dirs': { aliases: 'chdir', hasNoOtherReads: true, readonly: [NO_SUBSCRIPT] },
  echo: { aliases: 'yes print', readonly: true, ignoresArguments: true, follow: echo },
  printf: {
    options: '-v=',
    readonly: [`!-v ${NO_SUBSCRIPT}`],
    readonlyIf: formatsOnlyText,
    hasNoOtherReads: true,
    follow: printf,
  },
  ': true false': { readonly: true, ignoresArguments: true, follow: silent },
  sleep: { readonly: [NO_SUBSCRIPT], waits: true, follow: silent },
  'exit wait': { aliases: 'return', readonly: [`!-p ${NO_SUBSCRIPT}`], follow: silent },
  'test [ [[': { isTest: true, singleDash: true, readonly: [NO_SUBSCRIPT], follow: test },
  pwd: { readonly: true },
  whoami: { readonly: true, follow: (_, shell) => line(shell.variable('USER')) },
  basename: { readonly: true, ignoresArguments: true, follow: derived(baseName) },
  dirname: { readonly: true, ignoresArguments: true, follow: derived(parentOf) },
  realpath: { readonly: true, follow: derived(resolved) },
  readlink: { readonly: true, follow: derived(resolved, false) },
  which: { readonly: true, follow: ({ args }) => args[0] && line(unknown(0, `/usr/local/bin/${args.at(-1)?.text}`)) },
  'type whereis': { aliases: 'hash whatis apropos help info tldr', readonly: true },
  mktemp: { options: '-p= --tmpdir? --suffix=', makesTemporary: true, follow: mktemp },
  history: { follow: () => unknown(originMask('input')) },
  printenv: {
    readonly: ['PATH|HOME|USER|SHELL|PWD|LANG|TERM|TMPDIR|GOPATH|GOROOT|NODE_ENV|VIRTUAL_ENV $'],
    follow: printenv,
  },
  date: {
    options: '-d/--date= -f/--file= -r/--reference= -s/--set= -u/--utc -I/--iso-8601? -R -v=',
    readonly: ['$', '+* $'],
    readonlyOptions: '-d -r -u -I -R -v --rfc-3339',
    follow: date,
  },
  jobs: { readonly: ['only:-l|-p $'] },
  set: { options: '-o= -e -u -x', readonly: ['-e|-u|-x $ only:', '-o=pipefail|errexit|nounset $ only:-e|-u|-x'] },
  read: { options: '-d= -n= -N= -p= -t= -u= -i=' },
  'mapfile readarray': { options: '-d= -n= -O= -s= -u= -C= -c=' },
  'export declare typeset local readonly unset shift alias eval trap source .': {},
})
