// What the name of a variable, flag or field says about its value.

/** Every name that `secretName` knows holds one of these, in lower case. */
export const NAME_HINT =
  /key|token|secret|pass|pw|credential|auth|sig|salt|mnemonic|phrase|_(?:pat|sk)(?![a-z])|密码|[密秘]钥|口令|令牌|助记词/

const SECRET_NAME =
  /(SECRETS?|TOKEN|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|(API|ACCESS|SECRET|PRIVATE|MASTER|LICENSE|SIGNING|ENCRYPTION)KEY|(SSH|STORE|KEY|REQUIRE)PASS|MNEMONIC|(SEED|RECOVERY)_?PHRASE|_(KEY|PASS|PWD?|PAT|SK|DSN|AUTH)|(DATABASE|DB|REDIS|MONGO(DB)?|POSTGRES|WEBHOOK)_UR[LI]|CONNECTION_?STRING|密码|密钥|口令)\d*(_|$)/
const NOT_SECRET_NAME =
  /PUBLIC|PUBLISHABLE|APPLICATION_CRED|(CACHE|SORT|PRIMARY)_KEY|_(FILE|PATH|DIR|NAME|COUNT|LIMIT|SOCK|TTL|TYPE)$/

/** Whether the name of a variable or key says that it holds a secret. */
export function isSecretName(name: string): boolean {
  const upper = name.replace(/[.-]|(?<=[a-z])(?=P(?:ass|wd?)$)/g, '_').toUpperCase()
  return SECRET_NAME.test(upper) && !NOT_SECRET_NAME.test(upper)
}

/** A name in lower case, with `_` between its words. */
const snakeCase = (name: string): string => name.replace(/(?<=[a-z\d])(?=[A-Z])|[ .-]/g, '_').toLowerCase()

/** Whether a name says that its value is there to be seen, however random it looks. */
export const isPublicName = (name: string): boolean =>
  /public|publishable|cache|(?:^|_)(?:ids?|sid|uuid|file|path|dir|name|hash|sha\d*|digest|checksum|integrity|commit|rev|ref|version|address|fingerprint)$/.test(
    snakeCase(name),
  )

export interface SecretName {
  kind: string
  /** Such names, as `key` or `token_type`, mostly hold other things. */
  isWeak?: boolean
}

/** Words that may follow a secret's name and leave it one, as in `DB_PASSWORD_PROD`. */
const QUALIFIERS =
  /(?:_(?:prod|production|live|stag(?:e|ing)|dev|test|qa|local|old|new|admin|root|value|string|b64|base64|confirm(?:ation)?)){0,3}_?\d{0,3}$/

/** The kind of secret that a name announces to masking, which also heeds names too weak for `isSecretName`. */
export function secretName(name: string): SecretName | undefined {
  if (!NAME_HINT.test(name.toLowerCase())) return undefined
  const words = snakeCase(name).replace(QUALIFIERS, '')
  if (/(?:passw(?:or)?d|pass_?(?:phrase|code)|(?:^|_|ssh|store|key|require)pass|pwd|(?:^|_)pw|密码|口令)$/.test(words))
    return { kind: 'password' }
  if (/(?:mnemonic|(?:seed|recovery|mnemonic)_?phrase|助记词)$/.test(words)) return { kind: 'private-key' }
  if (/(?:api|access|secret|private|master|license|signing|encryption)_?key$|[密秘]钥$/.test(words) || name === 'KEY')
    return { kind: 'api-key' }
  if (/(?:token|secret|authorization|令牌)$/.test(words)) return { kind: 'token' }
  if (isPublicName(name) || words.endsWith('_url')) return undefined
  const mentionsSecret = /(?:^|_)(?:(?:api)?key|token|secret|password|credential|auth|sig|signature|salt)s?(?:$|_)/
  return isSecretName(name) || mentionsSecret.test(words) ? { kind: 'token', isWeak: true } : undefined
}
