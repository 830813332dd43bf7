// The interpreter as a program's handler sees it.

import { hostIn } from '../base/addresses.ts'
import type { Change } from '../losses/change.ts'
import type { Command } from '../match/command.ts'
import type { Inner, Language, ReadOptions, Shell } from '../programs/spec.ts'
import { fromAll, known, originMask, unknown, type Value } from '../programs/value.ts'
import type { Step } from '../tasks/step.ts'
import { execute } from './bash.ts'
import { changeDirectory } from './builtins.ts'
import { environmentExcerpts } from './excerpts.ts'
import { enterContainer, machineBehind } from './machines.ts'
import { locate, matching, supplied } from './paths.ts'
import { read, readSecrets } from './reads.ts'
import { runCommand } from './run.ts'
import { assign, cwdOf, deeper, isVetted, lookup, type Scope, setArguments, subshell } from './scope.ts'
import { atPosition, attributed, filesIn, openFile } from './script-files.ts'
import { runFile, runIn, runStep } from './scripts.ts'
import { setVariable, variable, withEnvironment } from './variables.ts'
import { withHome } from './words.ts'
import { copied, edit, noteChange, remove, write } from './writes.ts'

/** The scope in which a wrapper runs its command. */
export function innerScope(outer: Scope, { via, shared, cd = [], env = [], ...changes }: Inner): Scope {
  const marks = {
    via: via ? [...outer.via, via] : outer.via,
    indirect: outer.indirect || changes.indirect,
    implied: outer.implied || changes.implied,
    stdin: changes.stdin ?? outer.stdin,
    machine: via ? machineBehind(outer, via) : outer.machine,
  }
  const scope = withEnvironment(shared ? deeper(outer, marks) : subshell(outer, marks), env)
  if (changes.container) enterContainer(scope, changes.container)
  for (const folder of cd) changeDirectory(scope, folder)
  if (changes.args) setArguments(scope, changes.args)
  if (changes.name) assign(scope, '0', changes.name)
  return scope
}

export class ScopedShell implements Shell {
  readonly #scope: Scope

  constructor(scope: Scope) {
    this.#scope = scope
  }

  get place() {
    return this.#scope.place
  }
  get disk() {
    return this.#scope.disk
  }
  get machine() {
    return this.#scope.machine
  }
  get via() {
    return this.#scope.via
  }
  get commands() {
    return this.#scope.findings.commands
  }
  get environment() {
    return this.#scope.place.world.env
  }
  get cwd() {
    return cwdOf(this.#scope)
  }
  get stdin() {
    return this.#scope.stdin
  }
  variable(name: string) {
    return variable(this.#scope, name, '')
  }
  assigned(name: string) {
    return lookup(this.#scope, name)
  }
  assignedHere(name: string) {
    const { machine } = this.#scope
    for (let level: Scope | undefined = this.#scope; level?.machine === machine; level = level.parent)
      if (level.variables.has(name)) return this.assigned(name)
    return undefined
  }
  variables() {
    return environmentExcerpts(this.#scope)
  }
  assign(name: string, value: Value) {
    setVariable(this.#scope, name, value)
  }
  withHome(word: Value) {
    return withHome(this.#scope, word)
  }

  locate(name: string) {
    return locate(this.#scope, name)
  }
  read(file: Value, options?: ReadOptions) {
    return read(this.#scope, file, options)
  }
  readSecrets(words: Value[]) {
    return readSecrets(this.#scope, words)
  }
  supplied(file: Value) {
    return supplied(this.#scope, file)
  }
  matching(glob: Value) {
    return matching(this.#scope, glob)
  }
  write(...given: Parameters<Shell['write']>) {
    write(this.#scope, ...given)
  }
  edit(...given: Parameters<Shell['edit']>) {
    edit(this.#scope, ...given)
  }
  remove(...given: Parameters<Shell['remove']>) {
    remove(this.#scope, ...given)
  }
  note(change: Change) {
    noteChange(this.#scope, change)
  }
  copied(from: string, to: string, linkedTo?: string) {
    copied(this.#scope, from, to, linkedTo)
  }

  contact(address: Value) {
    this.#scope.findings.hosts.add(hostIn(address.text))
  }
  send(...data: Value[]) {
    this.#scope.findings.sends |= fromAll(data) & ~originMask('input', 'download', 'decoded')
  }

  exec(argv: Value[]) {
    return runCommand(this.#scope, argv)
  }
  run(code: Value, language: Language = 'sh') {
    return runIn(language, this.#scope, code)
  }
  runFile(file: Value, args: Value[], language?: Language) {
    return runFile(this.#scope, file, args, language)
  }
  open(path: string) {
    return openFile(this.#scope, path)
  }
  filesIn(value: Value) {
    return filesIn(this.#scope, value)
  }
  runStep(step: Step) {
    return runStep(this.#scope, step)
  }
  list(command: Command) {
    this.#scope.findings.commands.push(command)
  }
  relays(command: Command) {
    if (this.#scope.script?.path.endsWith('/package.json') || isVetted(this.#scope)) command.relays = true
  }
  runUnknown(code = unknown()) {
    execute(this.#scope, { ...code, unknown: true })
  }
  floods() {
    this.#scope.findings.forks = true
  }
  isVetted() {
    return isVetted(this.#scope)
  }
  at(position: number, follow: (shell: Shell) => Value | undefined) {
    const here = atPosition(this.#scope, position)
    return attributed(here, () => follow(new ScopedShell(here)) ?? known(''))
  }
  inner(changes: Inner) {
    return new ScopedShell(innerScope(this.#scope, changes))
  }
}
