// usage: npm run test:models [-- --short] [-- VITEST ARGUMENTS]   --short leaves out the long inputs and `tune`
//        npm run test:models -- measure DIR [OPTIONS]             see measure/main.ts
//        npm run test:models -- serve                             keeps the baseline running
import { spawnSync } from 'node:child_process'
import { BASELINE, startBaseline } from './baseline.ts'
import { measure } from './measure/main.ts'

const SERVE_PORT = 8741

async function test(args: string[]): Promise<number> {
  const server = await startBaseline()
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/models/vitest.config.ts']
  const chosen = args.flatMap((arg) => (arg === '--short' ? ['--exclude', '**/{long-input,tune}.test.ts'] : arg))
  const env = { ...process.env, BASELINE_URL: server.url }
  const { status } = spawnSync('node', [...vitest, ...chosen], { env, stdio: 'inherit' })
  server.stop()
  return status ?? 1
}

const args = process.argv.slice(2)
if (args[0] === 'serve') console.log(`Serving ${BASELINE} at ${(await startBaseline(SERVE_PORT)).url}`)
else process.exitCode = args[0] === 'measure' ? await measure(args.slice(1)) : await test(args)
