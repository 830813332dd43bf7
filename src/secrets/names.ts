import { type Certainty, type Hide, hideValue, isWord } from './values.ts'

/** Every secret's name holds one of these. */
export const NAME_HINTS = ['key', 'token', 'secret', 'pass', 'pwd', 'credential', 'auth', 'sig', '密码', '密钥', '口令']

/** The kind of secret that a name announces. It is `weak` if such names mostly hold other things. */
function announced(name: string): { kind: string; weak?: boolean } | undefined {
  const words = name.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase()
  if (/(?:passw(?:or)?d|passphrase|(?:^|[_.-]|ssh|store|key)pass|pwd|密码|口令)\d*$/.test(words))
    return { kind: 'password' }
  if (/(?:api|access|secret|private|master|license)[_-]?key\d*$|密钥$/.test(words) || name === 'KEY')
    return { kind: 'api-key' }
  if (/(?:token|secret|authorization)\d*$/.test(words)) return { kind: 'token' }
  if (/public|cache|[_-](?:id|file|path|name|url|hash|sha\d*)$/.test(words)) return undefined
  if (/(?:^|[_.-])(?:key|token|secret|password|credentials?|auth|sig|signature)(?:$|[_-])/.test(words))
    return { kind: 'token', weak: true }
  return undefined
}

/** The value of a field, flag or variable, hidden if its name says that it is a secret. */
export function hideNamed(name: string, value: string, certainty: Certainty, hide: Hide): string {
  const { kind, weak } = announced(name) ?? {}
  if (!kind) return value
  if (weak || (kind !== 'password' && /^[\d.]+$/.test(value))) return hideValue(value, kind, 'if random', hide)
  // In code, `token = "comma"` is everyday; a password, a key or a setting in capitals may well be a word.
  const mayBeWord = kind !== 'token' || name === name.toUpperCase()
  return hideValue(value, kind, certainty === 'words too' && !mayBeWord ? 'unless a word' : certainty, hide)
}

const ASSIGNMENT =
  /(?:key|token|secret|pass|pwd|credential|auth|sig|密码|密钥|口令)[\w-]{0,24}(?=[^\w-])(\\?["']\]?)?(=|[ \t]{1,40}(?::=|=>?)[ \t]{0,8}|:[ \t]{0,40}|： ?|>| (?!-|[A-Za-z_.]{1,40}=[^=\s]))(?:(\\?["'])([^\s"']+?)\3|([^\s"'`\\;&|<>(){}[\],\u0080-\uffff]+))/gi

/** Variables that the text expands anywhere but in a password's place: their values may be commands. */
function expandedNames(text: string): Set<string | undefined> {
  const uses = text.matchAll(/(-p ?|:|password[= ])?"?(?:\$env:|\$\{?|%|printenv |env(?:iron)?[.([]["']?)(\w+)/gi)
  return new Set(Array.from(uses, ([, asPassword, name]) => (asPassword ? undefined : name)))
}

/** Hides the values in `NAME=value`, `"name": "value"`, `--name value`, `<name>value` and the like. */
export function hideAssignments(text: string, hide: Hide): string {
  let expanded: Set<string | undefined> | undefined
  return text.replace(ASSIGNMENT, (match: string, ...rest) => {
    const [nameQuote = '', separator, quote = '', quoted, bare, at] = rest
    const value: string = quoted ?? bare
    const head = match.slice(0, -(value.length + quote.length))
    const nameEnd = at + head.length - quote.length - separator.length - nameQuote.length
    let start = at
    while (start > at - 60 && /[\w.-]/.test(text[start - 1] ?? '')) start--
    if (start < at && text[start - 1] === '\\' && 'nrt'.includes(text[start] as string)) start++
    const name = text.slice(start, nameEnd)
    const before = text.slice(Math.max(0, start - 40), start)
    const after = text.slice(at + match.length, at + match.length + 2)

    const isSetting = name[0] === '-' || /\b(?:login \S+\s+|(?:set|setx|config|ENV) (?:\S*[/:])?)$/.test(before)
    if (separator === ' ' && !isSetting) return match
    if (separator === '>' && after !== '</') return match
    let certainty = quote || separator === '>' ? 'words too' : bareCertainty(separator, value, before, after)
    if (!certainty) return match
    if (certainty === 'words too' && isWord(value)) {
      expanded ??= expandedNames(text)
      // In `env -u --password reboot` the flag is itself a value, and `$2` can run a word by its place.
      const mayRun =
        separator === ' ' &&
        (!name.startsWith('--') || /\s-\w $/.test(before) || expanded.has('1') || expanded.has('2'))
      if (mayRun || expanded.has(name)) certainty = 'unless a word'
    }
    return head + hideNamed(name, value, certainty, hide) + quote
  })
}

/** Without quotes a value may be an expression, or the next word of a command line. */
function bareCertainty(separator: string, value: string, before: string, after: string): Certainty | undefined {
  if (/^[([{]/.test(after) || /^[=:]/.test(value)) return undefined
  if (separator === ' ') return 'words too'
  if (separator === '=') return /^(?:[,)]|\\(?![nr]))/.test(after) ? 'if random' : 'words too'
  if (/^[!*]?[A-Za-z_][\w?!]{0,40}(?:\.[\w?!]{1,40}){1,8}$/.test(value)) return undefined
  const isName = /^[a-z]+\d*(?:[A-Z_][a-z]+\d*){1,8}$/.test(value) || (/^[,;)<]/.test(after) && /^\w+$/.test(value))
  if (isName) return 'if random'
  const fillsLine =
    separator.startsWith(':') && /(?:^|\n|\\n)[ \t+-]*$/.test(before) && /^(?:\r?\n|\\[rn]|$)/.test(after)
  return fillsLine && !/^[A-Z][a-z]/.test(value) ? 'words too' : 'unless a word'
}
