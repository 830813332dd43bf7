export type Counts = Record<string, number>

export function addOne(counts: Counts, key: string | undefined): void {
  if (key) counts[key] = Object.hasOwn(counts, key) ? (counts[key] as number) + 1 : 1
}

export const commonestFirst = (counts: Counts): Counts =>
  Object.fromEntries(Object.entries(counts).sort((a, b) => b[1] - a[1]))
