import type { HostTraits } from './host.ts'

/** Every host, for `check` and the manual. Not for the hook path. */
export const HOSTS: readonly HostTraits[] = [] // PLACEHOLDER
