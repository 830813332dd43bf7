/** Keeps the values last made, by key, so that memory does not grow with the history. */
export function memo<T>(size: number): (key: string, make: () => T) => T {
  const values = new Map<string, T>()
  return (key, make) => {
    if (values.has(key)) return values.get(key) as T
    if (values.size >= size) values.clear()
    const value = make()
    values.set(key, value)
    return value
  }
}
