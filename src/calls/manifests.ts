// The packages that a manifest depends on. A text may be only some lines of one.
import { isFields } from '../base/event.ts'
import { attempt } from '../base/files.ts'
import { baseName } from '../base/paths.ts'
import { table } from '../base/table.ts'

type Reader = (text: string) => string[]

/** The names that a regex captures, with `:` between the parts of one. */
const captured =
  (pattern: RegExp): Reader =>
  (text) =>
    Array.from(text.matchAll(pattern), (found) => found.slice(1).join(':'))

/** A package of the same repository is nothing new. */
const isLocal = (spec: unknown): boolean => /^(?:workspace|file|link|portal):/.test(String(spec))

function inJson(text: string): string[] {
  const manifest: unknown = attempt(() => JSON.parse(text))
  if (!isFields(manifest))
    return captured(/"(?!(?:version|node|npm|pnpm|yarn|php)")([^"\s]+)"\s*:\s*"(?:[~^>=]*\d+[."]|\*"|latest")/g)(text)
  return Object.entries(manifest)
    .flatMap(([key, list]) => (/ependencies$|^require/.test(key) && isFields(list) ? Object.entries(list) : []))
    .flatMap(([name, spec]) => (isLocal(spec) ? [] : name))
}

const requirementsIn = captured(
  /(?:^|[[,])\s*["']([A-Za-z][\w.-]*)(?:[\s[<>=~!;@][^"]{0,300}?)?["'](?=\s*(?:[,\]#]|$))/g,
)

/** Cargo's, Poetry's and Pipenv's tables of names, and Python's lists of requirements. */
function inToml(text: string): string[] {
  let section = ''
  let key = ''
  return text.split('\n').flatMap((written) => {
    const line = written.trim()
    const header = /^\[\[?([^"\]][^\]]*)\]+\s*(?:#|$)/.exec(line)?.[1]
    if (header) {
      section = header
      key = ''
      return /^(?:(?:dev-|build-|workspace\.)?dependencies)\.([\w-]+)$/.exec(header)?.[1] ?? []
    }
    const name = /^([\w-]+)(?:\.\w+)?\s*=/.exec(line)?.[1]
    key = name ?? key
    const holdsLists = /^(?:project\.optional-dependencies|dependency-groups)$/.test(section)
    if (holdsLists || /^(?:(?:dev-)?dependencies|requires)$/.test(key)) return requirementsIn(line)
    const isEntry = name && name !== 'python' && !/\b(?:path|workspace)\s*=/.test(line)
    return isEntry && /(?:dependencies|^(?:dev-)?packages)$/.test(section) ? name : []
  })
}

const readers = table<Reader>(() => ({
  'package.json composer.json': inJson,
  'pyproject.toml Cargo.toml Pipfile pixi.toml': inToml,
  'requirements.txt': captured(/^[ \t]*(?:-e +)?((?:git\+|https?:)\S+|[A-Za-z][\w.-]*)/gm),
  'go.mod': captured(/^[ \t]*(?:require +)?([\w-]+\.[\w./~-]+) +v\d\S*(?!.*indirect)/gm),
  Gemfile: captured(/^[ \t]*gem[ (]+["']([^"']+)/gm),
  'pom.xml': captured(/<dependency>\s*<groupId>([^<]+)<\/groupId>\s*<artifactId>([^<]+)/g),
  'build.gradle build.gradle.kts': captured(/(?:mplementation|[aA]pi|Only|kapt|ksp)[ (]+["']([\w.-]+):([\w.-]+)/g),
  '.csproj': captured(/<PackageReference\s+Include="([^"]+)"/g),
  'Package.swift': captured(/\.package\([^)]{0,200}?url: *"([^"]+)"/g),
  'mix.exs': captured(/\{:(\w+), *"[~>=\d]/g),
}))

function kindOf(path: string): string {
  if (/(?:^|\/)(?:[\w-]*requirements[\w.-]*|requirements\/[\w.-]+)\.(?:txt|in)$/.test(path)) return 'requirements.txt'
  return /\.[cf]sproj$/.test(path) ? '.csproj' : baseName(path)
}

/** Registries take these spellings for one name. */
export const packageName = (name: string): string => name.toLowerCase().replaceAll('_', '-')

/** Nothing, for a file that is no manifest. */
export const dependenciesIn = (path: string, text: string): string[] =>
  (readers(kindOf(path))?.(text) ?? []).map(packageName)

export const isManifest = (path: string): boolean =>
  readers(kindOf(path)) !== undefined && !/\/(?:node_modules|vendor)\//.test(path)
