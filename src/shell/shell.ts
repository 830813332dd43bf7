// The interpreter as a program's handler sees it.

import { hostIn } from '../match/hosts.ts'
import type { Inner, Shell } from '../programs/spec.ts'
import { fromAll, known, originMask, unknown } from '../programs/value.ts'
import { execute } from './bash.ts'
import { changeDirectory } from './builtins.ts'
import { environmentExcerpts } from './excerpts.ts'
import { enterContainer, machineBehind } from './machines.ts'
import { locate, matching, supplied } from './paths.ts'
import { read, readSecrets } from './reads.ts'
import { runCommand } from './run.ts'
import { assign, cwdOf, deeper, isVetted, lookup, lookupHere, type Scope, setArguments, subshell } from './scope.ts'
import { atPosition, attributed, filesIn, openFile } from './script-files.ts'
import { runFile, runIn, runStep } from './scripts.ts'
import { setVariable, variable, withEnvironment } from './variables.ts'
import { withHome } from './words.ts'
import { copied, edit, noteChange, remove, write } from './writes.ts'

/** The scope in which a wrapper runs its command. */
function innerScope(outer: Scope, { via, shared, cd = [], env = [], ...changes }: Inner): Scope {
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

export const shellOf = (scope: Scope): Shell => ({
  place: scope.place,
  disk: scope.disk,
  machine: scope.machine,
  via: scope.via,
  commands: scope.findings.commands,
  environment: scope.place.world.env,
  stdin: scope.stdin,
  get cwd() {
    return cwdOf(scope)
  },
  variable: (name) => variable(scope, name, ''),
  assigned: (name) => lookup(scope, name),
  assignedHere: (name) => lookupHere(scope, name),
  variables: () => environmentExcerpts(scope),
  assign: (name, value) => setVariable(scope, name, value),
  withHome: (word) => withHome(scope, word),

  locate: (name) => locate(scope, name),
  read: (file, options) => read(scope, file, options),
  readSecrets: (words) => readSecrets(scope, words),
  supplied: (file) => supplied(scope, file),
  matching: (glob) => matching(scope, glob),
  write: (file, content, how, change) => write(scope, file, content, how, change),
  edit: (file, edits) => edit(scope, file, edits),
  remove: (file, how) => remove(scope, file, how),
  note: (change) => noteChange(scope, change),
  copied: (from, to, linkedTo) => copied(scope, from, to, linkedTo),

  contact: (address) => scope.findings.hosts.add(hostIn(address.text)),
  send(...data) {
    scope.findings.sends |= fromAll(data) & ~originMask('input', 'download', 'decoded')
  },

  exec: (argv) => runCommand(scope, argv),
  run: (code, language = 'sh') => runIn(language, scope, code),
  runFile: (file, args, language) => runFile(scope, file, args, language),
  open: (path) => openFile(scope, path),
  filesIn: (value) => filesIn(scope, value),
  runStep: (step) => runStep(scope, step),
  list: (command) => scope.findings.commands.push(command),
  relays(command) {
    if (scope.script?.path.endsWith('/package.json') || isVetted(scope)) command.relays = true
  },
  runUnknown: (code = unknown()) => execute(scope, { ...code, unknown: true }),
  floods() {
    scope.findings.forks = true
  },
  isVetted: () => isVetted(scope),
  at(position, follow) {
    const here = atPosition(scope, position)
    return attributed(here, () => follow(shellOf(here)) ?? known(''))
  },
  inner: (changes) => shellOf(innerScope(scope, changes)),
})
