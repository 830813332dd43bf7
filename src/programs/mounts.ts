// What a container is given of the machine that runs it: its folders and its settings.
import { fieldsIn, itemsIn, yamlFields } from '../base/data.ts'
import { isFields } from '../base/event.ts'
import { within } from '../base/limits.ts'
import { absolute } from '../base/paths.ts'
import { among } from '../base/table.ts'
import type { Arguments } from './arguments.ts'
import type { Container, Mount, Shell } from './spec.ts'
import { fromAll, known, textsOf, unknown, type Value } from './value.ts'

const COMPOSE_FILES = ['compose.yaml', 'compose.yml', 'docker-compose.yaml', 'docker-compose.yml']
/** Where images usually keep the code that they work on. */
const CODE_FOLDER = /^\/(app|src|code|work|workspace|project|usr\/src\/app|var\/www(\/html)?)$/

function mountOf(source: string, target: string, readOnly: boolean, folder: string, shell: Shell): Mount {
  const path = shell.withHome(known(source.replace(/^\$\{?PWD\b\}?/, '.'))).text
  within('pathLength', path.length)
  const isPath = /^([./\\]|[a-z]:)/i.test(path) && !path.includes('$')
  return {
    target: absolute(target, '/'),
    source: isPath ? absolute(path, folder) : undefined,
    isVolume: !isPath && source !== '',
    readOnly,
  }
}

/** `SOURCE:TARGET:ro`, or a target alone. */
function shortMount(text: string, folder: string, shell: Shell): Mount[] {
  const [, source = '', target, flags = ''] = /^(?:(.+?):)?(\/[^:]*)(?::([\w,]+))?$/.exec(text) ?? []
  return target ? [mountOf(source, target, flags.split(',').includes('ro'), folder, shell)] : []
}

/** `source=…,target=…,readonly`. */
function longMount(text: string, folder: string, shell: Shell): Mount[] {
  const field = (names: string) => new RegExp(`(?:^|,)(?:${names})=([^,]*)`).exec(text)?.[1]
  const target = field('target|destination|dst')
  const readOnly = /(^|,)(read_?only|ro)(=true|=1)?(,|$)/.test(text)
  return target ? [mountOf(field('source|src') ?? '', target, readOnly, folder, shell)] : []
}

function composeFiles(own: Arguments, shell: Shell): { folder: string; texts: string[] } {
  const named = textsOf(own.values('-f')).map((name) => absolute(name, shell.cwd))
  const project = own.values('--project-directory')[0]?.text
  const folder = absolute(project ?? (named[0] ? `${named[0]}/..` : '.'), shell.cwd)
  const usual = COMPOSE_FILES.flatMap((name) => [name, name.replace('.', '.override.')])
  const paths = named.length > 0 ? named : usual.map((name) => `${folder}/${name}`)
  return { folder, texts: paths.flatMap((path) => shell.disk.readText(path) ?? []) }
}

/** `docker compose config` fills in variables, so it is taken to print every env file that they may come from. */
export function composeConfig(call: Arguments, shell: Shell): Value {
  if (call.has('-q --quiet --services --volumes --networks --profiles --images --hash')) return unknown()
  const { folder, texts } = composeFiles(call, shell)
  const variables = texts.join('\n').match(/(?<=\$\{?)[A-Za-z_]\w*/g) ?? []
  const named = texts.join('\n').match(/[\w./-]{0,200}\.env\b[\w.-]*/g) ?? []
  const names = [...named, ...textsOf(call.values('--env-file')), ...(variables.length > 0 ? ['.env'] : [])]
  const paths = new Set(names.map((name) => absolute(name, folder)).filter((path) => shell.disk.isFile(path)))
  const contents = [...paths].map((path) => shell.read(known(path)))
  const exported = variables.filter((name) => shell.environment[name]).map((name) => shell.variable(name))
  return {
    ...unknown(fromAll([...contents, ...exported])),
    excerpts: contents.flatMap(({ excerpts = [] }) => excerpts),
  }
}

/** What the compose files give a service. */
function composeService(own: Arguments, shell: Shell): { mounts: Mount[]; workdir?: string } {
  const { folder, texts } = composeFiles(own, shell)
  const name = own.operands.at(-1)?.text ?? ''
  const services = texts.map((text) => fieldsIn(fieldsIn(yamlFields(text).services)[name]))
  const mounts = services
    .flatMap(({ volumes }) => itemsIn(volumes))
    .flatMap((item) => {
      if (!isFields(item)) return shortMount(String(item), folder, shell)
      return mountOf(String(item.source ?? ''), String(item.target), item.read_only === true, folder, shell)
    })
  return { mounts, workdir: services.map((it) => it.working_dir).findLast((it) => typeof it === 'string') }
}

/** Whether the engine is this machine's own, rather than one that a flag, a variable or the settings name. */
function hasLocalEngine(own: Arguments, shell: Shell): boolean {
  const set = (name: string) => shell.assigned(name)?.text ?? shell.environment[name]
  const chosen = [
    ...textsOf(own.values('-H --context --url --connection')),
    ...['DOCKER_HOST', 'DOCKER_CONTEXT', 'CONTAINER_HOST'].flatMap((name) => set(name) || []),
  ]
  const settings = chosen.length > 0 ? '' : shell.disk.readText(`${shell.place.home}/.docker/config.json`)
  const engine = chosen[0] ?? /"currentContext":\s*"([^"]+)/.exec(settings ?? '')?.[1] ?? 'default'
  return /^(unix|npipe):|^(default|desktop-\w+|colima|orbstack|rancher-desktop|rootless)$/.test(engine)
}

/** Compose's spec leaves open whether `-v` takes the next word. */
const volumesIn = ({ options }: Arguments): string[] =>
  options.flatMap(({ names, value, next }) => (among('-v --volume', names[0] ?? '') ? (value ?? next ?? []) : []))

/** The container in which `run` or `exec`, with its `own` arguments, starts a command. */
export function containerOf(own: Arguments, shell: Shell, isCompose: boolean): Container {
  const service = isCompose ? composeService(own, shell) : undefined
  const mounts = [
    ...(service?.mounts ?? []),
    ...volumesIn(own).flatMap((text) => shortMount(text, shell.cwd, shell)),
    ...textsOf(own.values('--mount')).flatMap((text) => longMount(text, shell.cwd, shell)),
  ]
  // The image's own working folder is not known, but is likely to be where the code is mounted.
  const code = mounts.find(({ source, target }) => source && (source === shell.cwd || CODE_FOLDER.test(target)))
  const workdir = own.values('-w').at(-1)?.text ?? service?.workdir ?? code?.target
  return { mounts, workdir, isLocal: hasLocalEngine(own, shell) }
}
