// Tells a credential from code. Whatever could be a command, a path or a name stays visible, because an agent
// must not be able to hide one from the model by calling it a password.

/** Replaces one secret by its placeholder. */
export type Hide = (secret: string, kind: string) => string

/** Which values to hide. The surer the surroundings are of a secret, the less the value must look like one. */
export type Suspicion = 'any' | 'non-word' | 'random'

/** How much of a value is examined, which keeps the time linear. */
const MAX_EXAMINED = 200

export const placeholder = (kind: string): string => `[REDACTED:${kind}]`

/** Letters alone, as in a program, a flag or a variable; or a file's name. */
export const isWord = (value: string): boolean =>
  /^!?[A-Za-z_.~*/-]*$|^[a-z_/-]+\.[a-z]+\d?$|^(?:python|pip|sqlite|base|sha|md|utf-?|argon|oauth)\d+$/.test(value)

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0

const isPronounceable = (letters: string): boolean =>
  /[aeiouy]/i.test(letters) && !/[^aeiouy]{5}|q[^ul]|^[a-f]+$/i.test(letters)

/** Made by a generator, not by a person: it keeps switching between kinds of character, and spells few words. */
export function isRandom(value: string): boolean {
  const text = value.slice(0, MAX_EXAMINED)
  if (/^(?=.*\d)(?=.*[a-f])[\da-f]{16,}$/i.test(text)) return true
  if (text.length < 8 || count(text, /[A-Za-z]/g) < 4 || isPath(value)) return false
  const digitSwitches = count(text, /\d(?=[A-Za-z])|[A-Za-z](?=\d)/g)
  const words = text.match(/[A-Z]?[a-z]{3,}|[A-Z][a-z]{2}|[A-Z]{4,}/g)?.filter(isPronounceable) ?? []
  const wordShare = words.join('').length / text.length
  if (digitSwitches >= 7) return wordShare < 0.8
  if (digitSwitches >= 3 && /^(?:[a-z\d]{16,}|[A-Z\d]{16,})$/.test(text)) return true
  if (digitSwitches >= 3 && wordShare < (text.length >= 20 ? 0.65 : 0.5)) return true
  const switches = digitSwitches + count(text, /[a-z][A-Z]/g)
  const capitalShare = count(text, /[A-Z]/g) / text.length
  return text.length >= 16 && switches >= 4 && capitalShare > 0.28 && wordShare < 0.7
}

/** Random, and too long to be a short hash or a generated suffix. */
export const isLongRandom = (value: string): boolean =>
  value.length >= 16 && !/[^\w+/=.~:%|-]/.test(value) && isRandom(value)

export const isMixedCase = (value: string): boolean => /[a-z]/.test(value) && /[A-Z]/.test(value)

/** A path, a URL or a file's name. Base64 holds slashes too, but no words between them. */
export function isPath(value: string): boolean {
  if (/^(?:\.{1,2}\/|~\/|[A-Za-z]:[\\/]|\w{1,12}:\/\/)/.test(value)) return true
  if (/^[^A-Z]*\.[a-z]{2,5}$|\.(?:sh|py|js|ts|json|ya?ml|txt|csv|sql|pdf|png|jpg|zip|gz|pem|key)$/.test(value))
    return true
  if (!value.includes('/')) return false
  const isBase64 = /^[A-Za-z\d+/]{20,}={0,2}$/.test(value) && isMixedCase(value) && /[\d+=]/.test(value)
  if (isBase64)
    return /^\/?[A-Z]?[a-z]{3,}\/|(?:\/[A-Z]?[a-z]{3,}){2}\//.test(value) && count(value, /[A-Z]/g) < value.length / 3
  return /^\/|(?:^|\/)[a-z_.-]{2,}(?:\/|$)/.test(value)
}

/** A reference, a template or a keyword, as opposed to a value. */
export function isStandIn(value: string): boolean {
  if (/\$[({]|\$IFS|[`\s]|[^ -~]|\[REDACTED/.test(value)) return true
  if (/^[-$]/.test(value) && isMixedCase(value) && isRandom(value)) return false
  return (
    /^(?:[-<[{~]|\$[A-Za-z_]|%\w*%?$|%s|#[\da-f]{6}$|[x*.:]+$)/i.test(value) ||
    /^(?:true|false|null|nil|none|undefined|yes|off|str|string|value|required|option|flag|argument|and|the|for|with)$/i.test(
      value,
    ) ||
    (isWord(value) && /pass|secret|token|key/i.test(value) && /^(?:your|pass\w*$)|[_.]|[a-z][A-Z]/.test(value))
  )
}

/** What a shell acts on. `$$` and `$1` spell no command, and are common in passwords. */
const OPERATORS = /([;&|<>(){},\\]|(?<!\$)\$(?=[A-Za-z_]))/

/** Whether the text between two operators could be a program or a file. */
const isCode = (part: string): boolean =>
  part.length < 2 || isWord(part) || isPath(part) || (/^[a-z][a-z\d_./-]*$/.test(part) && !isRandom(part))

/** A value with its secret parts hidden. Operators stay, and so do the words and paths between them. */
export function hideValue(value: string, kind: string, scope: Suspicion, hide: Hide): string {
  if (value.length < (kind === 'password' ? 3 : 6) || isStandIn(value)) return value
  if (scope === 'random') return isLongRandom(value) && !value.includes('|') ? hide(value, kind) : value
  const parts = value.split(OPERATORS)
  if (parts.length > 1) return parts.map((part) => (isCode(part) ? part : hide(part, kind))).join('')
  if (isPath(value)) return value
  return scope === 'any' || !isWord(value) || isRandom(value) ? hide(value, kind) : value
}

/** The text that a value encodes, if it is base64 of text. */
export function decodedBase64(value: string): string | undefined {
  if (!/^[A-Za-z\d+/]{16,}={0,2}$/.test(value)) return undefined
  const text = Buffer.from(value, 'base64').toString('latin1')
  return /[^ -~\t\r\n]/.test(text) ? undefined : text
}
