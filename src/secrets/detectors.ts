import { hideAssignments, NAME_HINTS } from './names.ts'
import { type Certainty, type Hide, hideValue, isRandom } from './values.ts'

/** One way to find secrets. It runs, and compiles its pattern, only on text that holds a hint in lower case. */
export interface Detector {
  hints: string[]
  apply(text: string, hide: Hide): string
}

/** Where a word starts. In JSON text that is also after an escaped line break. */
const START = String.raw`(?<!\w(?<!\\[nrt]))`

/** A token known by its issuer's prefix. A name such as `sk-fading-circle` has too few digits to be one. */
const issued = (kind: string, hints: string[], pattern: RegExp): Detector => ({
  hints,
  apply: (text, hide) =>
    text.replace(new RegExp(START + pattern.source, 'g'), (token) =>
      /\d{4}|[A-Z].?[A-Z\d]/.test(token) || isRandom(token) ? hide(token, kind) : token,
    ),
})

/** A secret known by what precedes it, which is the pattern's first group. */
const placed = (kind: string, certainty: Certainty, hints: string[], pattern: RegExp): Detector => ({
  hints,
  apply: (text, hide) => text.replace(pattern, (_, lead, value) => lead + hideValue(value, kind, certainty, hide)),
})

/** A password that follows an option of some programs. */
const given = (programs: string, option: string): Detector => ({
  hints: programs.split(' ').map((name) => `${name} `),
  apply(text, hide) {
    const lead = String.raw`${START}(?<![.-])(?:${programs.replaceAll(' ', '|')}) (?:[^\n;|&]{0,200}? )?${option}["']?`
    return placed('password', 'words too', [], new RegExp(`(${lead})([^\\s"';&|<>()]+)`, 'g')).apply(text, hide)
  },
})

/** Only lines of base64 go, so that commands placed between the markers stay. */
function hideKeyLines(body: string, hide: Hide): string {
  let afterFullLine = false
  const hidden = body.replace(/\\[rn]|[A-Za-z\d+/]+={0,2}/g, (run) => {
    // An escaped line break, a line number or a diff's plus sign.
    if (/^(?:\\.|\d+|\+)$/.test(run)) return run
    const isLastLine = afterFullLine && run.length % 4 <= (run[0] === '+' ? 1 : 0) && /[A-Z=]/.test(run)
    afterFullLine = run.length >= 32 && (isRandom(run) || run.includes('AAAA'))
    return afterFullLine || isLastLine ? hide(run, 'private-key') : run
  })
  return hidden.replace(/\[REDACTED:private-key\](?:\s|\\[rn]){1,40}(?=\[REDACTED:private-key\])/g, '')
}

/** The end marker may have been cut off. */
const hidePrivateKeys = (text: string, hide: Hide): string =>
  text.replace(
    /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,8}-----)([\s\S]*?)(?=-----|$)/g,
    (_, begin, body) => begin + hideKeyLines(body, hide),
  )

const hideCookies = (text: string, hide: Hide): string =>
  text.replace(/cookie: [^\n"']+/gi, (header) =>
    header.replace(/=([\w.%+/=:-]+)/g, (_, value) => `=${hideValue(value, 'token', 'if random', hide)}`),
  )

/** From the most to the least specific, since the first to find a secret names its kind. */
export const detectors = (): Detector[] => [
  { hints: ['private key'], apply: hidePrivateKeys },
  issued('api-key', ['sk-', 'k_live_', 'k_test_'], /(?:sk-|[sr]k_(?:live|test)_)[\w-]{8,}/),
  issued('aws-key', ['akia', 'asia'], /A[KS]IA[A-Z\d]{16}\b/),
  issued('cloud-key', ['aiza', 'ya29.', 'ltai', 'akid'], /(?:AIza|ya29\.|LTAI|AKID)[\w-]{12,}/),
  issued('github-token', ['ghp_', 'gho_', 'ghu_', 'ghs_', 'ghr_', '_pat_'], /(?:gh[pousr]|github_pat)_\w{16,}/),
  issued('slack-token', ['xox', 'xapp-'], /(?:xox[a-z]|xapp)-[\w-]{10,}/),
  issued('token', ['glpat-', 'pypi-', 'whsec_', 'hvs.'], /(?:glpat-|pypi-Ag|whsec_|hvs\.)[\w-]{16,}/),
  issued('token', ['dop_v1', 'pat_', 'sbp_', 'age-secret'], /(?:dop_v1_|dckr_pat_|shpat_|sbp_|AGE-SECRET-)[\w-]{16,}/),
  issued('token', ['sg.'], /SG\.[\w-]{22}\.[\w-]{16,}/),
  issued('token', ['npm_', 'hf_', 'gsk_', 'xai-'], /(?:npm_|hf_|gsk_|xai-)[A-Za-z\d]{30,}/),
  issued('jwt', ['.eyj'], /(?<!-)eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/),
  placed('token', 'if random', ['slack.com', '/webhooks/'], /(slack\.com\/services\/|\/api\/webhooks\/)([\w/-]+)/g),
  placed('token', 'if random', ['telegram'], /(\/bot\d+:)([\w-]+)/g),
  placed('password', 'words too', ['@'], /(:\/\/[^\s:/@"']{0,100}:)([^\s/"'`[\]]{1,200})(?=@[\w[])/g),
  placed('token', 'if random', ['@'], /(:\/\/)([\w-]+)(?=@|:x-oauth)/g),
  placed(
    'token',
    'unless a word',
    ['authorization'],
    /(authorization[\\"']{0,2}[:=] ?[\\"']{0,2}\w{3,12} )([\w.~+/=:-]+)/gi,
  ),
  placed('token', 'unless a word', ['bearer '], /(Bearer )([\w.~+/=-]{8,})/g),
  placed('token', 'if random', ['basic '], /(^Basic )([\w+/=]+$)/g),
  { hints: ['cookie: '], apply: hideCookies },
  given('curl', String.raw`(?:-u ?|--user[ =])["']?[\w.@-]*:`),
  given('mysql mysqldump mysqladmin mysqlsh mysqlimport mysqlcheck mariadb mariadb-dump', '-p'),
  given('sshpass', '(?<=sshpass )-p ?'),
  given('login mongosh mongodump mongorestore', '-p '),
  given('redis-cli', '-a '),
  given('sqlcmd zip unzip', '-P '),
  given('ldapsearch ldapmodify', '-w '),
  given('openssl', 'pass:'),
  placed('password', 'words too', ["password '", 'identified by'], /((?:PASSWORD|IDENTIFIED BY) ')([^\s']+)(?=')/gi),
  { hints: NAME_HINTS, apply: hideAssignments },
]
