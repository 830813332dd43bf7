import { absolute } from '../base/paths.ts'
import { among } from '../base/table.ts'
import { inSet } from '../match/path-glob.ts'
import { altersPrograms, holdsCommand } from '../programs/environment.ts'
import { known, originMask, unknown, type Value } from '../programs/value.ts'
import { credentialsIn, mayHoldCredential, showsSecret } from '../secrets/credentials.ts'
import { isSecretName } from '../secrets/names.ts'
import { runShell } from './bash.ts'
import { certainArguments } from './certainty.ts'
import { asVariable } from './exposure.ts'
import { assign, isVetted, lookup, lookupHere, type Scope, workingFolder } from './scope.ts'

/** One usual temporary folder is as good as another, but `TMPDIR` can be set to any folder. */
function temporaryFolder({ place, machine }: Scope, name: string): string {
  const set = name === 'TMPDIR' && !machine.isRemote ? place.world.env[name] : undefined
  return set && !inSet('temp', absolute('file', set), place) ? set : '/tmp'
}

/** The value of a variable that the call has not set, if it is the same in any shell. */
function inherited(scope: Scope, name: string): string | undefined {
  const { home, root } = scope.place
  if (among('? $ ! # RANDOM SECONDS LINENO PPID UID PIPESTATUS', name)) return '0'
  if (among('TMPDIR TMP TEMP', name)) return temporaryFolder(scope, name)
  if (among('HOME USERPROFILE HOMEPATH', name)) return home
  if (among('USER USERNAME LOGNAME', name)) return home.split('/').at(-1)
  if (among('SYSTEMROOT WINDIR', name)) return 'C:/Windows'
  if (name.endsWith('_PROJECT_DIR')) return root
  const others: Record<string, string> = {
    IFS: ' ',
    SHELL: '/bin/sh',
    XDG_CONFIG_HOME: `${home}/.config`,
    APPDATA: `${home}/AppData/Roaming`,
    LOCALAPPDATA: `${home}/AppData/Local`,
    SYSTEMDRIVE: 'C:',
    PROGRAMFILES: 'C:/Program Files',
  }
  return Object.hasOwn(others, name) ? others[name] : undefined
}

/** By its value where that can be seen, in a loaded file or in the environment, and otherwise by its name. */
function isSecretVariable(scope: Scope, name: string): boolean {
  const { place, secrets } = scope
  if (scope.machine.isRemote) return isSecretName(name)
  const setting = secrets.loaded.get(name)
  if (setting) return setting.isSecret()
  const value = place.world.env[name]
  if (!value) return isSecretName(name)
  if (isSecretName(name)) return showsSecret(`${name}=${value}`)
  return value[0] !== '/' && mayHoldCredential(value) && credentialsIn(value).length > 0
}

/** A variable's value, or its `source` text where that is unknown. */
export function variable(scope: Scope, name: string, source: string): Value {
  if (scope.replacedOutside?.includes(name)) return { ...unknown(0, source), unexpanded: [name] }
  const find = scope.machine.isRemote ? lookupHere : lookup
  const set = /^[1-9]/.test(name) ? find(scope, '@')?.items?.[Number(name) - 1] : find(scope, name)
  if (set) return set.unknown && !set.text ? { ...set, text: source } : set
  if (name === 'PWD') return workingFolder(scope)
  const count = name === '#' && scope.script ? certainArguments(scope)?.length : undefined
  const text = count?.toString() ?? inherited(scope, name)
  const isGuess = text === undefined || (text === '0' && count === undefined)
  if (isGuess && isVetted(scope)) return unknown(0, source)
  if (text !== undefined) return known(text)
  return { ...unknown(isSecretVariable(scope, name) ? originMask('secret-value') : 0, source), unexpanded: [name] }
}

/** Sets a variable, and follows what that may make programs do. */
export function setVariable(scope: Scope, name: string, value: Value, exported = false): void {
  const { findings } = scope
  // Wherever zsh or bash wants a number, it evaluates a name's value, and runs what is in a subscript there.
  if (value.text.includes('[') && (value.text.includes('$(') || value.text.includes('`'))) findings.opaque = true
  if (!/^\w+$/.test(name)) {
    findings.opaque = true
    return
  }
  assign(scope, name, asVariable(scope, value))
  if (scope.place.world.env[name] !== undefined) scope.process.exported.add(name)
  if (!altersPrograms(name, value.text, exported)) return
  findings.envAltered = true
  if (holdsCommand(name)) runShell({ ...scope, implied: true }, value)
}

/** The variables that the call has exported so far, and those that it sets for this command. */
export function environmentIn(scope: Scope): Record<string, string> | undefined {
  if (scope.process.exported.size === 0) return scope.env
  const exported = [...scope.process.exported].flatMap((name) => {
    const value = lookup(scope, name)
    return value ? [[name, value.text]] : []
  })
  return { ...Object.fromEntries(exported), ...scope.env }
}

/** The scope of a command that gets these variables in its environment. */
export function withEnvironment(scope: Scope, settings: [string, Value][]): Scope {
  if (settings.length === 0) return scope
  const env = { ...scope.env, ...Object.fromEntries(settings.map(([name, value]) => [name, value.text])) }
  const inner = { ...scope, parent: scope, variables: new Map(), env }
  for (const [name, value] of settings) setVariable(inner, name, value, true)
  return inner
}
