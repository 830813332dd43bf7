import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { bundledLicences, LICENCES } from './licences.ts'
import { bun, DIST, run, scratch } from './tools.ts'

const ENTRIES = ['src/index.ts', 'src/main.ts', 'src/dsh/plugin.ts']
const LAUNCHER = "#!/usr/bin/env node\nimport './lib/main.js'\n"

/** What npm ships, for Node 20: the library with its types, the dsh plugin and the command. Dependencies are bundled. */
export function buildPackage(): void {
  for (const folder of ['lib', 'types']) rmSync(join(DIST, folder), { recursive: true, force: true })
  const report = join(scratch(), 'bundle.json')
  bun('build', ...ENTRIES, '--target=node', '--splitting', '--root=src', '--outdir=dist/lib', `--metafile=${report}`)
  writeFileSync(join(DIST, LICENCES), bundledLicences(Object.keys(JSON.parse(readFileSync(report, 'utf8')).inputs)))
  writeFileSync(join(DIST, 'cli.js'), LAUNCHER)
  chmodSync(join(DIST, 'cli.js'), 0o755)
  run('node', ['node_modules/typescript/bin/tsc', '--project', 'build/tsconfig.types.json'])
}
