import { mkdirSync } from 'node:fs'
import type { Scratch, StartOptions } from './scratch.ts'

/** The words that start a program as root, with `~/etc` as its /etc and `~/local-bin` as its /usr/local/bin. */
export function withOwnSystem(box: Scratch): string[] {
  const folders = [box.path('~/etc'), box.path('~/local-bin')]
  for (const folder of folders) mkdirSync(folder, { recursive: true })
  const script = 'mount --bind "$0" /etc && mount --bind "$1" /usr/local/bin && shift && exec "$@"'
  return ['unshare', '--map-root-user', '--mount', 'sh', '-c', script, ...folders]
}

export function inOwnSystem(box: Scratch, argv: string[], options?: StartOptions) {
  const [program = '', ...args] = [...withOwnSystem(box), ...argv]
  return box.exec(program, args, options)
}
