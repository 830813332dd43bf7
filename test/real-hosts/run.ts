// Installs the pinned hosts, then runs their tests with an empty environment and no network but loopback.
// Arguments go to vitest. PINS=codex,dsh installs just those.
import { execFileSync, spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { installPins, packOurselves } from './harness/pins.ts'

if (process.platform !== 'linux') {
  console.error('The real-host tests need Linux, for its network namespaces.')
  process.exit(1)
}

installPins(process.env.PINS?.split(','))
packOurselves()

const node = execFileSync('node', ['-p', 'process.execPath'], { encoding: 'utf8' }).trim()
const vitest = [node, 'node_modules/vitest/vitest.mjs', 'run', '--config', 'test/real-hosts/vitest.config.ts']
// Anyone but root borrows capabilities in a user namespace, and drops them once loopback is up.
const [namespaces, drop] =
  process.getuid?.() === 0
    ? [['--net'], '']
    : [['--net', '--map-current-user', '--keep-caps'], 'setpriv --inh-caps=-all --ambient-caps=-all']
const home = mkdtempSync(join(tmpdir(), 'xiangxin-hosts-'))

const { status, error } = spawnSync(
  'unshare',
  [...namespaces, 'sh', '-c', `ip link set lo up && exec ${drop} "$@"`, 'sh', ...vitest, ...process.argv.slice(2)],
  {
    cwd: resolve(import.meta.dirname, '../..'),
    stdio: 'inherit',
    env: { HOME: home, PATH: `${dirname(node)}:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin` },
  },
)
rmSync(home, { recursive: true, force: true })
if (error) console.error(`Cannot start unshare (from util-linux): ${error.message}`)
process.exit(status ?? 1)
