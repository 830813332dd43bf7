/** The hook itself: `args` are an optional host name and flags. Prints one reply or nothing. */
export async function runHook(_args: string[]): Promise<void> {
  // PLACEHOLDER
}
