// Which Kubernetes context a command uses, and whether that is a throw-away cluster on this machine.

import { fieldsIn, itemsIn, yamlFields } from '../../base/data.ts'
import { absolute, hasDrive } from '../../base/paths.ts'
import { among } from '../../base/table.ts'
import type { Command } from '../../match/command.ts'
import type { Call, Shell } from '../spec.ts'
import { known, unknown, type Value, withText } from '../value.ts'
import { hasHiddenSettings, resolved, settingOf } from './settings.ts'

const SWITCHERS = 'kubectl oc k kubecolor kubectx kubie kind k3d minikube aws eksctl gcloud az doctl tsh kops'
const THROW_AWAY = /^((kind|k3d)-.+|minikube|docker-(for-)?desktop|orbstack|colima|rancher-desktop)$/
/** A local cluster listens on loopback, or in a private network of its virtual machine. */
const LOCAL_SERVER =
  /\/\/((localhost|0\.0\.0\.0|\[::1\]|\w+\.docker\.internal|[\w.]+\.orb\.local)(:|$)|(127|10|172\.(1[6-9]|2\d|3[01])|192\.168)\.\d)/
const CHANGES_CONTEXT =
  /^kubectx | ((\w+-)?kubeconfig|get-credentials|kubecfg|login|ctx|start|create clusters?|clusters? create|config (use|set-cluster|unset|rename|set-context.*--cluster))\b/

/** The kubeconfig files in force, in order. */
function configFiles(shell: Shell, call: Call): Value[] {
  const { home, root } = shell.place
  const list = call.values('--kubeconfig').at(-1) ?? settingOf(shell, call.command, 'KUBECONFIG')
  if (!list) return [known(`${home}/.kube/config`)]
  const names = list.text.split(hasDrive(root) ? ';' : ':').filter(Boolean)
  return names.map((name) => withText(list, absolute(name, shell.cwd)))
}

function storedContext({ disk }: Shell, files: Value[]): Value {
  for (const file of files) {
    const name = /(?:^|[{,])\s*"?current-context"?:[ \t]*["']?([^\s"',#]+)/m.exec(disk.readText(file.text) ?? '')?.[1]
    if (name) return withText(file, name)
    if (file.unknown) break
  }
  return unknown()
}

/** The context that a command makes the current one, if it does. It is empty where that cannot be told. */
function switchedTo({ program, args }: Command): string | undefined {
  if (!among(SWITCHERS, program)) return undefined
  const line = [program, ...args].join(' ')
  const named = /^(?:kubectx|\S+ ctx|.* config (?:use|use-context|set current-context)) (\w\S*)/.exec(line)?.[1]
  return named ?? (CHANGES_CONTEXT.test(line) ? '' : undefined)
}

function currentContext(shell: Shell, files: Value[]): Value {
  if (shell.via.includes('minikube')) return known('minikube')
  const isOthers = shell.machine.isRemote || shell.via.includes('sudo')
  if (isOthers || files.some(({ text }) => shell.locate(text).isWritten)) return unknown()
  // A switch earlier in the call may fail or be skipped, so its context is likely but never sure.
  const switched = shell.commands.slice(0, -1).flatMap((command) => switchedTo(command) ?? [])
  if (switched.length > 0) return unknown(0, switched.at(-1))
  const context = storedContext(shell, files)
  return hasHiddenSettings(shell) ? { ...context, unknown: true } : context
}

/** Whether the files give the context's cluster an address that is not local. */
function hasRemoteServer({ disk }: Shell, files: Value[], context: string): boolean {
  const configs = files.map(({ text }) => yamlFields(disk.readText(text)))
  const entry = (kind: string, name: unknown) => {
    const entries = configs.flatMap((config) => itemsIn(config[`${kind}s`]).map(fieldsIn))
    return fieldsIn(entries.find((each) => each.name === name)?.[kind])
  }
  const { server } = entry('cluster', entry('context', context).cluster ?? context)
  return server !== undefined && !LOCAL_SERVER.test(String(server))
}

/** The `target` of a Kubernetes client. */
export function clusterTarget(whole: Call, shell: Shell): void {
  // What follows `--` is the command for a container.
  const call = { ...whole, ...whole.between(0, whole.options.find(({ names }) => names[0] === '--')?.at) }
  const files = configFiles(shell, call)
  const { command, program } = call
  const fromEnvironment = (name: string) => (program === 'helm' ? settingOf(shell, command, name) : undefined)
  const named = call.values('--context --kube-context').at(-1) ?? fromEnvironment('HELM_KUBECONTEXT')
  const context = named?.text ? resolved(shell, named) : currentContext(shell, files)
  if (context.text) command.kubeContext = context.text
  // `config` works on the kubeconfig, which holds other clusters too.
  const isRedirected =
    call.operands[0]?.text === 'config' ||
    call.has('--server --cluster --kube-apiserver') ||
    fromEnvironment('HELM_KUBEAPISERVER')
  // An unknown word may be a flag that names another.
  const isSure = !context.unknown && !call.args.some((arg) => /^\$\{?[@*]|^\$\{?\w*(ARGS|FLAGS|OPTS)/.test(arg.text))
  if (isSure && !isRedirected && !shell.machine.isRemote && THROW_AWAY.test(context.text))
    command.scratch = !hasRemoteServer(shell, files, context.text)
}
