import { chmodSync, existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { bun, ROOT, run } from './tools.ts'

const ENTRIES = ['src/index.ts', 'src/main.ts', 'src/hosts/dsh/plugin.ts'].filter((entry) =>
  existsSync(join(ROOT, entry)),
)
const LAUNCHER = "#!/usr/bin/env node\nimport './lib/main.js'\n"

/** What npm ships, for Node 20: the library with its types, the dsh plugin and the command. Dependencies are bundled. */
export function buildPackage(): void {
  for (const folder of ['lib', 'types']) rmSync(join(ROOT, 'dist', folder), { recursive: true, force: true })
  bun('build', ...ENTRIES, '--target=node', '--splitting', '--root=src', '--outdir=dist/lib')
  writeFileSync(join(ROOT, 'dist/cli.js'), LAUNCHER)
  chmodSync(join(ROOT, 'dist/cli.js'), 0o755)
  if (ENTRIES.includes('src/index.ts')) run('node', ['node_modules/typescript/bin/tsc', '--project', 'build/tsconfig.types.json'])
}
