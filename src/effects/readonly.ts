import type { Command } from './effects.ts'

/** Whether a command, its redirections and file operands aside, is known to change nothing and print no secret. */
export function isReadonlyCommand(_command: Command): boolean {
  return false // PLACEHOLDER
}
