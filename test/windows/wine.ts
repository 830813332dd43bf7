import { join } from 'node:path'

const { HOME: work = '', WINE_SYSTEM: system } = process.env
if (!system) throw new Error('Run these tests with `npm run test:windows`.')

/** A name with a space and Chinese in it, as many profiles have. */
export const USER = '张 三'
export const DRIVE = join(work, 'prefix/drive_c')
export const PROGRAMS = join(work, 'programs')

/** Where a Windows path lies on Linux. */
export const onLinux = (path: string): string => path.replaceAll('\\', '/').replace(/^c:/i, DRIVE)

const VARIABLES = {
  PATH: '/usr/bin:/usr/lib/wine',
  HOME: '/wine',
  USER,
  LANG: 'C.UTF-8',
  WINEPREFIX: '/wine/prefix',
  WINEDEBUG: '-all',
  WINEDLLOVERRIDES: 'mscoree,mshtml,winedbg.exe=',
  XIANGXIN_BASE_URL: 'http://127.0.0.1:9',
}

/** The arguments of `chroot` that run a command in Wine's root. `cwd` is a Windows path. */
export function inWineRoot(command: string[], cwd?: string, env: Record<string, string> = {}): string[] {
  const folder = cwd ? onLinux(cwd).replace(work, '/wine') : '/'
  const variables = Object.entries({ ...VARIABLES, ...env }).map(([name, value]) => `${name}=${value}`)
  return [system as string, 'env', '-i', '-C', folder, ...variables, ...command]
}
