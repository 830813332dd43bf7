/** A failure whose message is complete and meant for the user. Any other error is a bug of ours. */
export class Failure extends Error {}

/** Bad command-line usage: exit 64. */
export class UsageError extends Failure {}

export const isBug = (error: unknown): boolean => error instanceof Error && !(error instanceof Failure)

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

/** What to tell the user of any error. */
export function causeOf(error: unknown): string {
  if (error instanceof Failure) return error.message
  const isTooDeep = error instanceof RangeError && error.message.includes('call stack')
  return isTooDeep ? 'it is nested past the limit of the call stack' : `a bug in xiangxin-hook: ${messageOf(error)}`
}
