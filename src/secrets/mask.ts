// Masks strings and JSON values. `detectors.ts` lists the ways to find a secret; `values.ts` keeps code visible.
import { type Fields, isFields } from '../base/event.ts'
import { hideNamed } from './assignments.ts'
import { type Detector, detectors, hideCookieValues } from './detectors.ts'
import { secretName } from './names.ts'
import { hideOwnKeys, holdsOwnKey } from './own-keys.ts'
import { withoutSamples } from './samples.ts'
import { type Hide, isLongRandom, isWord, placeholder } from './values.ts'

export { maskOwnKey } from './own-keys.ts'

/** How many found secrets are also looked for elsewhere in the value, which keeps the time linear. */
const MAX_REPEATS = 32
const MAX_NAME = 80

/** Where a string sits: the name that it goes by, and in a list the string before it. */
interface Place {
  name: string
  previous?: string
}

type Visit = (text: string, place: Place) => string

/** Fields that hold the value for a name given elsewhere, and the fields that give that name. */
const VALUE_FIELDS = ['value', 'Value', 'text', 'default']
const NAME_FIELDS = ['name', 'Name', 'key', 'Key', 'label', 'field', 'element', 'selector']

/** The secret's name in `{name: "DB_PASSWORD", value}` or `{element: "Password box", text}`. */
function siblingName(fields: Fields): string | undefined {
  const labels = NAME_FIELDS.map((key) => fields[key]).filter((label) => typeof label === 'string')
  const words = labels.flatMap(
    (label) => label.slice(0, MAX_NAME).match(/api key|[\w-]+|[^ -~]{1,8}?(?=框|输入|$)/gi) ?? [],
  )
  return words.find((word) => secretName(word) && !secretName(word)?.isWeak)
}

function mapStrings(value: unknown, visit: Visit, place: Place = { name: '' }): unknown {
  if (typeof value === 'string') return visit(value, place)
  if (typeof value === 'number' && value >= 1000 && /(?:password|passwd|passcode|pwd)$/i.test(place.name)) {
    const shown = visit(String(value), place)
    return shown === String(value) ? value : shown
  }
  if (Array.isArray(value))
    return value.map((item, i) =>
      mapStrings(item, visit, { name: place.name, previous: typeof value[i - 1] === 'string' ? value[i - 1] : '' }),
    )
  if (!isFields(value)) return value
  const fields = new Map<string, unknown>()
  for (const [key, field] of Object.entries(value)) {
    const shown = visit(key, { name: '' })
    const name = VALUE_FIELDS.includes(key) ? (siblingName(value) ?? place.name) : key
    // Two keys may mask alike, and neither's value may be lost.
    const unique = fields.has(shown) ? `${shown}#${fields.size}` : shown
    fields.set(unique, mapStrings(field, visit, { name: place.name === 'scripts' ? '' : name }))
  }
  return Object.fromEntries(fields)
}

/** Nearly every logged event holds one of these, and would pay a millisecond to compile the patterns for names. */
const FALSE_HINTS = ['"passed"', '"bypasspermissions"', 'put_tokens"']

/** The detectors that a text holds a hint for. */
export function hintedBy(text: string, all: Detector[]): Detector[] {
  const lower = FALSE_HINTS.reduce((rest, word) => rest.replaceAll(word, ' '), text.toLowerCase())
  return all.filter(({ hints }) =>
    hints.some((hint) => (typeof hint === 'string' ? lower.includes(hint) : hint.test(lower))),
  )
}

function hideInText(text: string, candidates: Detector[], hide: Hide): string {
  // Colours split names from values. They are dropped only from text that holds a secret.
  // biome-ignore lint/suspicious/noControlCharactersInRegex: terminal colours start with an escape
  const plain = text.includes('\x1b') ? text.replace(/\x1b\[[\d;]*[mK]/g, '') : text
  const hidden = hintedBy(plain, candidates).reduce((rest, { apply }) => apply(rest, hide), hideOwnKeys(plain, hide))
  return hidden === plain ? text : hidden
}

function hideByPlace(text: string, { name, previous }: Place, hide: Hide): string {
  if (previous?.startsWith('--') && previous.length <= MAX_NAME) return hideNamed(previous, text, 'non-word', hide)
  if (name.length > MAX_NAME) return text
  if (name.toLowerCase().endsWith('cookie')) return hideCookieValues(text, hide)
  return hideNamed(name, text, previous === undefined ? 'any' : 'random', hide)
}

/** The value with its secrets hidden, and the kind of each. */
function hideSecrets(
  value: unknown,
  prepare = (text: string) => text,
): { hidden: unknown; found: Map<string, string> } {
  const found = new Map<string, string>()
  const json = typeof value === 'string' ? value : (JSON.stringify(value) ?? '')
  const hasColour = json.includes('\x1b') || json.includes('\\u001b')
  const candidates = hasColour ? detectors() : hintedBy(json, detectors())
  if (candidates.length === 0 && !holdsOwnKey(json)) return { hidden: value, found }

  const hide: Hide = (secret, kind) => {
    found.set(secret, found.get(secret) ?? kind)
    return placeholder(kind)
  }
  const hidden = mapStrings(value, (text, place) =>
    hideByPlace(hideInText(prepare(text), candidates, hide), place, hide),
  )
  return { hidden, found }
}

/** A parsed command repeats a secret as a bare argument. Elsewhere a short one may just as well be code. */
function hideRepeat(text: string, previous: string | undefined, secret: string, kind: string): string {
  if (!text.includes(secret)) return text
  if (isLongRandom(secret)) return text.replaceAll(secret, placeholder(kind))
  if (previous === undefined || !text.endsWith(secret)) return text
  const lead = text.slice(0, -secret.length)
  const isArgument = lead === '' ? !isWord(secret) || previous.startsWith('-') : /^-\w$|[:=%]$/.test(lead)
  return isArgument ? lead + placeholder(kind) : text
}

/** A string or JSON value with each secret replaced by a typed placeholder. The original is not changed. */
export function mask<T>(value: T): T {
  const { hidden, found } = hideSecrets(value)
  if (found.size === 0) return value
  const secrets = [...found].filter(([, kind]) => kind !== 'private-key').slice(0, MAX_REPEATS)
  return mapStrings(hidden, (text, { previous }) =>
    secrets.reduce((rest, [secret, kind]) => hideRepeat(rest, previous, secret, kind), text),
  ) as T
}

/** The secrets that masking would hide in a text. */
export const secretValues = (text: string): string[] => [...hideSecrets(text).found.keys()]

/** The kinds of secret in a string or JSON value, leaving out sample passwords and logins to localhost. */
export const secretKinds = (value: unknown): string[] => [...new Set(hideSecrets(value, withoutSamples).found.values())]
