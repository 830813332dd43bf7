/** A copy of a string or JSON value with each secret replaced by a typed placeholder. */
export function mask<T>(value: T): T {
  return value // PLACEHOLDER
}

/** The kinds of secret in a string or JSON value. */
export function secretKinds(_value: unknown): string[] {
  return [] // PLACEHOLDER
}
