// What is made again at will: build output, dependencies, caches, lock files and temporary folders.
import { dirname } from 'node:path'
import { exists } from '../base/disk.ts'
import { baseName, isInside } from '../base/paths.ts'
import { among } from '../base/table.ts'
import type { Place } from '../base/world.ts'
import { checkoutAround } from '../git/checkout.ts'
import { isIgnored } from './ignore.ts'
import { holdsTracked } from './tracked.ts'

const FOLDERS = `node_modules bower_components .pnpm-store __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox
  .nox .eggs .venv site-packages .ipynb_checkpoints .gradle .next .nuxt .output .svelte-kit .astro .angular .docusaurus
  .turbo .vite .parcel-cache .sass-cache .cache .nyc_output .terraform .terragrunt-cache .dart_tool .build .stack-work
  .zig-cache zig-out dist-newstyle DerivedData Pods CMakeFiles Caches _cacache _npx __MACOSX htmlcov test-results
  playwright-report storybook-static zig-cache elm-stuff cdk.out .aws-sam .serverless .expo .nx .swc .cxx`
/** Names that sources also have. These count at the top of a package, or where git ignores them. */
const LIKELY_FOLDERS = 'dist target coverage _build _site tmp temp .tmp'
/** These count only where git ignores them. */
const POSSIBLE_FOLDERS = 'build out bin obj lib vendor deps generated gen cache logs log venv Debug Release'
/** A folder that holds one of these says itself that it is a cache or an environment. */
const MARKERS = ['CACHEDIR.TAG', 'pyvenv.cfg']
const MANIFESTS = '.git package.json Cargo.toml pyproject.toml setup.py pom.xml build.gradle build.gradle.kts go.mod'

const FILES = `package-lock.json npm-shrinkwrap.json pnpm-lock.yaml packages.lock.json go.sum go.work.sum Package.resolved
  .terraform.lock.hcl .DS_Store .metadata_never_index Thumbs.db desktop.ini .coverage coverage.out coverage.xml lcov.info
  .eslintcache nohup.out next-env.d.ts CMakeCache.txt`
const EXTENSIONS = 'lock lockb lockfile pyc pyo o so class tsbuildinfo gcda gcno log pid tmp swp orig rej'
const DATA_WORDS = 'data pgdata db sqlite sqlite3 duckdb csv parquet dump env uploads storage backups'

/** A place, with its temporary folders. */
export interface Site extends Place {
  isTemporary(path: string): boolean
}

export function isDisposableFile(name: string): boolean {
  const dot = name.lastIndexOf('.')
  return among(FILES, name) || (dot >= 0 && among(EXTENSIONS, name.slice(dot + 1)))
}

const isPackageTop = (folder: string, { root }: Place): boolean =>
  folder === root || MANIFESTS.split(' ').some((name) => exists(`${folder}/${name}`))

/** The caches of the system, and those that programs keep in their folders in the home. */
function isProgramCache(path: string, { home }: Place): boolean {
  if (path === '/var/cache' || path === '/var/lib/apt/lists' || path === `${home}/.m2/repository`) return true
  return among('cache caches', baseName(path)) && dirname(dirname(path)) === home && path.startsWith(`${home}/.`)
}

/** Whether a folder is disposable by its own name, whatever lies above it. */
export function isDisposableFolder(path: string, place: Place): boolean {
  const name = baseName(path)
  if (among(FOLDERS, name) || name.endsWith('.egg-info') || name.startsWith('cmake-build-')) return true
  const parent = dirname(path)
  // Our own folder holds keys, and the copies themselves.
  if (isProgramCache(path, place) || path === `${place.home}/.xiangxin`) return true
  const isLikely = among(LIKELY_FOLDERS, name) || (name === 'build' && !checkoutAround(parent))
  if (!isLikely && !among(POSSIBLE_FOLDERS, name) && !/^(build|dist|bazel)[-_]/.test(name)) return false
  // Some projects commit their `dist`. Any other name that git tracks is taken for sources.
  if (name !== 'dist' && holdsTracked(path)) return false
  return (isLikely && isPackageTop(parent, place)) || isIgnored(path, true)
}

/** Whether a file that a project's own script removes is likely what another of its scripts makes. */
export function isScriptOutput(path: string, { root }: Place): boolean {
  const names = path.slice(isInside(path, root) ? root.length : 0).split('/')
  const isData = names.some((name) => name.split('.').some((word) => among(DATA_WORDS, word.toLowerCase())))
  return !isData && isIgnored(path, false)
}

export const isMarkedDisposable = (folder: string): boolean => MARKERS.some((name) => exists(`${folder}/${name}`))

/** Whether a path is disposable, or lies in a folder that is. The way to the project and to home does not count. */
export function isDisposable(path: string, isFolder: boolean, site: Site): boolean {
  if (site.isTemporary(path) || (!isFolder && isDisposableFile(baseName(path)))) return true
  const leadsToOwn = (folder: string) => isInside(`${site.root}/.`, folder) || isInside(`${site.home}/.`, folder)
  for (let folder = isFolder ? path : dirname(path); !leadsToOwn(folder); folder = dirname(folder)) {
    if (isDisposableFolder(folder, site)) return true
    if (folder === dirname(folder)) break
  }
  return false
}
