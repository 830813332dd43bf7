// Containers and the clusters that run them.

import { absolute } from '../base/paths.ts'
import { among } from '../base/table.ts'
import { operandsIn, valuesIn } from '../match/command-line.ts'
import type { Arguments } from './arguments.ts'
import { registriesIn } from './installers.ts'
import { composeConfig, containerOf } from './mounts.ts'
import type { Call, Container, Handler, Shell, Spec, Wrapper } from './spec.ts'
import { clusterTarget } from './targets/clusters.ts'
import { known, setting } from './value.ts'
import { unwrap } from './wrap.ts'

/** A container's command starts right after its image, even if it looks like an option. */
const containerCommand: Wrapper['command'] = (own, call) => {
  const image = operandsIn(own).at(-1)?.at ?? call.args.length
  const entrypoint = own.values('--entrypoint').filter(({ text }) => text)
  const rest = call.args.slice(image + 1)
  return entrypoint.length > 0 ? [...entrypoint, ...rest] : rest.slice(Math.max(0, rest.findIndex(isWord)))
}

const isWord = ({ text }: { text: string }): boolean => text[0] !== '-'

/** Follows `cp`, which can take a secret out of a container, or else what it runs inside one. */
const inContainer =
  (wrapper: Wrapper, describe: (own: Arguments, call: Call, shell: Shell) => Container): Handler =>
  (call, shell) => {
    const [verb, source] = call.operands
    const composeVerb = call.program.endsWith('-compose') ? verb : verb?.text === 'compose' && source
    if (composeVerb && composeVerb.text === 'config') return composeConfig(call, shell)
    const enter: Wrapper['enter'] = (own, inner) => {
      const env = own.values('-e').map(setting)
      return inner.inner({ container: describe(own, call, shell), env: env.filter((pair) => pair !== undefined) })
    }
    if (verb?.text !== 'cp') return unwrap(call, shell, { ...wrapper, skip: 1, kind: 'indirect', enter })
    return shell.readSecrets([known(absolute(source?.text.replace(/^[^/]*:/, '') ?? '', shell.cwd))])[0]
  }

const ofEngine = (own: Arguments, { program }: Call, shell: Shell): Container =>
  containerOf(own, shell, program.endsWith('-compose') || own.operands[0]?.text === 'compose')

const ofPod = (_: Arguments, { command }: Call): Container => ({ mounts: [], isLocal: command.scratch === true })

const RUN = `-e/--env= --env-file= -u/--user= -w/--workdir= -v/--volume= --mount= -p/--publish= --network/--net= --entrypoint=
  --platform= -l/--label= -h/--hostname= -m/--memory= --cpus= --add-host= --cap-add= --cap-drop= --device= --gpus=
  --restart= --pull= --security-opt= --tmpfs= --index= -i/--interactive -t/--tty -T -d/--detach --rm --init --privileged`
/** `-v` is left unknown here: it is a switch of `down`, and takes a value in `run`. */
const COMPOSE = `-f/--file= -p/--project-name= --profile= --env-file= --project-directory= -e/--env= -u/--user= -w/--workdir=
  --entrypoint= --index= -i -t -T -d --rm --no-deps`

/** An output format that names only such fields of a secret as hold none of its data, which annotations may. */
const ONLY_METADATA = String.raw`^(-o=?|--output=)?(jsonpath|custom-columns)=((\.items\[[*\d]\])?\.(metadata\.(namespace|name|uid|creationTimestamp|labels)|type)|\{range\s\.items\[\*\]\}|\{end\}|\{"[^"]*"\}|[A-Z]|[{},:\s])+$`

const DOCKER_LISTING = `-a -f -n -q -s -t -v --all --quiet --size --format --filter --no-trunc --no-stream --tail --follow --since
  --until --timestamps --no-color --no-log-prefix --services --status --project-name --profile`

/** The kinds whose description holds no environment, command line or data. */
const PLAIN_KINDS = 'node|nodes|no|namespace|namespaces|ns|service|services|svc|endpoints|ingress|ing|pv|pvc|hpa'

export const containers = (): Record<string, Spec> => ({
  'docker podman': {
    aliases: 'nerdctl finch',
    options: '-H/--host= -c/--context= --config= --log-level= --format= --filter= --name=',
    subcommands: { 'run create exec': RUN, compose: COMPOSE, rm: '-f/--force' },
    readonly: [
      'ps|images|logs|version|info|stats|port|diff|events',
      'system df|info',
      'compose ps|ls|logs|images|version',
      'container|image|volume|network|context|node|service|stack|plugin|buildx ls|list|ps|logs',
    ],
    readonlyOptions: DOCKER_LISTING,
    printsSecret: [String.raw`inspect text:/\.Config\.Env\b/`],
    runsOn: 'another machine',
    harmsOnlyNamed: (args) => args.some((arg) => among('rm rmi', arg)),
    follow: inContainer(
      { verbs: 'exec run container+exec container+run compose+exec compose+run', command: containerCommand },
      ofEngine,
    ),
  },
  'docker-compose': {
    aliases: 'podman-compose',
    options: COMPOSE,
    readonly: ['ps|ls|logs|images|version'],
    readonlyOptions: DOCKER_LISTING,
    runsOn: 'another machine',
    follow: inContainer({ verbs: 'exec run', command: containerCommand }, ofEngine),
  },
  'kubectl oc': {
    aliases: 'k kubecolor',
    options: `-n/--namespace= --context= --cluster= --kubeconfig= --user= -s/--server= --token= --as= --request-timeout=
      -o/--output= -l/--selector= --field-selector= -c/--container= -A/--all-namespaces --image= -i/--stdin -t/--tty`,
    subcommands: { delete: '-f/--filename= -k/--kustomize=' },
    readonly: [
      'get !-f',
      `describe ${PLAIN_KINDS} !-f !*/*`,
      'logs|top|explain|events|version|api-resources|api-versions',
      'cluster-info $',
      'auth can-i|whoami',
      'rollout status|history',
      'config current-context|get-contexts|get-clusters',
    ],
    readonlyOptions: `-n -o -l -c -A -f -p -w --context --field-selector --request-timeout --show-labels --no-headers --sort-by
      --watch --follow --previous --tail --since --timestamps --all-containers --prefix --client --timeout --list`,
    readonlyOnly: '!text:/secret/i',
    // Any other format shows whole objects, with the values of their variables.
    readonlyIf: (line) => valuesIn(line, '-o').every((format) => among('wide name', format)),
    printsSecret: [
      `get text:/(^|,)secrets?($|[,.\\/])/i -o|--template !-o=name|wide !text:/${ONLY_METADATA}/`,
      'config view --raw',
      '^create ^token',
      '^view-secret',
      '^whoami -t|--show-token',
    ],
    runsOn: 'another machine',
    target: clusterTarget,
    follow: inContainer({ verbs: 'exec run debug rsh' }, ofPod),
  },
  'kind k3d minikube': {
    options: '-n/--name= --config= --image= --kubeconfig= --wait= -p/--profile=',
    mayWrap: ['kubectl|ssh'],
  },
  helm: {
    options: '-n/--namespace= --kube-context= --kubeconfig= -o/--output=',
    readonly: ['list|ls|history|version|search', 'repo|plugin|dependency list'],
    readonlyOptions: '-n -o -a -A -q --all --all-namespaces --short --versions --max --kube-context',
    addresses: registriesIn,
    target: clusterTarget,
    consequential: true,
  },
})
