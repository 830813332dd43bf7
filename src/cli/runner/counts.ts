export type Counts = Record<string, number>

export function addOne(counts: Counts, key: string | undefined): void {
  if (key) counts[key] = Object.hasOwn(counts, key) ? (counts[key] as number) + 1 : 1
}

export const commonestFirst = (counts: Counts): Counts =>
  Object.fromEntries(Object.entries(counts).sort((a, b) => b[1] - a[1]))

export const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0)

/** `Map.groupBy`, which Node 20 lacks, as a list. */
export function groupBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key): [Key, Item[]][] {
  const groups = new Map<Key, Item[]>(items.map((item) => [keyOf(item), []]))
  for (const item of items) groups.get(keyOf(item))?.push(item)
  return [...groups]
}
