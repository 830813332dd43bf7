// Tells a credential from code. Whatever could be a command, a path or a name stays visible, because an agent
// must not be able to hide one from the model by calling it a password.

/** Replaces one secret by its placeholder. */
export type Hide = (secret: string, kind: string) => string

/** How sure the surroundings make us that a value is a secret. */
export type Certainty = 'words too' | 'unless a word' | 'if random'

/** Letters alone, as in a program, a flag or a variable; or a file's name. */
export const isWord = (value: string): boolean =>
  /^[A-Za-z_.~*/-]*$|^[a-z_/-]+\.[a-z]+\d?$|^(?:python|pip|sqlite|base)\d+$/.test(value)

/** Long, and switching between kinds of character more often than a name does. */
export const isRandom = (value: string): boolean =>
  value.length >= 16 &&
  !/[^\w+/=.~:%-]/.test(value.slice(0, 200)) &&
  (value.slice(0, 200).match(/\d[A-Za-z]|\d{4}|[a-z][A-Z]{2}/g)?.length ?? 0) >= 2

const isPlace = (value: string): boolean =>
  /^(?:\.{0,2}\/|~|[A-Za-z]:[\\/]|\w{1,12}:\/\/)/.test(value) &&
  !(isRandom(value) && /^[A-Za-z\d+/=]{40,}$/.test(value))

/** A reference, a template, a constant or a sample, as opposed to a value. */
const standsIn = (value: string): boolean =>
  /^(?:[-<[{]|\$[A-Za-z_]|%\w*%?$|%s|#[\da-f]{6}$|[x*.:]+$|(?:true|false|null|nil|none|undefined|yes|off|str|string|value|required|option|flag|argument|and|the|for|with)$)/i.test(
    value,
  ) ||
  /\$[({]|\$IFS|[`\s]|[^ -~]|\[REDACTED/.test(value) ||
  (isWord(value) && /pass|secret|token|key/i.test(value) && /^(?:your|pass\w*$)|[_.]|[a-z][A-Z]/.test(value))

/** What a shell acts on. `$$` and `$1` spell no command, and are common in passwords. */
const OPERATORS = /([;&|<>(){},\\]|(?<!\$)\$(?=[A-Za-z_]))/

/** A value with its secret parts hidden. Operators stay, and so do the words and paths between them. */
export function hideValue(value: string, kind: string, certainty: Certainty, hide: Hide): string {
  if (value.length < (kind === 'password' ? 3 : 6) || isPlace(value) || standsIn(value)) return value
  if (certainty === 'if random') return isRandom(value) ? hide(value, kind) : value
  const parts = value.split(OPERATORS)
  const isCode = (part: string) => part.length < 2 || isWord(part) || /\/|\.[a-z]{1,4}$/.test(part)
  if (parts.length > 1) return parts.map((part) => (isCode(part) ? part : hide(part, kind))).join('')
  return certainty === 'words too' || !isWord(value) || isRandom(value) ? hide(value, kind) : value
}
