import { assign, cwdOf, lookup, type Scope } from './scope.ts'
import { runShell } from './shell.ts'
import { among } from './table.ts'
import { bits, known, unknown, type Value } from './value.ts'

const SECRET_NAME =
  /(SECRETS?|TOKEN|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|APIKEY|_(KEY|PASS|PWD|PAT|DSN|AUTH)|(DATABASE|DB|REDIS|MONGO(DB)?|POSTGRES|WEBHOOK)_UR[LI]|CONNECTION_STRING)(_|$)/
const NOT_SECRET_NAME =
  /PUBLIC|PUBLISHABLE|APPLICATION_CRED|(CACHE|SORT|PRIMARY)_KEY|_(FILE|PATH|DIR|NAME|COUNT|LIMIT|SOCK|TTL|TYPE)$/
const HARMLESS = `LANG LANGUAGE LC_ALL LC_CTYPE LC_COLLATE TZ TERM COLUMNS LINES NO_COLOR FORCE_COLOR CLICOLOR CI DEBUG
  NODE_ENV RAILS_ENV RUST_LOG RUST_BACKTRACE CGO_ENABLED GOOS GOARCH GOCACHE GOMODCACHE GOWORK PYTHONUNBUFFERED
  PYTHONDONTWRITEBYTECODE GIT_TERMINAL_PROMPT GIT_OPTIONAL_LOCKS AWS_PROFILE AWS_REGION AWS_DEFAULT_REGION`
const COMMAND_HOLDERS = `PAGER GIT_PAGER GH_PAGER MANPAGER EDITOR VISUAL GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_SSH_COMMAND
  GIT_EXTERNAL_DIFF GIT_ASKPASS SSH_ASKPASS PROMPT_COMMAND RSYNC_RSH BROWSER`
/** Likely to be exported already, so that a plain assignment reaches programs. */
const INHERITED =
  /PATH$|^(HOME|IFS|ENV|SHELL|SHELLOPTS|PS4|KUBECONFIG)$|^(LD|DYLD|GIT|BASH|XDG|NODE|LESS|PYTHON)|_proxy$|^path$/i

/** Whether a variable's name says that it holds a secret. */
export const isSecretName = (name: string): boolean =>
  SECRET_NAME.test(name.toUpperCase()) && !NOT_SECRET_NAME.test(name.toUpperCase())

/** The value of a variable that the call has not set, if it is the same in any shell. */
function inherited(scope: Scope, name: string): string | undefined {
  const { home, root } = scope.trace.place
  if (name === 'PWD') return cwdOf(scope)
  if (among('? $ ! # RANDOM SECONDS LINENO PPID UID PIPESTATUS', name)) return '0'
  if (among('TMPDIR TMP TEMP', name)) return '/tmp'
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

/** A variable's value, or its `source` text where that is unknown. */
export function variable(scope: Scope, name: string, source: string): Value {
  const set = /^[1-9]/.test(name) ? lookup(scope, '@')?.items?.[Number(name) - 1] : lookup(scope, name)
  if (set) return set.unknown && !set.text ? { ...set, text: source } : set
  const text = inherited(scope, name)
  return text === undefined ? unknown(isSecretName(name) ? bits('secret-value') : 0, source) : known(text)
}

/** Sets a variable, and follows what that may make programs do. */
export function setVariable(scope: Scope, name: string, value: Value, exported = false): void {
  if (!/^\w+$/.test(name)) {
    scope.trace.opaque = true
    return
  }
  assign(scope, name, value)
  const holdsCommand = among(COMMAND_HOLDERS, name)
  if (holdsCommand && among('cat true', value.text || 'cat')) return
  if (holdsCommand) runShell({ ...scope, implied: true }, value)
  if (name === 'IFS' && exported) return
  if (exported ? !among(HARMLESS, name) : holdsCommand || (INHERITED.test(name) && (name === 'path' || name < 'a')))
    scope.trace.steered = true
}

/** The scope of a command that gets these variables in its environment. */
export function withEnvironment(scope: Scope, settings: [string, Value][]): Scope {
  if (settings.length === 0) return scope
  const env = { ...scope.env, ...Object.fromEntries(settings.map(([name, value]) => [name, value.text])) }
  const inner = { ...scope, parent: scope, variables: new Map(), env }
  for (const [name, value] of settings) setVariable(inner, name, value, true)
  return inner
}
