import { baseName } from '../base/paths.ts'

/** Our own program. */
export const GUARD = 'xiangxin-hook'

/** A program's bare name, however it is spelled. */
export function programName(spelled: string): string {
  const name = baseName(spelled.replaceAll('\\', '/')).toLowerCase()
  // The package and each platform's build are all the one program.
  if (name.startsWith(GUARD) || name === 'agent-hooks') return GUARD
  return name.includes('.') ? name.replace(/\.(exe|cmd|bat|com)$/, '') || name : name
}
