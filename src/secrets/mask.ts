import { isFields } from '../event.ts'
import { detectors } from './detectors.ts'
import { hideNamed, NAME_HINTS } from './names.ts'
import { type Hide, isRandom, isWord } from './values.ts'

/** How many found secrets are also looked for elsewhere in the value, which keeps the time linear. */
const MOST_REPEATS = 32

/** Nearly every logged event holds one of these, and no secret's name ends in one. */
const FALSE_HINTS = ['"passed"', '"bypasspermissions"', 'put_tokens"']

const ownKeys = new Set<string>()

/** Has `mask` hide this key wherever it appears. A repository can set the key, so one that reads as code is left. */
export function maskOwnKey(key: string): void {
  if (/^\w[\w.+/=:~-]{7,}$/.test(key) && (key.length >= 16 || /[\d_-]/.test(key))) ownKeys.add(key)
}

/** Where a string sits: under a field's name, or in a list, after the string `name`. */
type Visit = (text: string, name?: string, listed?: boolean) => string

function mapStrings(value: unknown, visit: Visit, name?: string, listed?: boolean): unknown {
  if (typeof value === 'string') return visit(value, name, listed)
  if (Array.isArray(value))
    return value.map((item, i) => mapStrings(item, visit, typeof value[i - 1] === 'string' ? value[i - 1] : '', true))
  if (!isFields(value)) return value
  const fields = new Map<string, unknown>()
  for (const [key, field] of Object.entries(value)) {
    const shown = visit(key)
    // Two keys may mask alike, and neither's value may be lost.
    fields.set(fields.has(shown) ? `${shown}#${fields.size}` : shown, mapStrings(field, visit, key))
  }
  return Object.fromEntries(fields)
}

const placeholder = (kind: string): string => `[REDACTED:${kind}]`

function hideFound(value: unknown): { hidden: unknown; found: Map<string, string> } {
  const found = new Map<string, string>()
  const json = typeof value === 'string' ? value : (JSON.stringify(value) ?? '')
  const keys = [...ownKeys].filter((key) => json.includes(key))
  const whole = FALSE_HINTS.reduce((text, word) => text.replaceAll(word, ' '), json.toLowerCase())
  const hinted = detectors()
    .map(({ hints, apply }) => ({ apply, hints: hints.filter((hint) => whole.includes(hint)) }))
    .filter(({ hints }) => hints.length > 0)
  if (keys.length + hinted.length === 0) return { hidden: value, found }

  const hide: Hide = (secret, kind) => {
    found.set(secret, found.get(secret) ?? kind)
    return placeholder(kind)
  }
  const isHinted = (lower: string, hints: string[]) => hints.some((hint) => lower.includes(hint))
  const hidden = mapStrings(value, (original, name = '', listed) => {
    let text = keys.reduce((text, key) => text.replaceAll(key, () => hide(key, 'xiangxin-key')), original)
    const lower = text.toLowerCase()
    for (const { hints, apply } of hinted) if (isHinted(lower, hints)) text = apply(text, hide)
    const isNamed = name.length <= 80 && (!listed || name.startsWith('--')) && isHinted(name.toLowerCase(), NAME_HINTS)
    return isNamed ? hideNamed(name, text, listed ? 'unless a word' : 'words too', hide) : text
  })
  return { hidden, found }
}

/** A string or JSON value with each secret replaced by a typed placeholder. The original is not changed. */
export function mask<T>(value: T): T {
  const { hidden, found } = hideFound(value)
  if (found.size === 0) return value
  const secrets = [...found].filter(([, kind]) => kind !== 'private-key').slice(0, MOST_REPEATS)
  const random = secrets.filter(([secret]) => isRandom(secret))
  // A parsed command repeats its secrets as bare arguments. Elsewhere a short one may just as well be code.
  return mapStrings(hidden, (original, before, listed) =>
    (listed ? secrets : random).reduce((text, [secret, kind]) => {
      if (!text.includes(secret)) return text
      if (isRandom(secret)) return text.replaceAll(secret, placeholder(kind))
      const lead = text.slice(0, -secret.length)
      const repeats =
        text.endsWith(secret) && (/^-\w$|[:=]$/.test(lead) || (lead === '' && (!isWord(secret) || before?.[0] === '-')))
      return repeats ? lead + placeholder(kind) : text
    }, original),
  ) as T
}

/** The kinds of secret in a string or JSON value. */
export const secretKinds = (value: unknown): string[] => [...new Set(hideFound(value).found.values())]
