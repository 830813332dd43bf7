import { copyFileSync, linkSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { quoted } from '../../src/install/command-line.ts'
import { BINARY, machine, type RunOptions } from './machine.ts'

/** Where `install` puts the binary under test, since that is run from a clone. */
export const installedBinary = ({ home }: { home: string }): string =>
  join(home, '.local', 'bin', `xiangxin-hook${process.platform === 'win32' ? '.exe' : ''}`)

/** The command line that `install` writes for a host. */
export const lineFor = (box: { home: string }, host: string): string => `${quoted([installedBinary(box)])} ${host}`

/**
 * A machine whose commands run the binary from its lasting place, which spares `install` and `doctor` a copy and a
 * comparison of 58 MB. That file may be a hard link to the build: replace it, and never write into it.
 */
export function machineWithBinary(files: Record<string, string | Buffer> = {}) {
  const box = machine(files)
  const binary = installedBinary(box)
  mkdirSync(dirname(binary), { recursive: true })
  try {
    linkSync(BINARY, binary)
  } catch {
    copyFileSync(BINARY, binary)
  }
  return { ...box, run: (args: string[], options?: RunOptions) => box.run(args, { binary, ...options }) }
}
