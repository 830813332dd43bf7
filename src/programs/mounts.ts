// What a container is given of the machine that runs it.
import { readIfPresent } from '../base/files.ts'
import { within } from '../base/limits.ts'
import { absolute } from '../base/paths.ts'
import { among } from '../base/table.ts'
import type { Arguments } from './arguments.ts'
import type { Container, Mount, Shell } from './spec.ts'
import { known, textsOf } from './value.ts'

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

/** The lines beneath a key that stands at the outermost level of some block-style YAML. */
function linesUnder(lines: string[], key: string): string[] {
  const indent = lines[0]?.search(/\S/) ?? 0
  const start = lines.findIndex((line) => line.search(/\S/) === indent && line.trim().split(' ')[0] === `${key}:`)
  const rest = start < 0 ? [] : lines.slice(start + 1)
  const end = rest.findIndex((line) => line.search(/[^\s-]/) <= indent)
  return end < 0 ? rest : rest.slice(0, end)
}

export function composeFiles(own: Arguments, cwd: string): { folder: string; texts: string[] } {
  const named = textsOf(own.values('-f')).map((name) => absolute(name, cwd))
  const project = own.values('--project-directory')[0]?.text
  const folder = project ? absolute(project, cwd) : absolute(named[0] ? `${named[0]}/..` : '.', cwd)
  const usual = COMPOSE_FILES.flatMap((name) => [name, name.replace('.', '.override.')])
  const paths = named.length > 0 ? named : usual.map((name) => `${folder}/${name}`)
  return { folder, texts: paths.flatMap((path) => readIfPresent(path) ?? []) }
}

/** What the compose files give a service, as far as they spell it out in block style. */
function composeService(own: Arguments, shell: Shell): { mounts: Mount[]; workdir?: string } {
  const { folder, texts } = composeFiles(own, shell.cwd)
  const blocks = texts.map((text) => {
    const lines = text.replace(/(^|[ \t])#.*|["'\r]/gm, '').split('\n')
    const filled = lines.filter((line) => /[^\s-]/.test(line))
    return linesUnder(linesUnder(filled, 'services'), own.operands.at(-1)?.text ?? '')
  })
  const items = blocks.flatMap((block) => linesUnder(block, 'volumes').join('\n').split(/^ *- /m))
  const mounts = items.flatMap((item) =>
    item.includes(': ')
      ? longMount(
          item
            .trim()
            .replaceAll(': ', '=')
            .replace(/\s*\n\s*/g, ','),
          folder,
          shell,
        )
      : shortMount(item.trim(), folder, shell),
  )
  return { mounts, workdir: /^ *working_dir: *(\/\S*)/m.exec(blocks.flat().join('\n'))?.[1] }
}

/** Whether the engine is this machine's own, rather than one that a flag, a variable or the settings name. */
function hasLocalEngine(own: Arguments, shell: Shell): boolean {
  const set = (name: string) => shell.assigned(name)?.text ?? shell.environment[name]
  const chosen = [
    ...textsOf(own.values('-H --context --url --connection')),
    ...['DOCKER_HOST', 'DOCKER_CONTEXT', 'CONTAINER_HOST'].flatMap((name) => set(name) || []),
  ]
  const settings = chosen.length > 0 ? '' : readIfPresent(`${shell.place.home}/.docker/config.json`)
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
