/** A look-up over rows keyed by space-separated names. It is built on first use, to keep start-up free. */
export function table<Row>(rows: () => Record<string, Row>): (name: string) => Row | undefined {
  let built: Record<string, Row> | undefined
  return (name) => {
    built ??= rows()
    for (const names in built) if (among(names, name)) return built[names]
    return undefined
  }
}

/** Whether a word is one of some space-separated names. */
export function among(names: string, word: string): boolean {
  if (!word || word.includes(' ')) return false
  for (let at = names.indexOf(word); at >= 0; at = names.indexOf(word, at + 1))
    if ((names[at - 1] ?? ' ') <= ' ' && (names[at + word.length] ?? ' ') <= ' ') return true
  return false
}
