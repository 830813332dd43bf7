import { join } from 'node:path'
import { quoted } from '../../src/install/command-line.ts'

/** Where `install` puts the binary under test, since that is run from a clone. */
export const installedBinary = ({ home }: { home: string }): string =>
  join(home, '.local', 'bin', `xiangxin-hook${process.platform === 'win32' ? '.exe' : ''}`)

/** The command line that `install` writes for a host. */
export const lineFor = (box: { home: string }, host: string): string => `${quoted([installedBinary(box)])} ${host}`
