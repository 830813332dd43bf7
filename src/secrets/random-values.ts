// Finds a secret by its looks, where no syntax ties it to a name. A random string spells no command, so it may go.
import { isPublicName } from './names.ts'
import { decodedBase64, type Hide, isLongRandom, isMixedCase, isRandom } from './values.ts'

const MAX_CHARS_BEFORE = 100
const MAX_CHARS_AFTER = 40

const SECRET_WORD =
  /assword|passwd|passphrase|secret|credential|token(?!iz)|(?<![a-z])(?:pass|pwd?|psk|jwt|creds|auth|log ?in|key)(?![a-z])|api.?key|密码|[密秘]钥|口令|令牌|账号/gi

/** Text that ends where an identifier, a hash or a path's next part would start. */
const BEFORE_PUBLIC = /(?:(?:\b|_)id|Id|ID|hash|sha\d*|commit|integrity|ssh-\w+)["':= ]{1,5}$|(?:\$\{?|[/\\]|base64,)$/

/** A flag, a short number, an integrity hash, a dotted name or a tool call's id. */
const NOT_A_SECRET = /^(?:-\w|0x[\dA-Fa-f]{1,16}$|sha\d+-|\w+\.\w+\.|toolu_|call_)/

/** Hides each random word that has a word such as "password" near it. */
export function hideNearSecretWords(text: string, hide: Hide): string {
  if (text.search(SECRET_WORD) < 0) return text
  return text.replace(/\\[nrt]|[\w+/.!@#%^*~-]{8,}={0,2}(?![\w=])|[\w+/.!@#%^*~-]+/g, (word, at: number) => {
    const value = word.replace(/\.$/, '')
    if (!/\d/.test(value) || !isRandom(value)) return word
    const before = text.slice(Math.max(0, at - MAX_CHARS_BEFORE), at)
    const after = text.slice(at + word.length, at + word.length + MAX_CHARS_AFTER)
    if (after.startsWith('(') || NOT_A_SECRET.test(value) || BEFORE_PUBLIC.test(before) || decodedBase64(value))
      return word
    // Lower-case hex is mostly a hash or an id, so the secret's name must come right before it.
    const near = isMixedCase(value) ? `${before} ${after}` : closeBefore(value, before)
    const secretWord = near
      .replace(/\[REDACTED:[\w-]+\]/g, '')
      .match(SECRET_WORD)
      ?.at(-1)
    if (!secretWord) return word
    return hide(value, /ass|pw|密码|口令/i.test(secretWord) ? 'password' : 'token') + word.slice(value.length)
  })
}

function closeBefore(value: string, before: string): string {
  if (value.length < 20) return ''
  return /(?:token|secret|password|api.?key|[密秘]钥|令牌)(?: is|是|为)?[\s:：=`*"'([]{0,8}$/i.exec(before)?.[0] ?? ''
}

/** Whether a value is a key by its looks alone. Hex is left out, since hashes and ids look the same. */
export const looksLikeKey = (value: string): boolean =>
  value.length >= 24 && isMixedCase(value) && isLongRandom(value) && !decodedBase64(value)

/** Hides a key under any name in capitals, as in an env file. */
export const hideRandomSettings = (text: string, hide: Hide): string =>
  text.replace(/\b([A-Z][A-Z\d_]{1,60})((?:=|: )["']?)([\w+/-]{24,}={0,2})(?![\w.])/g, (all, name, separator, value) =>
    looksLikeKey(value) && !isPublicName(name) ? name + separator + hide(value, 'token') : all,
  )
