/** The hosts that call the binary, as named on the command line. */
export const HOOK_NAMES: readonly string[] = ['claude-code'] // PLACEHOLDER
