/** Keeps values by key, and starts afresh once their weights pass `limit`, so that memory does not grow with the history. */
export function memo<T>(limit: number, weigh: (value: T, key: string) => number = () => 1) {
  const values = new Map<string, T>()
  let weight = 0
  return (key: string, make: () => T): T => {
    if (values.has(key)) return values.get(key) as T
    if (weight >= limit) {
      values.clear()
      weight = 0
    }
    const value = make()
    values.set(key, value)
    weight += weigh(value, key)
    return value
  }
}
