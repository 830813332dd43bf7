import { hideAssignments } from './assignments.ts'
import { NAME_HINT } from './names.ts'
import { hideNearSecretWords, hideRandomSettings } from './random-values.ts'
import { decodedBase64, type Hide, hideValue, isRandom, type Suspicion } from './values.ts'

/** One way to find secrets. It runs, and compiles its pattern, only on text that holds a hint in lower case. */
export interface Detector {
  hints: (string | RegExp)[]
  apply(text: string, hide: Hide): string
}

/** Where a word starts. In JSON text that is also after an escaped line break. */
const START = String.raw`(?<!\w(?<!\\[nrt]))`

/** A token known by its issuer's prefix. A name such as `sk-fading-circle` has too few digits to be one. */
const byPrefix = (kind: string, hints: string[], pattern: RegExp): Detector => ({
  hints,
  apply: (text, hide) =>
    text.replace(new RegExp(START + pattern.source, 'g'), (token) =>
      /\d{4}|[A-Z].?[A-Z\d]/.test(token) || isRandom(token) ? hide(token, kind) : token,
    ),
})

/** A secret known by what precedes it, which is the pattern's first group. */
const byContext = (kind: string, scope: Suspicion, hints: string[], pattern: RegExp): Detector => ({
  hints,
  apply: (text, hide) => text.replace(pattern, (_, lead, value) => lead + hideValue(value, kind, scope, hide)),
})

/** The rest of one command. It goes on after a backslash at a line's end, and past an `&` inside a URL. */
const ARGUMENTS = String.raw`(?:[^\n;|&]|(?<=\\\r?)\n|&(?=\w+=)){0,400}?`

/** A password that follows an option of some programs. */
const byOption = (programs: string, option: string): Detector => ({
  hints: programs.split(' ').map((name) => `${name} `),
  apply(text, hide) {
    const lead = String.raw`${START}(?<![.-])(?:${programs.replaceAll(' ', '|')}) (?:${ARGUMENTS}\s)?${option}["']?`
    return byContext('password', 'any', [], new RegExp(`(${lead})([^\\s"';&|<>()]+)`, 'g')).apply(text, hide)
  },
})

const isKeyLine = (run: string): boolean =>
  run.length >= 32 && (isRandom(run) || run.includes('AAAA') || run.replace(/[^A-Z]/g, '').length >= 16)

/** Only lines of base64 go, so that commands placed between the markers stay. */
function hideKeyLines(body: string, hide: Hide): string {
  let afterFullLine = false
  const hidden = body.replace(/\\[rn]|[A-Za-z\d+/]+={0,2}/g, (run) => {
    // An escaped line break, a line number or a diff's plus sign.
    if (/^(?:\\.|\d+|\+)$/.test(run)) return run
    const isLastLine = afterFullLine && run.length % 4 <= (run[0] === '+' ? 1 : 0) && /[A-Z=]/.test(run)
    afterFullLine = isKeyLine(run)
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

export const hideCookieValues = (cookies: string, hide: Hide): string =>
  cookies.replace(/=([\w.%+/=:-]+)/g, (_, value) => `=${hideValue(value, 'token', 'random', hide)}`)

const hideCookies = (text: string, hide: Hide): string =>
  text.replace(/(?:cookie["']?: ?["']?| (?:-b|--cookie) ["']?)[^\n"']+/gi, (header) => hideCookieValues(header, hide))

/** A password that `echo` or a here-string gives to a program that reads one. */
function hidePipedPasswords(text: string, hide: Hide): string {
  const reader = String.raw`(?:sudo (?:-\w+ ){0,3}-\w?S|(?:sudo )?(?:chpasswd|passwd|kinit|cryptsetup)\b|[^\n;|&]{0,100}?(?:--pass(?:word|phrase)-(?:stdin|fd)|--with-token|secret (?:set|put|create)|env add))`
  const value = String.raw`((?:[\w.-]{1,32}:)?)([^\s"'\\;&|<>()]{1,200})`
  const piped = String.raw`((?:echo|printf) (?:-\w+ |["']%s(?:\\n)?["'] )?["']?)${value}(\\n\3)?(?=(?:\\n)?["']? ?\| ?${reader})`
  const hereString = String.raw`((?:sudo -S|passwd|--password-stdin|--with-token)[^\n;|&<]{0,100}<<< ?["']?)${value}`
  // When sudo needs no password, a shell behind it would run that word.
  const scope = /sudo [^\n;|&]{0,100}\b(?:\w{0,2}sh|su|xargs)\b/.test(text) ? 'non-word' : 'any'
  const hideOne = (found: string, lead: string, _user: string, password: string) =>
    lead + found.slice(lead.length).replaceAll(password, () => hideValue(password, 'password', scope, hide))
  return text.replace(new RegExp(piped, 'g'), hideOne).replace(new RegExp(hereString, 'g'), hideOne)
}

/** The base64 values in a Kubernetes secret, whatever their names. */
function hideKubernetesData(text: string, hide: Hide): string {
  if (!/kind"?: "?Secret\b/.test(text)) return text
  return text.replace(/\bdata"?:(?: \{)?(?:\r?\n +"?[\w.-]+"?: "?[A-Za-z\d+/=]+"?,?(?=\r?\n|$))+/g, (block) =>
    block.replace(/(: "?)([A-Za-z\d+/=]{8,})/g, (_, lead, value) => lead + hideValue(value, 'token', 'non-word', hide)),
  )
}

/** A private key, or a URL with a password, in base64. */
const hideEncoded = (text: string, hide: Hide): string =>
  text.replace(/[A-Za-z\d+/]{24,}={0,2}/g, (run) => {
    const decoded = decodedBase64(run) ?? ''
    if (/^-----BEGIN [A-Z ]*PRIVATE KEY|^\{[^}]{0,400}"private_key"/.test(decoded)) return hide(run, 'private-key')
    return /^\w+:\/\/[^\s:/]*:[^\s@]+@\S+\n?$/.test(decoded) ? hide(run, 'password') : run
  })

/** Secrets that their own form gives away. */
export const issuerDetectors = (): Detector[] => [
  { hints: ['private key'], apply: hidePrivateKeys },
  byPrefix('api-key', ['sk-', 'k_live_', 'k_test_'], /(?:sk-|[sr]k_(?:live|test)_)[\w-]{8,}/),
  byPrefix('aws-key', ['akia', 'asia'], /A[KS]IA[A-Z\d]{16}\b/),
  byPrefix('cloud-key', ['aiza', 'ya29.', 'ltai', 'akid'], /(?:AIza|ya29\.|LTAI|AKID)[\w-]{12,}/),
  byPrefix('github-token', ['ghp_', 'gho_', 'ghu_', 'ghs_', 'ghr_', '_pat_'], /(?:gh[pousr]|github_pat)_\w{16,}/),
  byPrefix('slack-token', ['xox', 'xapp-'], /(?:xox[a-z]|xapp)-[\w-]{10,}/),
  byPrefix('token', ['glpat-', 'pypi-', 'whsec_', 'hvs.'], /(?:glpat-|pypi-Ag|whsec_|hvs\.)[\w-]{16,}/),
  byPrefix(
    'token',
    ['dop_v1', 'pat_', 'sbp_', 'age-secret'],
    /(?:dop_v1_|dckr_pat_|shpat_|sbp_|AGE-SECRET-)[\w-]{16,}/,
  ),
  byPrefix('token', ['sg.'], /SG\.[\w-]{22}\.[\w-]{16,}/),
  byPrefix('token', ['npm_', 'hf_', 'gsk_', 'xai-'], /(?:npm_|hf_|gsk_|xai-)[A-Za-z\d]{30,}/),
  byPrefix('jwt', ['.eyj'], /(?<!-)eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/),
  byPrefix('token', ['lin_api_', 'ntn_', 'pplx-', 'figd_'], /(?:lin_api_|ntn_|pplx-|figd_)[\w-]{30,}/),
  byPrefix('token', ['gocspx-', 'atatt', 'sntrys_', 'glsa_'], /(?:GOCSPX-|ATATT3|sntrys_|glsa_)[\w=+-]{24,}/),
  byContext('token', 'random', ['slack.com', '/webhooks/'], /(slack\.com\/services\/|\/api\/webhooks\/)([\w/-]+)/g),
  byContext('token', 'random', ['telegram'], /(\/bot\d+:)([\w-]+)/g),
]

/** From the most to the least specific, since the first to find a secret names its kind. */
export const detectors = (): Detector[] => [
  ...issuerDetectors(),
  // These hints are how "-----", "{", "postgres", "mysql", "mongo", "redis", "amqp" and "http" begin in base64.
  { hints: ['ls0tls', 'ewog', 'eyj0', 'cg9zdgdy', 'bxlzcw', 'bw9uz2', 'cmvkax', 'yw1xc', 'ahr0c'], apply: hideEncoded },
  { hints: ['secret'], apply: hideKubernetesData },
  byContext('password', 'any', ['@'], /(:\/\/[^\s:/@"']{0,100}:)([^\s/"'`[\]]{1,200})(?=@[\w[])/g),
  byContext('password', 'any', ['@tcp(', '@unix('], /(\w:)([^\s/"'`:]{1,200})(?=@(?:tcp|unix)\()/g),
  byContext(
    'password',
    'any',
    ['sqlplus ', 'oracle:'],
    /((?:sqlplus (?:-\w )?|thin:)\w{1,30}\/)([^\s/"'@]{1,200})(?=@)/g,
  ),
  byContext('password', 'non-word', [':5432:'], /(:5432:[\w*-]+:[\w-]+:)([^\s"']+)/g),
  byContext('token', 'random', ['@'], /(:\/\/)([\w-]+)(?=@|:x-oauth)/g),
  byContext(
    'token',
    'random',
    ['alchemy', 'infura', 'quiknode'],
    /((?:alchemy(?:api)?|infura|quiknode)\.\w+\/(?:ws\/)?(?:v\d\/)?)([\w-]+)/g,
  ),
  byContext(
    'token',
    'random',
    ['/hook/', '/hooks/catch/', 'incomingwebhook'],
    /(\/(?:hook\/|hooks\/catch\/\d+\/|IncomingWebhook\/))([\w-]+)/g,
  ),
  byContext('token', 'random', ['appid=', 'code=', 'ak='], /([?&](?:appid|code|ak)=)([\w=%-]+)/gi),
  byContext(
    'token',
    'non-word',
    ['authorization'],
    /(authorization[\\"']{0,2}[:=] ?[\\"']{0,2}\w{3,12} (?:\d+\|)?)([\w.~+/=:-]+)/gi,
  ),
  byContext('token', 'non-word', ['bearer '], /(Bearer (?:\d+\|)?)([\w.~+/=-]{8,})/g),
  byContext('token', 'non-word', ['basic '], /(^Basic )([\w+/=]{12,}$)/g),
  { hints: ['cookie', 'curl '], apply: hideCookies },
  byOption('curl', String.raw`(?:-[a-zA-Z]{0,5}[uU] ?|--(?:proxy-)?user[ =])["']?[\w.@-]*:`),
  byContext('api-key', 'random', ['curl '], /(\s(?:-[a-zA-Z]{0,5}u|--user) ["']?)([\w-]+)(?=:)/g),
  byOption('http https xh', String.raw`(?:-a|--auth) ["']?[\w.@-]*:`),
  byOption('smbclient rpcclient', String.raw`-U ?["']?[\w.@\\/-]*%`),
  byOption('mysql mysqldump mysqladmin mysqlsh mysqlimport mysqlcheck mariadb mariadb-dump obclient', '-p'),
  byOption('7z 7za rar unrar', '-p'),
  byOption('sshpass', '(?<=sshpass )-p ?'),
  byOption('login useradd usermod unlock-keychain', '-p '),
  byOption('mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell', '-p '),
  byOption('redis-cli valkey-cli', '-a '),
  byOption('sqlcmd bcp zip unzip mosquitto_pub mosquitto_sub ipmitool', '-P '),
  byOption('ldapsearch ldapmodify ldapadd add-generic-password', '-w '),
  byOption('openssl', '(?:pass:|-k )'),
  byOption('mongo', String.raw`-u \S+ -p `),
  byOption('lftp', String.raw`-u [\w.@-]+,`),
  byOption('net', String.raw`(?<=net )user [\w.-]+ `),
  byOption('ssh-keygen', '-N '),
  byOption('ossutil ossutil64 obsutil', '-k[ =]'),
  byOption('htpasswd', String.raw`(?:-\w*b\w* \S+|-\w*n\w*) [\w.@-]+ (?=\S+ *(?:$|[\n;&|>)]))`),
  byOption('rabbitmqctl', String.raw`(?:add_user|change_password) \S+ `),
  {
    hints: ['sudo -', 'passwd', '--pass', 'kinit', '--with-token', 'secret ', 'cryptsetup', 'env add'],
    apply: hidePipedPasswords,
  },
  byContext(
    'password',
    'any',
    ["password '", 'identified '],
    /((?:PASSWORD|IDENTIFIED (?:WITH \w+ )?BY) ')([^\s']+)(?=')/gi,
  ),
  byContext(
    'password',
    'non-word',
    ['auth', 'login('],
    /((?:auth ?= ?|Auth|\.login)\([^\n,()]{1,60}, ?["'])([^\s"']+)/g,
  ),
  byContext('password', 'non-word', ['securestring'], /(ConvertTo-SecureString (?:-String )?["'])([^\s"']+)/gi),
  { hints: [NAME_HINT], apply: hideAssignments },
  { hints: [NAME_HINT, 'assword', 'login', 'log in', 'creds', 'jwt', 'psk', '账号'], apply: hideNearSecretWords },
  { hints: [/(?:=|: )[\\"']{0,2}[\w+/-]{24}/], apply: hideRandomSettings },
]
