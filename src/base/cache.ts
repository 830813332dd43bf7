const MAX_ENTRIES = 4000
const MAX_KEY_CHARS = 2000

/** Remembers a pure function's results. The bounds are for a resident process, whose keys may come from an agent. */
export function memoize<Value>(compute: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>()
  return (key) => {
    if (known.has(key)) return known.get(key) as Value
    const value = compute(key)
    if (known.size >= MAX_ENTRIES) known.clear()
    if (key.length <= MAX_KEY_CHARS) known.set(key, value)
    return value
  }
}

/** Makes a value when it is first asked for, and only then. */
export function lazily<T>(make: () => T): () => T {
  let made: [T] | undefined
  return () => {
    made ??= [make()]
    return made[0]
  }
}
