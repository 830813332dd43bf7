import {
  type Alias,
  type Document,
  isAlias,
  isCollection,
  isPair,
  isScalar,
  type Node,
  type Pair,
  visit,
  type YAMLMap,
} from 'yaml'

// The YAML library finds an alias's anchor and a repeated key by scanning, which is quadratic. These do it in one pass.

export const MAX_VALUES = 500_000
export const MAX_DEPTH = 64
const CHARS_PER_VALUE = 100

/** Ties each alias to its anchor. Gives the offsets of those that have none. */
export function linkAliases(document: Document): number[] {
  const anchored = new Map<string, Exclude<Node, Alias>>()
  const loose: number[] = []
  visit(document, {
    Node(_, node) {
      if (isAlias(node)) {
        const target = anchored.get(node.source)
        if (!target) loose.push(node.range?.[0] ?? 0)
        node.resolve = () => target
      } else if (node.anchor) anchored.set(node.anchor, node)
    },
  })
  return loose
}

const nameOf = ({ key }: Pair): string => String(isScalar(key) ? key.value : key)

const indexes = new WeakMap<YAMLMap, Map<string, Pair>>()

/** The first pair of a mapping that has this key. */
export function pairIn(map: YAMLMap, key: string): Pair | undefined {
  if (!indexes.has(map)) indexes.set(map, new Map(map.items.toReversed().map((pair) => [nameOf(pair), pair])))
  return indexes.get(map)?.get(key)
}

/** Whether an earlier pair of the mapping has the same key. Merge keys may repeat. */
export const isRepeated = (map: YAMLMap, pair: Pair): boolean =>
  isScalar(pair.key) && typeof pair.key.value !== 'symbol' && pairIn(map, nameOf(pair)) !== pair

const lengthOf = (node: unknown): number => (isScalar(node) && typeof node.value === 'string' ? node.value.length : 0)

const isShortKey = (key: unknown): boolean => isScalar(key) && lengthOf(key) < CHARS_PER_VALUE

/** Aliases and merge keys can make a small file stand for a huge or endless value. Long text counts as several. */
export function isWithinLimits(document: Document): boolean {
  let values = 0
  const walk = (node: unknown, depth: number): boolean => {
    if (isPair(node)) return walk(node.value, depth) && (isShortKey(node.key) || walk(node.key, depth))
    if (isAlias(node)) return walk(node.resolve(document), depth)
    values += 1 + Math.floor(lengthOf(node) / CHARS_PER_VALUE)
    if (values > MAX_VALUES || depth > MAX_DEPTH) return false
    return !isCollection(node) || node.items.every((item) => walk(item, depth + 1))
  }
  return walk(document.contents, 0)
}
