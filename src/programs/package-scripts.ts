// Which scripts of a package.json a package manager would run.
import { itemsIn, yamlFields } from '../base/data.ts'
import { absolute, baseName, isInside } from '../base/paths.ts'
import { among, table } from '../base/table.ts'
import { matchesName } from '../base/wildcard.ts'
import { operandsIn, type Word } from '../match/command-line.ts'
import { type Package, parsePackage, scriptStep, scriptSteps, scriptsMatching } from '../tasks/package-scripts.ts'
import { folderOf, type Step, wordsIn } from '../tasks/step.ts'
import type { Call, Handler, Shell } from './spec.ts'
import { nearestFile, runSteps } from './task-runners.ts'
import { joined, known, textsOf, type Value } from './value.ts'

const RUN = 'run run-script rum urn'
const INSTALL = 'preinstall install postinstall prepare'

/** The scripts that a manager's own command runs. */
const lifecycles = table<string>(() => ({
  'install i ci add rebuild': INSTALL,
  pack: 'prepack prepare postpack',
  version: 'preversion version postversion',
  publish: 'prepublishOnly prepack prepare postpack publish postpublish',
}))

/** npm needs `run` for any script but these. */
const npmShorthands = table<string>(() => ({ 'test t tst': 'test', start: 'start', stop: 'stop', restart: 'restart' }))

/** Commands of pnpm, yarn and bun that a script of the same name does not replace. */
const OWN_COMMANDS = 'remove update upgrade link unlink list ls why outdated audit info config exec x dlx init create'

function packageAt(folder: string, shell: Shell): Package | undefined {
  const file = nearestFile(folder, 'package.json', shell)
  return file && parsePackage(file)
}

/** The workspaces of the package, or of the nearest one above it that has any. */
function workspacesOf(found: Package | undefined, shell: Shell): Package[] {
  if (!found) return []
  const folder = folderOf(found.path)
  const { packages } = yamlFields(shell.open(`${folder}/pnpm-workspace.yaml`)?.text)
  const globs = [...found.workspaces, ...itemsIn(packages).map(String)]
  if (globs.length === 0) return folder.includes('/', 1) ? workspacesOf(packageAt(folderOf(folder), shell), shell) : []
  const patterns = globs.flatMap((glob) =>
    glob.includes('**') ? [glob.replace('**', '*'), glob.replace('**', '*/*')] : glob,
  )
  return patterns
    .flatMap((glob) => shell.matching(known(`${absolute(glob, folder)}/package.json`)) ?? [])
    .flatMap(({ text }) => shell.open(text) ?? [])
    .flatMap((file) => parsePackage(file) ?? [])
}

/** Those that a name, a folder or a glob picks. The dots that add a package's dependencies are passed over. */
function picked(packages: Package[], filters: string[], cwd: string): Package[] {
  const picks = ({ name, path }: Package, filter: string) =>
    [name, baseName(name)].some((each) => matchesName(filter, each)) ||
    matchesName(absolute(filter, cwd), folderOf(path)) ||
    isInside(path, absolute(filter, cwd))
  const plain = filters.map((filter) => filter.replace(/^\.\.\.\^?|\^?\.\.\.$|[{}]/g, ''))
  const wanted = plain.filter((filter) => filter[0] !== '!')
  return packages.filter(
    (each) =>
      (wanted.length === 0 || wanted.some((filter) => picks(each, filter))) &&
      !plain.some((filter) => filter[0] === '!' && picks(each, filter.slice(1))),
  )
}

/** The words from the manager's command on, and the workspaces that they are for: all, if the list is empty. */
function request(call: Call): { words: Word[]; filters?: string[] } {
  const words = operandsIn(call)
  const [first, second] = words.map(({ text }) => text)
  if (first === 'workspace' && second) return { words: words.slice(2), filters: [second] }
  if (first === 'workspaces') return { words: words.slice(second === 'foreach' ? 2 : 1), filters: [] }
  const dashes = call.args.findIndex(({ text }) => text === '--')
  // npm takes its options anywhere. The others hand on what follows the script's name.
  const end = call.program === 'npm' ? dashes : (words[among(RUN, first ?? '') ? 1 : 0]?.at ?? -1)
  const own = call.between(0, end < 0 ? call.args.length : end)
  const filters = textsOf(own.values('-F --workspace'))
  const isSeveral = filters.length > 0 || own.has('-r --recursive -ws --workspaces')
  return { words, filters: isSeveral ? filters : undefined }
}

function lifecycleSteps(call: Call, verb: string, operands: number, found: Package): Step[] {
  const names = lifecycles(verb) ?? ''
  // When npm or pnpm adds a package, it runs none of the project's own. A bare `version` only prints.
  const runs =
    names === INSTALL ? operands === 0 || among('yarn bun', call.program) : verb !== 'version' || operands > 0
  if (!runs || call.has('--ignore-scripts')) return []
  return wordsIn(names).flatMap((name) => scriptStep(found, name))
}

/** The arguments that a manager adds to the script named at `start`. npm keeps the options before `--` for itself. */
function addedArguments(call: Call, start: number): string[] {
  const operands = new Set(operandsIn(call).map(({ at }) => at))
  const added = call.args.filter((_, at) => at > start && (call.program !== 'npm' || operands.has(at)))
  return textsOf(added.filter(({ text, unknown }) => text !== '--' && !unknown))
}

/** What the manager's words run in one package. */
function stepsFor(call: Call, words: Word[], found: Package): Step[] {
  const { program } = call
  const isBareYarn = program === 'yarn' && words.length === 0 && !call.has('-v --version')
  const verb = isBareYarn ? 'install' : (words[0]?.text ?? '')
  if (lifecycles(verb)) return lifecycleSteps(call, verb, Math.max(0, words.length - 1), found)
  const isRun = among(RUN, verb)
  const word = words[isRun ? 1 : 0]
  if (!word || (program === 'bun' && among('test build', verb))) return []
  const name = isRun ? word.text : (npmShorthands(verb) ?? verb)
  return (call.has('--ignore-scripts') ? scriptStep : scriptSteps)(found, name, addedArguments(call, word.at))
}

/** The steps of the scripts that a command of npm, pnpm, yarn or bun would run. */
export function packageSteps(call: Call, shell: Shell): Step[] {
  const { words, filters } = request(call)
  const verb = words[0]?.text ?? ''
  const mayRun = call.program !== 'npm' || among(RUN, verb) || npmShorthands(verb) || lifecycles(verb)
  if (!mayRun || among(OWN_COMMANDS, verb) || call.between(0, words[0]?.at).has('--help -h -g --global')) return []
  const cwd = call.values('-C --cwd').reduce((from, { text }) => absolute(text, from), shell.cwd)
  // pnpm takes a regex for a script's name.
  if (among(RUN, verb) && words[1]?.text[0] === '/') shell.runUnknown()
  const isOfRoot = call.program === 'pnpm' && call.has('-w --workspace-root')
  const workspace = isOfRoot ? nearestFile(cwd, 'pnpm-workspace.yaml', shell) : undefined
  const found = packageAt(workspace ? folderOf(workspace.path) : cwd, shell)
  const packages = filters ? picked(workspacesOf(found, shell), filters, cwd) : [found ?? []].flat()
  const steps = packages.flatMap((each) => stepsFor(call, words, each))
  if (steps.length > 0 && !lifecycles(verb)) shell.relays(call.command)
  return steps
}

function runMatching(patterns: string[], packages: Package[], shell: Shell): Value | undefined {
  const names = (found: Package) => patterns.flatMap((pattern) => scriptsMatching(found, wordsIn(pattern)[0] ?? ''))
  return runSteps(
    packages.flatMap((found) => names(found).flatMap((name) => scriptSteps(found, name))),
    shell,
  )
}

/** For programs whose words name scripts of the package, as those of `npm-run-all` do. */
export const runNamedScripts = (patterns: Value[], shell: Shell): Value | undefined =>
  runMatching(textsOf(patterns), [packageAt(shell.cwd, shell) ?? []].flat(), shell)

/** turbo and lerna run a script in each workspace that has it. */
export const runInWorkspaces: Handler = (call, shell) => {
  if (call.has('--dry --dry-run --help') || (call.program === 'lerna' && call.operands[0]?.text !== 'run'))
    return undefined
  const packages = picked(
    workspacesOf(packageAt(shell.cwd, shell), shell),
    textsOf(call.values('-F --scope')),
    shell.cwd,
  )
  return runMatching(textsOf(call.operands), packages, shell)
}

/** Each word is a command, or a script as in `npm:watch-*`. */
export const concurrently: Handler = ({ operands }, shell) => {
  const outputs = operands.map((word) => {
    const script = /^(?:npm|pnpm|yarn|bun):(.*)/.exec(word.text)?.[1]
    return script
      ? runNamedScripts([known(script)], shell)
      : shell.inner({ via: 'concurrently', implied: true }).run(word)
  })
  return joined(outputs.filter((output) => output !== undefined))
}
