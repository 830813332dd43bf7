// npm run build [-- PART…]: writes the binary and the npm package into dist/, or only the parts named.
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { compile, MODES } from './compile.ts'
import { compileInOrder } from './order.ts'
import { buildPackage, PACKAGE_COMMAND } from './package.ts'
import { BINARY, bun, PORTABLE_BINARY, ROOT, stop } from './tools.ts'

const PARTS: Record<string, { title: string; output: string; build(): void }> = {
  binary: { title: 'the binary', output: BINARY, build: () => compileInOrder('src/main.ts', BINARY) },
  package: { title: 'the npm package', output: PACKAGE_COMMAND, build: buildPackage },
  portable: {
    title: 'the portable binary',
    output: PORTABLE_BINARY,
    build: () => compile('src/main.ts', PORTABLE_BINARY, MODES.portable),
  },
}

const changedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0

/** When a source last changed. Folders count too, because removing a file changes only their time. */
function lastEdit(): number {
  const within = (folder: string) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name))
  const folders = ['src', 'build', 'integrations']
  const sources = ['package.json', 'tsconfig.json', ...folders, ...folders.flatMap(within)]
  return Math.max(...sources.filter((path) => !path.includes('compiled')).map((path) => changedAt(join(ROOT, path))))
}

const names = process.argv.length > 2 ? process.argv.slice(2) : ['binary', 'package']
const parts = names.map((name) => PARTS[name] ?? stop(`No part "${name}". Parts: ${Object.keys(PARTS).join(', ')}`))
const outdated = parts.filter(({ output }) => changedAt(output) <= lastEdit())

if (outdated.length > 0) bun('build/packs.ts')
for (const { title, build } of outdated) {
  const started = Date.now()
  process.stderr.write(`Building ${title}… `)
  build()
  console.error(`done in ${Math.ceil((Date.now() - started) / 1000)} s`)
}
