// What is made again at will: build output, dependencies and caches. A file that git tracks never is.
import { dirname } from 'node:path'
import { exists } from '../base/disk.ts'
import { baseName } from '../base/paths.ts'
import { among } from '../base/table.ts'

const TOOL_FOLDERS = `node_modules bower_components .pnpm-store __pycache__ .pytest_cache .mypy_cache .ruff_cache
  .hypothesis .tox .nox .eggs .venv site-packages .ipynb_checkpoints .gradle .next .nuxt .output .svelte-kit .astro
  .angular .docusaurus .turbo .vite .parcel-cache .sass-cache .cache .nyc_output .terraform .terragrunt-cache .dart_tool
  .stack-work .zig-cache zig-cache zig-out dist-newstyle DerivedData CMakeFiles _cacache _npx __MACOSX htmlcov
  test-results playwright-report storybook-static elm-stuff cdk.out .aws-sam .serverless .expo .nx .swc .cxx`
/** Sources have these names too, so they count only where git ignores them. */
const IGNORED_FOLDERS = `dist coverage _build _site target .build Pods Caches tmp temp .tmp build out bin obj lib vendor
  deps generated gen cache logs log venv Debug Release`
/** Some of those also count beside the file from which a tool makes them. */
const MADE_FROM: Record<string, string> = {
  'dist coverage _build _site': '.git package.json pyproject.toml setup.py go.mod mix.exs conf.py _config.yml',
  target: 'Cargo.toml pom.xml build.sbt',
  build: 'build.gradle build.gradle.kts setup.py pyproject.toml package.json CMakeLists.txt meson.build',
  '.build': 'Package.swift',
  Pods: 'Podfile',
  // A virtual environment may have been made in a folder of sources, so only its own parts count.
  'bin lib lib64 include share etc man Scripts Lib Include pyvenv.cfg .gitignore': 'pyvenv.cfg',
}

const TOOL_FILES = `.DS_Store .metadata_never_index Thumbs.db desktop.ini .coverage coverage.out coverage.xml lcov.info
  .eslintcache next-env.d.ts CMakeCache.txt`
const TOOL_EXTENSIONS = 'pyc pyo o so class tsbuildinfo gcda gcno pid'
const LOCK_FILES = `package-lock.json npm-shrinkwrap.json pnpm-lock.yaml packages.lock.json go.sum go.work.sum
  Package.resolved .terraform.lock.hcl`
const LOCK_EXTENSIONS = 'lock lockb lockfile'
const LEFTOVER_EXTENSIONS = 'log tmp swp orig rej'

const extensionOf = (name: string): string => (name.includes('.') ? name.slice(name.lastIndexOf('.') + 1) : '')

/** Whether only tools make a folder of this name. */
export const isToolFolder = (name: string): boolean =>
  among(TOOL_FOLDERS, name) || name.endsWith('.egg-info') || name.startsWith('cmake-build-')

/** Whether a folder of this name often holds build output or temporary files. */
export const mayBeBuildFolder = (name: string): boolean =>
  isToolFolder(name) || among(IGNORED_FOLDERS, name) || /^(build|dist|bazel)[-_]/.test(name)

export const isLockFile = (name: string): boolean =>
  among(LOCK_FILES, name) || among(LOCK_EXTENSIONS, extensionOf(name))

/** Whether a file is named like a log, a lock file or an editor's leftover. Now and then such a file is somebody's work. */
export const isLeftover = (name: string): boolean =>
  isLockFile(name) || name === 'nohup.out' || among(LEFTOVER_EXTENSIONS, extensionOf(name))

function isBesideItsSource(path: string): boolean {
  const sources = Object.entries(MADE_FROM).find(([names]) => among(names, baseName(path)))?.[1]
  return sources?.split(' ').some((name) => exists(`${dirname(path)}/${name}`)) ?? false
}

/** Whether an untracked file or folder is made again at will, by its own name and whatever lies above it. */
export function isBuildOutput(path: string, isFolder: boolean, isIgnored: boolean): boolean {
  const name = baseName(path)
  if (!isFolder && (among(TOOL_FILES, name) || among(TOOL_EXTENSIONS, extensionOf(name)))) return true
  if (!isFolder)
    return isIgnored && isLeftover(name) ? true : among('pyvenv.cfg .gitignore', name) && isBesideItsSource(path)
  if (isToolFolder(name) || (isIgnored && mayBeBuildFolder(name))) return true
  return isBesideItsSource(path) || exists(`${path}/CACHEDIR.TAG`)
}
