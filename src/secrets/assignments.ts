// Finds a secret by its name: `NAME=value`, `"name": "value"`, `--name value`, `setName("value")`, "the name is value".
import { type SecretName, secretName } from './names.ts'
import { type Hide, hideValue, isMixedCase, isRandom, isWord, type Suspicion } from './values.ts'

/** A wallet's recovery words, or the four groups of an app password. No other value with spaces is hidden. */
export const isPhrase = (value: string, kind: string): boolean =>
  kind === 'private-key'
    ? /^[a-z]{3,8}(?: [a-z]{3,8}){11,23}$/.test(value)
    : kind === 'password' && /^[a-z]{4}(?: [a-z]{4}){3}$/.test(value)

/** The value of a field, flag or variable, hidden if its name says that it is a secret. */
export function hideNamed(name: string, value: string, scope: Suspicion, hide: Hide): string {
  const { kind, isWeak } = secretName(name) ?? {}
  if (!kind) return value
  if (isPhrase(value, kind)) return scope === 'any' ? hide(value, kind) : value
  const isNumber = kind !== 'password' && /^[\d.]+$/.test(value)
  if (isWeak || isNumber || kind === 'private-key') return hideValue(value, kind, 'random', hide)
  // In code, `token = "comma"` is everyday; a password, a key or a setting in capitals may well be a word.
  const mayBeWord = kind !== 'token' || name === name.toUpperCase()
  return hideValue(value, kind, scope === 'any' && !mayBeWord ? 'non-word' : scope, hide)
}

/** A secret's name in a text, with what surrounds it. */
interface Mention extends SecretName {
  name: string
  before: string
  after: string
}

/** A value, and where it starts in the text after its name. */
interface Assigned {
  value: string
  offset: number
  scope: Suspicion
}

const MAX_BEFORE = 40
const MAX_VALUE = 8000

/** The value at the start of a text: in quotes, or up to the first character that ends a word. */
function readValue(text: string): { value: string; quote: string; rest: string } | undefined {
  const [match, quote = '', quoted, bare] =
    /^(?:(\\?["'])([^\s"']+?|[a-z ]{19,220})\1|([^\s"'`\\;&|<>(){}[\],\u0080-\uffff]+))/.exec(text) ?? []
  const value = quoted ?? bare
  return match && value ? { value, quote, rest: text.slice(match.length, match.length + 4) } : undefined
}

const startsLine = (before: string): boolean => /(?:^|\n|\\n)[ \t+-]*(?:export )?$/.test(before)

/** Without quotes a value may be an expression, or the next word of a command line. */
function bareScope({ before, kind }: Mention, separator: string, value: string, rest: string): Suspicion | undefined {
  if (/^[([{]/.test(rest) || /^[=:]/.test(value)) return undefined
  if (separator === ' ') return 'any'
  if (separator === '=') return /^(?:[,)]|\\(?![nr]))/.test(rest) ? 'random' : 'any'
  if (/^[!*]?[A-Za-z_][\w?!]{0,40}(?:\.[A-Za-z_][\w?!]{0,40}){1,8}$/.test(value)) return undefined
  const fillsLine = separator.startsWith(':') && startsLine(before) && /^(?:\r?\n|\\[rn]|$| +#)/.test(rest)
  if (fillsLine && kind === 'password' && /\d\d/.test(value)) return 'any'
  const isName = /^[a-z]+\d*(?:[A-Z_][a-z]+\d*){1,8}$/.test(value) || (/^[,;)<]/.test(rest) && /^\w+$/.test(value))
  if (isName) return 'random'
  return fillsLine && !/^[A-Z][a-z]/.test(value) ? 'any' : 'non-word'
}

/** A line of an env or YAML file, whose unquoted value may hold any punctuation. */
function wholeLine({ name, before, after, kind }: Mention): Assigned | undefined {
  const [, lead, value] = /^(=|: )([^\s"'`\\]+|[a-z ]{19,220})(?=\r?\n|\\[rn]|$)/.exec(after) ?? []
  if (!lead || !value || !startsLine(before)) return undefined
  const isGenerated = !/[,;({]$/.test(value) && isRandom(value)
  // People put a digit and a symbol in a password. In code, an expression starts with a plain name.
  const isSetting = lead === '=' && name === name.toUpperCase()
  const isMadeUp = kind === 'password' && /\d/.test(value) && (isSetting ? /[@!#%^]/ : /^\w+[@#%^]/).test(value)
  const isPunctuated = /[;&|<>(){}[\],]/.test(value) && (isGenerated || isMadeUp)
  return isPunctuated || isPhrase(value, kind) ? { value, offset: lead.length, scope: 'any' } : undefined
}

/** `NAME=value`, `"name": "value"`, `--name value`, `<name>value</name>` and the like. */
function directValue(mention: Mention): Assigned | undefined {
  const { name, before, after } = mention
  const [lead, separator] =
    /^(?:\\?["']\]?)?(=|[ \t]{1,40}(?::=|=>?)[ \t]{0,8}|:[ \t]{0,40}|： ?|>| (?!-|[A-Za-z_.]{1,40}=[^=\s]))/.exec(
      after,
    ) ?? []
  const read = lead && readValue(after.slice(lead.length))
  if (!read || !separator) return undefined
  const { value, quote, rest } = read
  const isSetting = name[0] === '-' || /\b(?:login \S+\s+|(?:set|setx|config|ENV) (?:\S*[/:])?)$/i.test(before)
  if ((separator === ' ' && !isSetting) || (separator === '>' && !rest.startsWith('</'))) return undefined
  const scope = quote || separator === '>' ? 'any' : bareScope(mention, separator, value, rest)
  if (!scope) return undefined
  // In `env -u --password reboot` the flag is itself a value, and the word after it runs.
  const mayRun = separator === ' ' && (!name.startsWith('--') || /\s-\w $/.test(before))
  return { value, offset: lead.length + quote.length, scope: mayRun ? 'non-word' : scope }
}

/** What may stand between a name and its value, other than a plain separator. */
function linksFor({ name, before, kind }: Mention): RegExp[] {
  const links = [
    /^\??: ?[\w&'[\]|. ]{1,30}= ?(?=["'])/, // api_key: str = "…"
    /^["']?[\])]? (?:\|\||\?\?|\?:|or) (?=["'])/, // env.SECRET || "…"
    /^\\?["']?,?(?:\s|\\n){1,60}\\?["']?(?:value|Value|Parameter[Vv]alue)\\?["']? ?[:=] ?/, // name: SECRET, value: …
    /^" \{[^{}]{0,200}?\bdefault *= (?=")/, // variable "secret" { default = "…" }
    /^: [|>]-?\r?\n {1,40}(?=\S{1,200}(?:\r?\n|$))/, // a YAML block of one word
    /^ (?:--body|--value|-b)[ =]/, // gh secret set SECRET --body …
  ]
  if (before.endsWith('${')) links.push(/^:?[-=]/)
  if (/\(["']#?$/.test(before)) links.push(/^["'], ?(?:default ?[=:] ?)?(?=["'])/)
  if (/^(?:set|with)|^password$/i.test(name.split('.').at(-1) ?? '')) links.push(/^\((?=["'])/)
  if (kind !== 'token')
    links.push(
      /^(?:(?: (?:for|of) \S{1,30})? (?:is|was|to):? | ?(?:是|为|改成|改为)[:：]? ?|:\*\* |\*\*: |(?<!\w): (?=`))`?/,
    )
  if (kind === 'password' && before.endsWith('| ')) links.push(/^ {1,40}\| /)
  if (kind === 'password' && startsLine(before)) links.push(/^[ \t]{1,40}(?=\S{1,200}(?:\r?\n|$))/)
  if (/[^ -~]$/.test(name)) links.push(/^ /)
  return links
}

function linkedValue(mention: Mention): Assigned | undefined {
  for (const link of linksFor(mention)) {
    const lead = link.exec(mention.after)?.[0]
    const read = lead && readValue(mention.after.slice(lead.length))
    if (!read || read.rest.startsWith('(')) continue
    const value = read.quote ? read.value : read.value.replace(/[.:?]$/, '')
    const isField = /value|default/i.test(lead) || mention.before.endsWith('${')
    const offset = lead.length + read.quote.length
    if (isPhrase(value, mention.kind) || (isField && !/^[A-Z_]+$/.test(value))) return { value, offset, scope: 'any' }
    if (/\d/.test(value) && value.length >= 6) return { value, offset, scope: 'non-word' }
  }
  return undefined
}

/** The variables and scripts that a text uses, whose values may therefore be commands. */
function usesIn(text: string): { expanded: Set<string | undefined>; run: Set<string | undefined> } {
  const expansions = text.matchAll(
    /(-p ?|:|password[= ])?"?(?:\$env:|\$\{?|%|printenv |env(?:iron)?[.([]["']?)(\w+)(?!\w|:?[-=]\w)/gi,
  )
  const commands = text.matchAll(
    /(?:^|[;&|(\n]|\b(?:sudo|eval|exec|env|xargs|nohup|time|command|source|then|do|(?:ba|z)?sh(?: -c)?) )[ "']{0,4}(?:\.\/)?\$\{?(\w+)|\b(?:run|yarn|pnpm|make|just) ([\w:-]+)|\$\{?(\w+)["}]{0,2} ?\| ?(?:ba|z)?sh\b/g,
  )
  return {
    expanded: new Set(Array.from(expansions, ([, asPassword, name]) => (asPassword ? undefined : name))),
    run: new Set(Array.from(commands, ([, variable, script, piped]) => variable ?? script ?? piped)),
  }
}

/** Whether the name at this place is that of an alias or a package script. */
function namesCommand(text: string, at: number, name: string): boolean {
  const before = text.slice(Math.max(0, at - 2000), at)
  const scripts = before.lastIndexOf('"scripts')
  const isScript = scripts >= 0 && before.endsWith('"') && !before.includes('}', scripts)
  return isScript || name.startsWith('alias.') || before.endsWith('alias ')
}

/** Each name in a text that announces a secret, and where it ends. */
function* mentionsIn(text: string): Generator<Mention & { end: number }> {
  for (const { 0: word, index } of text.matchAll(
    /\\[nrt]|(?:api|access|secret|seed) (?:key|phrase)\b|[\w.-]+|密码|[密秘]钥|口令|令牌|助记词/gi,
  )) {
    const secret = word.length <= 80 && secretName(word)
    if (!secret) continue
    const end = index + word.length
    const before = text.slice(Math.max(0, index - MAX_BEFORE), index)
    yield { ...secret, name: word, end, before, after: text.slice(end, end + MAX_VALUE) }
  }
}

export function hideAssignments(text: string, hide: Hide): string {
  let uses: ReturnType<typeof usesIn> | undefined
  let hidden = ''
  let done = 0
  for (const mention of mentionsIn(text)) {
    const { name, end } = mention
    if (end <= done) continue
    for (const find of [wholeLine, linkedValue, directValue]) {
      const assigned = find(mention)
      if (!assigned) continue
      const { value, offset } = assigned
      let { scope } = assigned
      if (!(isMixedCase(value) && isRandom(value))) {
        uses ??= usesIn(text)
        // `$1` and `$2` can run a flag's value by its place.
        const variables = name[0] === '-' ? ['1', '2'] : [name]
        const isWords = isWord(value) || value.includes(' ')
        if (scope === 'any' && isWords && variables.some((each) => uses?.expanded.has(each))) scope = 'non-word'
        if (uses.run.has(name) || namesCommand(text, end - name.length, name)) scope = 'random'
      }
      const shown = hideNamed(name, value, scope, hide)
      if (shown === value) continue
      hidden += text.slice(done, end + offset) + shown
      done = end + offset + value.length
      break
    }
  }
  return hidden + text.slice(done)
}
