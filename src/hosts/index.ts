import { host as claudeCode } from './claude-code.ts'
import { host as codex } from './codex.ts'
import { host as dsh } from './dsh/traits.ts'
import { host as hermes } from './hermes.ts'
import type { HostTraits } from './host.ts'

/** Every host, for `check` and the manual. Not for the hook path. */
export const HOSTS: readonly HostTraits[] = [claudeCode, codex, hermes, dsh]
