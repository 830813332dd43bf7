// make and just.
import { absolute, baseName } from '../base/paths.ts'
import { isWild } from '../base/wildcard.ts'
import { justSteps } from '../tasks/just.ts'
import { makeSteps } from '../tasks/make.ts'
import { folderOf, type Step, type TaskSurroundings, type TextFile, UNKNOWN_WORD } from '../tasks/step.ts'
import { splitAtOperand } from './arguments.ts'
import type { Handler, Shell } from './spec.ts'
import { fromAll, known, textsOf, unknown, type Value } from './value.ts'

export const MAKE_OPTIONS = `-C/--directory= -f/--file/--makefile= -n/--dry-run/--just-print/--recon -q/--question
  -t/--touch -I/--include-dir= -o/--old-file= -W/--what-if= -j/--jobs? -s/--silent -k/--keep-going -B/--always-make
  --no-print-directory`
export const JUST_OPTIONS = `-f/--justfile= -d/--working-directory= -n/--dry-run -l/--list -s/--show= --summary --evaluate
  --dump --fmt --variables --shell= --dotenv-path= --yes -q/--quiet -v/--verbose`

const openMatching = (glob: string, shell: Shell): TextFile[] =>
  (isWild(baseName(glob)) ? textsOf(shell.matching(known(glob)) ?? []) : [glob]).flatMap(
    (path) => shell.open(path) ?? [],
  )

const surroundingsOf = (shell: Shell): TaskSurroundings => ({
  open: (path) => openMatching(path, shell),
  variable: (name) => shell.assigned(name)?.text ?? shell.environment[name],
})

/** The first of some files in a folder. */
function firstIn(folder: string, names: string, shell: Shell): TextFile | undefined {
  for (const name of names.split(' ')) {
    const [file] = openMatching(absolute(name, folder), shell)
    if (file) return file
  }
  return undefined
}

/** The first of some files in a folder, or else in the nearest one above it. */
export function nearestFile(folder: string, names: string, shell: Shell): TextFile | undefined {
  const above = folder.includes('/', 1) ? folderOf(folder) : folder
  return firstIn(folder, names, shell) ?? (above === folder ? undefined : nearestFile(above, names, shell))
}

/** Follows steps, and gives the origins of what they print. */
export function runSteps(steps: Step[], shell: Shell): Value | undefined {
  const from = fromAll(steps.map((step) => shell.runStep(step)))
  return from ? unknown(from) : undefined
}

/** An unknown word keeps what is known of it, and must not be taken for make's own syntax. */
const asText = ({ text, unknown }: Value): string =>
  unknown ? text.replace(/[$`].*/s, () => `$${UNKNOWN_WORD}`) : text

export const make: Handler = (call, shell) => {
  if (call.has('--version --help -v -h')) return undefined
  const cwd = call.values('-C').reduce((from, { text }) => absolute(text, from), shell.cwd)
  const named = call.values('-f').map((file) => {
    const supplied = shell.supplied(file)
    if (supplied?.from) shell.runUnknown(supplied)
    return supplied?.text ? { path: file.text, text: supplied.text } : shell.open(absolute(file.text, cwd))
  })
  // The glob keeps a disk that ignores case from finding `Makefile` under the wrong name.
  const found = named.length > 0 ? named : [firstIn(cwd, 'GNUmakefile [m]akefile Makefile', shell)]
  const files = found.filter((file) => file !== undefined)
  if (files.length === 0) return undefined
  // The count of `-j 4` is no goal.
  const words = call.operands.map(asText).filter((word) => !/^(\d+|\$.*)$/.test(word) || !call.has('-j -l'))
  return runSteps(makeSteps(files, words, cwd, surroundingsOf(shell), call.has('-n -q -t')), shell)
}

export const just: Handler = (call, shell) => {
  const { own, rest } = splitAtOperand(call)
  if (own.has('-n -l -s --summary --evaluate --dump --fmt --variables --version --help')) return undefined
  // Such a recipe is in another folder's justfile.
  if (rest[0]?.text.includes('/') && !rest[0].text.includes('=')) shell.runUnknown()
  const [named] = textsOf(own.values('-f'))
  const file = named
    ? shell.open(absolute(named, shell.cwd))
    : nearestFile(shell.cwd, 'justfile Justfile .justfile', shell)
  const words = rest.map((word) => (word.unknown ? asText(word).replace('$$', '$') : word.text))
  return file && runSteps(justSteps(file, words, shell.cwd, surroundingsOf(shell)), shell)
}
