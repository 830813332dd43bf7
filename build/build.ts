import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'

const MODES: Record<string, string[]> = { aot: ['--aot', '--trim'], bytecode: ['--bytecode'] }
const bun = (...args: string[]) => execFileSync(process.execPath, args, { stdio: 'inherit' })

if (existsSync('build/packs.ts')) bun('build/packs.ts')
bun(
  'build',
  'src/main.ts',
  '--compile',
  '--minify',
  '--format=esm',
  ...(MODES[process.argv[2] ?? 'aot'] ?? []),
  '--no-compile-autoload-dotenv',
  '--no-compile-autoload-bunfig',
  '--outfile=dist/xiangxin-hook',
)
