/** Edits from one word to the other, a swap of neighbours counting as one. */
function distance(a: string, b: string): number {
  let before: number[] = []
  let last = Array.from({ length: b.length + 1 }, (_, j) => j)
  for (let i = 1; i <= a.length; i++) {
    const row = [i]
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? before[j - 2] : undefined
      const replaced = (last[j - 1] as number) + (a[i - 1] === b[j - 1] ? 0 : 1)
      row[j] = Math.min(replaced, 1 + Math.min(last[j] as number, row[j - 1] as number, swapped ?? Infinity))
    }
    before = last
    last = row
  }
  return last[b.length] as number
}

/** The known word that this one is most likely a slip for. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  if (word.length > 100) return undefined
  let best: string | undefined
  let least = Math.max(1, Math.floor(word.length / 3)) + 1
  for (const candidate of known) {
    const edits = distance(word.toLowerCase(), candidate.toLowerCase())
    if (edits < least) [best, least] = [candidate, edits]
  }
  return best
}

/** A sentence to append to an error: the nearest word, or else the choices if they are few. */
export function didYouMean(word: string, known: readonly string[]): string {
  const best = nearest(word, known)
  if (best !== undefined) return ` Did you mean "${best}"?`
  return known.length > 0 && known.length <= 24 ? ` Choose from: ${known.join(', ')}.` : ''
}
