// npm run build [-- PART…]: writes the binary and the npm package into dist/, or only the parts named.
import { compile, MODES } from './compile.ts'
import { compileInOrder } from './order.ts'
import { buildPackage } from './package.ts'
import { BINARY, bun, PORTABLE_BINARY, stop } from './tools.ts'

const PARTS: Record<string, () => void> = {
  binary: () => compileInOrder('src/main.ts', BINARY),
  package: buildPackage,
  portable: () => compile('src/main.ts', PORTABLE_BINARY, MODES.portable),
}

const names = process.argv.length > 2 ? process.argv.slice(2) : ['binary', 'package']
const steps = names.map((name) => PARTS[name] ?? stop(`No part "${name}". Parts: ${Object.keys(PARTS).join(', ')}`))

bun('build/packs.ts')
for (const step of steps) step()
