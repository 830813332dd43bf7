// usage: npm run test:models [-- --short] [-- VITEST ARGUMENTS]   --short leaves out the long inputs
//        npm run test:models -- measure DIR [OPTIONS]             see measure/main.ts
import { spawnSync } from 'node:child_process'
import { startBaseline } from './baseline.ts'
import { measure } from './measure/main.ts'

async function test(args: string[]): Promise<number> {
  const server = await startBaseline()
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/models/vitest.config.ts']
  const chosen = args.flatMap((arg) => (arg === '--short' ? ['--exclude', '**/long-input.test.ts'] : arg))
  const env = { ...process.env, BASELINE_URL: server.url }
  const { status } = spawnSync('node', [...vitest, ...chosen], { env, stdio: 'inherit' })
  server.stop()
  return status ?? 1
}

const args = process.argv.slice(2)
process.exitCode = args[0] === 'measure' ? await measure(args.slice(1)) : await test(args)
