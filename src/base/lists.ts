export const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0)

/** `Map.groupBy`, which Node 20 lacks, as a list. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): [Key, Item[]][] {
  const groups = new Map<Key, Item[]>()
  for (const item of items) {
    const key = keyOf(item)
    if (!groups.has(key)) groups.set(key, [])
    groups.get(key)?.push(item)
  }
  return [...groups]
}
