import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { bundledLicences, LICENCES } from './licences.ts'
import { bun, DIST, run, scratch } from './tools.ts'

export const PACKAGE_COMMAND = join(DIST, 'cli.js')
const ENTRIES = ['src/index.ts', 'src/main.ts', 'src/dsh/plugin.ts']
const LAUNCHER = "#!/usr/bin/env node\nimport './lib/main.js'\n"

/** What npm ships, for Node 20: the library with its types, the dsh plugin and the command. Dependencies are bundled. */
export function buildPackage(): void {
  for (const folder of ['lib', 'types']) rmSync(join(DIST, folder), { recursive: true, force: true })
  const report = join(scratch(), 'bundle.json')
  bun('build', ...ENTRIES, '--target=node', '--splitting', '--root=src', '--outdir=dist/lib', `--metafile=${report}`)
  writeFileSync(join(DIST, LICENCES), bundledLicences(Object.keys(JSON.parse(readFileSync(report, 'utf8')).inputs)))
  run('node', ['node_modules/typescript/bin/tsc', '--project', 'build/tsconfig.types.json'])
  // Last, since its time tells that the package is whole and up to date.
  writeFileSync(PACKAGE_COMMAND, LAUNCHER)
  chmodSync(PACKAGE_COMMAND, 0o755)
}
