// Which Kubernetes context a command uses, and whether that is a throw-away cluster on this machine.
import { readIfPresent } from '../../base/files.ts'
import { absolute, hasDrive } from '../../base/paths.ts'
import { among } from '../../base/table.ts'
import { isRemote } from '../../shell/machines.ts'
import { assign, cwdOf, lookup, type Scope } from '../../shell/scope.ts'
import type { Call } from '../spec.ts'
import { known, textsOf, unknown, type Value, withText } from '../value.ts'
import { hasHiddenSettings, resolved, settingOf } from './settings.ts'

const CLIENTS = 'kubectl oc k kubecolor helm'
const SWITCHERS = 'kubectx kubie kind k3d minikube aws eksctl gcloud az doctl tsh kops'
const THROW_AWAY = /^((kind|k3d)-.+|minikube|docker-(for-)?desktop)$/
/** A local cluster listens on loopback, or in a private network of its virtual machine. */
const LOCAL_SERVER = /\/\/((localhost|0\.0\.0\.0|\[::1\]|\w+\.docker\.internal)(:|$)|(127|10|172|192\.168)\.\d)/
/** What other tools call the step that makes their cluster the current one. */
const LOGS_IN = 'update-kubeconfig write-kubeconfig get-credentials kubeconfig kubecfg login ctx'

/** The kubeconfig files in force, in order. */
function configFiles(scope: Scope, call: Call): Value[] {
  const { home, root } = scope.findings.place
  const list = call.values('--kubeconfig').at(-1) ?? settingOf(scope, call.command, 'KUBECONFIG')
  if (!list) return [known(`${home}/.kube/config`)]
  const names = list.text.split(hasDrive(root) ? ';' : ':').filter(Boolean)
  return names.map((name) => withText(list, absolute(name, cwdOf(scope))))
}

/** Holds the context that the call has switched to, under a name that no script can assign. */
const variableFor = (files: Value[]): string => `context in ${files[0]?.text}`

function storedContext(files: Value[]): Value {
  for (const file of files) {
    const name = /^[ \t{]*"?current-context"?:[ \t]*["']?([^\s"',#]+)/m.exec(readIfPresent(file.text) ?? '')?.[1]
    if (name) return withText(file, name)
    if (file.unknown) break
  }
  return unknown()
}

function currentContext(scope: Scope, files: Value[]): Value {
  if (scope.via.includes('minikube')) return known('minikube')
  const isOthers = isRemote(scope) || scope.via.includes('sudo')
  if (isOthers || files.some(({ text }) => scope.findings.writes.has(text))) return unknown()
  const context = lookup(scope, variableFor(files)) ?? storedContext(files)
  return hasHiddenSettings(scope) ? { ...context, unknown: true } : context
}

/** The context that a command makes the current one, if it does. */
function switchedTo(call: Call): Value | undefined {
  const { program, operands } = call
  const words = [program, ...textsOf(operands)].join(' ')
  if (/^(kubectx|\S+ ctx|\S+ config (use|use-context|set current-context)) \S+$/.test(words))
    return words.endsWith(' -') ? unknown() : operands.at(-1)
  if (words.startsWith('kind create cluster')) return known(`kind-${call.values('--name')[0]?.text ?? 'kind'}`)
  if (words.startsWith('k3d cluster create')) return known(`k3d-${operands[2]?.text ?? 'k3s-default'}`)
  if (words.startsWith('minikube start')) return call.values('-p')[0] ?? known('minikube')
  const isChanged =
    operands.some(({ text }) => among(LOGS_IN, text)) ||
    /^(eksctl|gcloud|doctl) .*\b(create clusters?|clusters? create)\b|^\S+ config (set-cluster|unset|rename)/.test(
      words,
    ) ||
    (words.includes(' config set-context') && call.has('--cluster'))
  return isChanged ? unknown() : undefined
}

function noteSwitch(scope: Scope, files: Value[], context: Value): void {
  const name = variableFor(files)
  // The switch outlasts a subshell, but a branch may skip it, so the scopes around this one allow for both.
  for (let outer = scope.parent; outer; outer = outer.parent) {
    const before = outer.variables.get(name) ?? (outer.parent ? undefined : [storedContext(files)])
    if (before) outer.variables.set(name, [...before, context])
  }
  assign(scope, name, context)
}

/** Whether the files give the cluster of this name an address that is not local. */
function hasRemoteServer(files: Value[], name: string): boolean {
  const entries = files.flatMap(({ text }) => readIfPresent(text)?.split(/^ *- /m) ?? [])
  return entries.some((entry) => {
    const server = /^ *server: *["']?([^\s"']+)/m.exec(entry)?.[1]
    return server !== undefined && /^ *name: *["']?([^\s"']+)/m.exec(entry)?.[1] === name && !LOCAL_SERVER.test(server)
  })
}

function noteContext(scope: Scope, call: Call, files: Value[]): void {
  const { command, program } = call
  const fromEnvironment = (name: string) => (program === 'helm' ? settingOf(scope, command, name) : undefined)
  const named = call.values('--context --kube-context').at(-1) ?? fromEnvironment('HELM_KUBECONTEXT')
  const context = named?.text ? resolved(scope, named) : currentContext(scope, files)
  if (context.text) command.kubeContext = context.text
  // `config` works on the kubeconfig, which holds other clusters too.
  const isRedirected =
    call.operands[0]?.text === 'config' ||
    call.has('--server --cluster --kube-apiserver') ||
    fromEnvironment('HELM_KUBEAPISERVER')
  // An unknown word may be a flag that names another.
  const isSure = !context.unknown && !call.args.some((arg) => /^\$\{?[@*]|^\$\{?\w*(ARGS|FLAGS|OPTS)/.test(arg.text))
  if (isSure && !isRedirected && !isRemote(scope) && THROW_AWAY.test(context.text))
    command.scratch = !hasRemoteServer(files, context.text)
}

/** Notes the context of a Kubernetes client, and follows a switch to another. */
export function followCluster(scope: Scope, call: Call): void {
  const isClient = among(CLIENTS, call.program)
  if (!isClient && !among(SWITCHERS, call.program)) return
  // What follows `--` is the command for a container.
  const own = { ...call, ...call.between(0, call.options.find(({ names }) => names[0] === '--')?.at) }
  const files = configFiles(scope, own)
  if (isClient) noteContext(scope, own, files)
  const context = isRemote(scope) ? undefined : switchedTo(own)
  if (context) noteSwitch(scope, files, context)
}
