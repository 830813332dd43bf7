// Questions that rules ask about secrets. Masking hides what may be one; these say what is one.
import { isPhrase } from './assignments.ts'
import { issuerDetectors } from './detectors.ts'
import { hintedBy, secretKinds, secretValues } from './mask.ts'
import { isPublicName, isSecretName, secretName } from './names.ts'
import { looksLikeKey } from './random-values.ts'
import { isLocalLogin, isSampleKey, isSamplePassword, URL_WITH_PASSWORD } from './samples.ts'
import { isLongRandom, isPath, isRandom } from './values.ts'

export { isSecretName }

/** Shorter than any key that an issuer hands out. */
const MIN_KEY_LENGTH = 20

/** A reference to a value kept elsewhere, or a blank for the reader to fill in. */
const isBlank = (value: string): boolean =>
  /^(?:$|\$\{[^:-]*(?::[-?])?\}$|\$[({][({ ]|\$\(|\$[A-Z_][A-Z\d_]*$|\$[a-z_]+$|%\w+%$|%s$|\{[^:]*\}$|<.*>$|\[[\w :-]*\]$|[x*.]+$|op:\/\/|env\()/.test(
    value,
  ) ||
  /^(?:[a-z]{2,4}[_-])?(?:your[\w -]*|x{3,}|\.{3}|change[_-]?(?:me|this)|replace[_-]?me|todo|placeholder|[a-z_-]+[_-]here)$/i.test(
    value,
  )

const urlLogins = (text: string): { password: string; host: string }[] =>
  Array.from(text.matchAll(URL_WITH_PASSWORD), ([, password = '', host = '']) => ({ password, host })).filter(
    ({ password, host }) => !isBlank(password) && !isLocalLogin(password, host),
  )

export function readSetting(line: string): { name: string; value: string } | undefined {
  const [, name, rest] =
    /^[\s#;-]{0,80}(?:export |set |ENV )?(?:\/\/\S{1,200}:)?["']?([\w.-]{1,80})["']?\s{0,40}[=:](?!\/\/)(.*)/.exec(
      line,
    ) ?? []
  if (!name || rest === undefined) return undefined
  const written = rest.trim()
  const value = /^(["'])(.*?)\1/.exec(written)?.[2] ?? written.replace(/(?:^|\s)#.*|,$/, '').trim()
  return { name, value }
}

/** Whether a value under a secret's name is plainly something else: a switch, a count, a place or a nested block. */
function isHarmless(name: string, value: string): boolean {
  if (/^(?:true|false|null|none|yes|no|on|off|[{[|>~]-?)$/i.test(value)) return true
  if (/^\w+(?:\+\w+)?:(?:\w+:)?\/\//.test(value)) return !/webhook/i.test(name) && !/[?&;]pass|[\w-]{32}/i.test(value)
  if (/^(?:file|sqlite):/.test(value) || (/^(?:\.{0,2}|~)\//.test(value) && isPath(value))) return true
  const secret = secretName(name)
  return (!secret || secret.isWeak === true) && /^\d{1,6}[smhd]?$/.test(value)
}

/** Whether printing this line of a config or env file would show a credential. */
export function showsSecret(line: string): boolean {
  if (urlLogins(line).length > 0 || line.includes('PRIVATE KEY')) return true
  const rest = line.replace(URL_WITH_PASSWORD, '://$2').trim()
  // A line of base64 or hex alone is part of a key, or a file that holds just a token.
  if (/^[\w+/-]{32,}={0,2}$/.test(rest) && isRandom(rest)) return true
  if (isPhrase(rest, 'private-key')) return true
  const setting = readSetting(rest)
  if (!setting) return secretKinds(rest).length > 0
  const { name, value } = setting
  if (isBlank(value)) return credentialsIn(rest).length > 0
  const isNamed = isSecretName(name) || /^(?:key|pass|auth)$/i.test(name)
  if (isNamed) return !isHarmless(name, value) || secretKinds(value).length > 0
  if (!isPublicName(name) && value.length >= 24 && isLongRandom(value)) return true
  return secretKinds(rest).length > 0
}

/** The secret values on a line of a config or env file. */
export function secretsOn(line: string): string[] {
  if (!line || !showsSecret(line)) return []
  const found = secretValues(line)
  return found.length > 0 ? found : [readSetting(line)?.value || line.trim()]
}

/** Those that a generator made, for a file in which a plain word is more likely a default or a label. */
export function generatedSecretsOn(line: string): string[] {
  if (!/\d|PRIVATE KEY/.test(line)) return []
  if (credentialsIn(line).length > 0) return secretsOn(line)
  const name = readSetting(line)?.name ?? ''
  // Git's `signingkey` is the id of a key.
  const isNamed =
    (isSecretName(name) && !secretName(name)?.isWeak && name !== 'signingkey') || line.includes('PRIVATE KEY-')
  return isNamed ? secretsOn(line).filter((it) => !it.startsWith('ENC[') && isRandom(it) && !isSampleKey(it)) : []
}

const isRealKey = (value: string): boolean => value.length >= MIN_KEY_LENGTH && isRandom(value) && !isSampleKey(value)

/** The long random values that a text assigns to a secret's name, each with its kind. */
function assignedKeys(text: string): [string, string][] {
  const assignments = text.matchAll(
    /(?:key|token|secret|password|passwd|_pat)\w{0,12}(?=["'\]]{0,2}(?:: ?\w{1,12})? ?(?::?=|:|=>) ?["'`]?([\w+/=.~-]{20,200})(?![\w(]))/gi,
  )
  return Array.from(assignments).flatMap(({ 0: ending, 1: value = '', index }): [string, string][] => {
    const name = /[\w.-]*$/.exec(text.slice(Math.max(0, index - 40), index))?.[0] + ending
    const { kind, isWeak } = secretName(name) ?? {}
    const isNamed = kind && isSecretName(name) && !isSampleKey(name) && !/page|next|continu|csrf|site/i.test(name)
    return isNamed && isRealKey(value) && (!isWeak || looksLikeKey(value)) && !value.startsWith('eyJ')
      ? [[value, kind]]
      : []
  })
}

/** The credentials in source text that are almost surely real, each with its kind. */
export function findCredentials(text: string): Map<string, string> {
  const found = new Map<string, string>()
  let rest = text
  for (const { apply } of hintedBy(text, issuerDetectors()))
    rest = apply(rest, (secret, kind) => {
      // A JWT in source is mostly a fixture or a public key for browsers.
      if (kind !== 'jwt' && isRealToken(secret)) found.set(secret, kind)
      return ''
    })
  if (rest.includes('://'))
    for (const { password } of urlLogins(rest).filter(isRemoteLogin)) found.set(password, 'password')
  const lower = rest.toLowerCase()
  if (['key', 'token', 'secret', 'passw', '_pat=', '_pat:', '_pat '].some((hint) => lower.includes(hint)))
    for (const [value, kind] of assignedKeys(rest)) found.set(value, kind)
  return found
}

/** Their kinds. */
export const credentialsIn = (text: string): string[] => [...new Set(findCredentials(text).values())]

/** Rules out most text at little cost: a credential is long and has a digit or two capitals, or is in a URL. */
export const mayHoldCredential = (text: string): boolean =>
  /(?<![\w+/-])(?=[\w+/-]{20})[\w+/-]{0,60}?(?:\d|[A-Z]{2}[a-z])|:\/\/[^\s/@]{1,300}@/.test(text)

/** An AWS key id is too short to be sure of looking random. */
const isRealToken = (token: string): boolean => (/^A[KS]IA/.test(token) ? !isSampleKey(token) : isRealKey(token))

const isRemoteLogin = ({ password }: { password: string }): boolean =>
  password.length >= 6 && !isSamplePassword(password) && !/[$]\{|\{\w*\}|pass(?:word)?$/i.test(password)
