/** A failure whose message is complete and meant for the user. Any other error is a bug of ours. */
export class Failure extends Error {}

/** Bad command-line usage: exit 64. */
export class UsageError extends Failure {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))
