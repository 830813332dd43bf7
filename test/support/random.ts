/** A seeded generator, so that a failing property test fails the same way again. */
export function seeded(seed: number) {
  let state = seed >>> 0
  const below = (limit: number): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return Math.floor((state / 2 ** 32) * limit)
  }
  const pick = <T>(items: readonly T[]): T => items[below(items.length)] as T
  const text = (pieces: readonly string[], most: number): string =>
    Array.from({ length: below(most + 1) }, () => pick(pieces)).join('')
  return { below, pick, text }
}
