// Runs the Windows build, and Claude Code for Windows, under Debian 13's Wine with no network but loopback.
// Arguments go to vitest.
import { execFileSync, spawnSync } from 'node:child_process'
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { crossCompile } from '../../build/compile.ts'
import { cachedPackage, ROOT, scratch, stop } from '../../build/tools.ts'
import { host as claudeCode } from '../../src/hosts/claude-code/adapter.ts'

/** Debian 12's Wine lacks functions that the program imports, so Debian 13's lives in a root of its own. */
const SYSTEM = join(ROOT, '.cache/wine')
const RECIPE = ['--variant=extract', '--include=wine64,wine,base-files,dash,coreutils,libc-bin', 'trixie']

function installWine(): void {
  const stamp = join(SYSTEM, '.installed')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === RECIPE.join()) return
  rmSync(SYSTEM, { recursive: true, force: true })
  mkdirSync(SYSTEM, { recursive: true })
  execFileSync('mmdebstrap', [...RECIPE, SYSTEM], { stdio: 'inherit' })
  // An extract runs no install scripts. This does what Wine's would: it marks zlib as one of Wine's own libraries.
  const zlib = readFileSync(join(SYSTEM, 'usr/x86_64-w64-mingw32/lib/zlib1.dll'))
  zlib.fill(0, 64, 96).write('Wine builtin DLL', 64)
  writeFileSync(join(SYSTEM, 'usr/lib/x86_64-linux-gnu/wine/x86_64-windows/zlib1.dll'), zlib)
  writeFileSync(join(SYSTEM, 'etc/passwd'), 'root:x:0:0::/root:/bin/sh\n')
  writeFileSync(stamp, RECIPE.join())
}

if (process.platform !== 'linux' || process.arch !== 'x64' || process.getuid?.() !== 0)
  stop('The Windows tests need root on Linux x64, for chroot and its namespaces.')
if (spawnSync('mmdebstrap', ['--version']).error) stop('The Windows tests need mmdebstrap, to install Wine.')
installWine()

const work = scratch()
const programs = join(work, 'programs')
crossCompile('src/main.ts', 'windows-x64', join(programs, 'xiangxin-hook.exe'))
crossCompile('test/windows/git-relay.ts', 'windows-x64', join(programs, 'git.exe'))
const claude = cachedPackage('@anthropic-ai/claude-code-win32-x64', claudeCode.testedWith as string)
copyFileSync(join(claude, 'claude.exe'), join(programs, 'claude.exe'))

// The mounts, Wine's server and all that it started end with these namespaces.
const SET_UP = `ip link set lo up
(
  cd "$WINE_SYSTEM"
  mkdir -p proc dev tmp wine
  mount -t proc proc proc
  mount -t tmpfs tmpfs tmp
  mount -t tmpfs tmpfs dev
  for device in null zero random urandom; do touch dev/$device; mount --bind /dev/$device dev/$device; done
  mount --bind "$HOME" wine
)
"$@"`
const node = execFileSync('node', ['-p', 'process.execPath'], { encoding: 'utf8' }).trim()
const vitest = [node, 'node_modules/vitest/vitest.mjs', 'run', '--config', 'test/windows/vitest.config.ts']
const { status } = spawnSync(
  'unshare',
  ['--net', '--pid', '--kill-child', '--mount-proc', 'sh', '-ec', SET_UP, 'sh', ...vitest, ...process.argv.slice(2)],
  {
    cwd: ROOT,
    stdio: 'inherit',
    env: { HOME: work, WINE_SYSTEM: SYSTEM, PATH: `${dirname(node)}:/usr/bin:/bin:/usr/sbin:/sbin` },
  },
)
process.exit(status ?? 1)
