/** A look-up over rows keyed by space-separated names. It is built on first use, to keep start-up free. */
export function table<Row>(rows: () => Record<string, Row>): (name: string) => Row | undefined {
  let byName: Map<string, Row> | undefined
  return (name) => {
    byName ??= new Map(Object.entries(rows()).flatMap(([names, row]) => names.split(' ').map((each) => [each, row])))
    return byName.get(name)
  }
}

const isGap = (char = ' '): boolean => char === ' ' || char === '\n'

/** Whether a word is one of some space-separated names. */
export function among(names: string, word: string): boolean {
  if (!word || word.includes(' ')) return false
  for (let at = names.indexOf(word); at >= 0; at = names.indexOf(word, at + 1))
    if (isGap(names[at - 1]) && isGap(names[at + word.length])) return true
  return false
}
