// Runs a TypeScript script with the pinned Bun, installing the dependencies first if they are missing or stale.
// Plain JavaScript with no imports from npm, because in a fresh clone Node is all there is.
import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const root = dirname(dirname(fileURLToPath(import.meta.url)))
const modules = join(root, 'node_modules')
const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))

const isInstalled = ([name, version]) =>
  existsSync(join(modules, name, 'package.json')) && manifestIn(join(modules, name)).version === version

function install() {
  // The flags undo what an outer `npm install --global` or `npm pack --dry-run` passes down in the environment.
  const command =
    'npm install --no-save --include=dev --include=optional --ignore-scripts --global=false --dry-run=false'
  const { status } = spawnSync(`${command} --prefix=.`, { cwd: root, shell: true, stdio: ['ignore', 2, 2] })
  if (status !== 0) process.exit(1)
}

/** Bun's install script moves the compiler out of its platform package. With scripts off, it is still in there. */
function findBun() {
  const platforms = existsSync(join(modules, '@oven')) ? readdirSync(join(modules, '@oven')) : []
  const name = process.platform === 'win32' ? 'bun.exe' : 'bun'
  return [join(modules, 'bun/bin/bun.exe'), ...platforms.map((each) => join(modules, '@oven', each, 'bin', name))].find(
    (path) => spawnSync(path, ['--version']).status === 0,
  )
}

const { dependencies, devDependencies } = manifestIn(root)
if (!Object.entries({ ...dependencies, ...devDependencies }).every(isInstalled)) install()

const bun = findBun()
if (!bun) console.error(`npm installed no Bun that runs on ${process.platform}-${process.arch}.`)
process.exit(bun ? (spawnSync(bun, process.argv.slice(2), { cwd: root, stdio: 'inherit' }).status ?? 1) : 1)
