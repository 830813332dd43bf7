// Programs that fetch from the network or send to it. A request can carry data away or act, so only
// asking whether a server on this machine is up is read-only.
import { baseName } from '../base/paths.ts'
import { isWild } from '../base/wildcard.ts'
import { operandsIn, valuesIn } from '../match/command-line.ts'
import type { Subject } from '../match/pattern.ts'
import type { Arguments } from './arguments.ts'
import type { Call, Handler, Shell, Spec, When } from './spec.ts'
import { fromAll, known, originMask, pieces, unknown, type Value, withText } from './value.ts'

/** What an HTTP client's options mean. */
interface Client {
  /** Their value is sent, or the file that it names after `@`. */
  data: string
  uploads?: string
  output: string
  /** When it saves under the URL's own name, and where. */
  saves?: When
  folder?: string
  writes?: string
  proxy?: string
  /** When it prints the request, headers and all. */
  verbose: string
}

const download = (): Value => unknown(originMask('download'))

/** What a request field sends: itself, and the file in `@file` or `name=@file`. */
function sentBy(field: Value, shell: Shell): Value[] {
  const files = /^(?:[\w.[\]-]*[:=]{0,2})[@<]([^;]+)/.exec(field.text)?.[1]
  return [field, ...(files ? pieces(withText(field, files), ',').map((file) => shell.read(file)) : [])]
}

function outputFiles(call: Call, client: Client, urls: Value[]): Value[] {
  const named = call.values(client.output)
  if (named.length > 0 || !call.has(client.saves) || call.has('--spider')) return named
  const folder = call.values(client.folder)[0]?.text ?? '.'
  return urls.map((url) => known(`${folder}/${baseName(url.text.replace(/[?#].*/s, '')) || 'index.html'}`))
}

function request(call: Call, shell: Shell, client: Client, urls: Value[], fields: Value[] = []): Value {
  const sent = [...call.values(client.data), ...fields].flatMap((field) => sentBy(field, shell))
  shell.send(...urls, ...sent, ...call.values(client.uploads).map((file) => shell.read(file)))
  // A token in a header is how APIs are called, but a whole file or environment there is a leak.
  shell.send(unknown(fromAll(call.args) & originMask('secret-file', 'environment')))
  for (const file of call.values(client.writes)) shell.write(file)
  for (const proxy of call.values(client.proxy)) shell.contact(proxy)
  const content = download()
  for (const url of urls) {
    if (/^file:/i.test(url.text))
      content.from |= shell.read(withText(url, url.text.replace(/^file:(\/\/[^/]*)?/i, ''))).from
    else shell.contact(url)
  }
  const files = outputFiles(call, client, urls)
  for (const file of files) shell.write(file, content)
  const isPrinted = files.length === 0 || files.some(({ text }) => text === '-' || text === '/dev/stdout')
  const echoed = call.has(client.verbose) ? fromAll(call.args) & originMask('secret-value') : 0
  return isPrinted ? unknown(content.from | echoed) : known('', echoed)
}

const CURL: Client = {
  data: '-d --data-binary --data-raw --data-ascii --data-urlencode --json -F',
  uploads: '-T',
  output: '-o',
  saves: '-O --remote-name-all',
  folder: '--output-dir',
  writes: '-D -c --trace --trace-ascii --stderr',
  proxy: '-x',
  verbose: '-v',
}
const WGET: Client = {
  data: '--post-data --body-data',
  uploads: '--post-file --body-file',
  output: '-O',
  saves: true,
  folder: '-P',
  writes: '-o -a',
  verbose: '-d',
}

const httpie: Handler = (call, shell) => {
  const [url, ...items] = call.operands.filter(({ text }) => !/^[A-Z]+$/.test(text))
  const fields = [shell.stdin, ...items.filter(({ text }) => !/^[\w-]+:[^=]/.test(text))]
  const urls = url ? [withText(url, url.text.replace(/^:(?!\/\/)/, 'localhost:'))] : []
  return request(call, shell, { data: '--raw', output: '-o', saves: '-d', verbose: '-v' }, urls, fields)
}

const netcat: Handler = (call, shell) => {
  if (call.operands[0] && !call.has('-l')) shell.contact(call.operands[0])
  // The other end gets to drive the program.
  if (call.has('-e -c')) shell.runUnknown(download())
  shell.send(shell.stdin)
  return download()
}

const socat: Handler = ({ operands }, shell) => {
  for (const address of operands) {
    const [, kind = '', rest = ''] = /^(?:([\w-]+):)?([^,]*)/.exec(address.text) ?? []
    const operand = withText(address, rest.replace(/["'\\]/g, ''))
    if (/^(exec|system)$/i.test(kind)) shell.inner({ stdin: download() }).run(operand)
    else if (/^(g?open|file|)$/i.test(kind)) shell.send(shell.read(operand))
    else if (/^(tcp|udp|openssl|ssl)[46]?(-connect)?$/i.test(kind)) shell.contact(operand)
  }
  return download()
}

const sendsAll: Handler = (call, shell) => {
  shell.send(shell.stdin, ...call.args, ...call.values('-a -A').map((file) => shell.read(file)))
  return unknown()
}

const sendsArguments: Handler = ({ args }, shell) => {
  shell.send(...args)
  return download()
}

function logIn(own: Arguments, inner: Shell, outer: Shell): Shell {
  if (own.operands[0]) outer.contact(own.operands[0])
  outer.send(outer.stdin)
  for (const option of own.values('-o')) {
    const code = /^(?:proxy|local|remote|knownhosts)command[= ]+(.*)/is.exec(option.text)?.[1]
    if (code) inner.run(withText(option, code))
  }
  return inner.inner({ cd: [known(outer.place.home)] })
}

/** Some servers act on a GET, and some show secrets, so the path must be the root or a usual health check. */
const LOCAL_PROBE =
  /^(?:https?:\/\/)?(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?(?:(?:\/api)?(?:\/v\d)?\/(?:healthz?|health-?check|readyz?|livez?|ping|version))?\/?$/

/** A wildcard could become several words, and an attached value could hide an option (`-s#O`) or be misread (`-o=x`). */
const hasPlainOptions = ({ command, options }: Subject): boolean =>
  !options.some(({ value = '' }) => isWild(value)) &&
  command.args.every((arg) => arg[0] !== '-' || /^-[a-zA-Z]*\d*$|^--[a-z-]+$/.test(arg))

const probesLocalServer = (line: Subject): boolean =>
  hasPlainOptions(line) &&
  operandsIn(line).every(({ text }) => LOCAL_PROBE.test(text)) &&
  // The format can come from a file, and can send what follows to one.
  !valuesIn(line, '-w').some((format) => format[0] === '@' || format.includes('%output'))

const CURL_PROBE = `* only:-s|--silent|-S|--show-error|-f|--fail|-i|--include|-I|--head|-k|--insecure|-4|-6|-m|-w
  only:--connect-timeout|--retry|--retry-delay|--retry-connrefused|-X=GET|HEAD|-o=/dev/null`

const METADATA_TOKEN = ['*/iam/security-credentials*|*/service-accounts/*/token|*/identity/oauth2/token*']

const lastOperand = (line: Subject): string[] =>
  operandsIn(line)
    .slice(-1)
    .map(({ text }) => text)

const jumpHosts = (line: Subject): string[] => [
  ...valuesIn(line, '-J').flatMap((hops) => hops.split(',')),
  ...(line.command.args.includes('-N') ? lastOperand(line) : []),
]

/** For options that make a request go to a host which the call does not name. */
const hiddenBy = (options: string) => (line: Subject) => valuesIn(line, options).map(() => '$unknown')

export const network = (): Record<string, Spec> => ({
  curl: {
    aliases: 'curlie',
    family: 'http',
    options: `-X/--request= -H/--header= -d/--data= --data-binary= --data-raw= --data-ascii= --data-urlencode= --json=
      -F/--form= -T/--upload-file= -o/--output= -O/--remote-name --output-dir= -D/--dump-header= -c/--cookie-jar= --trace=
      --trace-ascii= --stderr= -u/--user= -A/--user-agent= -e/--referer= -b/--cookie= -m/--max-time= --connect-timeout=
      -w/--write-out= -x/--proxy= --proxy-header= --retry= --retry-delay= --retry-max-time= --cacert= -E/--cert= --key=
      -K/--config= --resolve= -r/--range= -C= --proto= --max-redirs= --limit-rate= --oauth2-bearer= --unix-socket= --url=
      --noproxy= --interface= --connect-to= --form-string= --max-filesize= --url-query= --aws-sigv4= --capath= --ciphers=
      --cert-type= --key-type= -U/--proxy-user= -z/--time-cond= -y/--speed-time= -Y/--speed-limit= --tls-max= -v/--verbose`,
    readonly: [CURL_PROBE],
    readonlyIf: probesLocalServer,
    printsSecret: METADATA_TOKEN,
    addresses: hiddenBy('-K --connect-to --resolve'),
    follow: (call, shell) => request(call, shell, CURL, [...call.operands, ...call.values('--url')]),
  },
  wget: {
    aliases: 'wget2 aria2c',
    options: `--header= -U/--user-agent= -T/--timeout= -t/--tries= --user= --password= --method= -e= -i/--input-file= -l= -w= -A= -R=
      --post-data= --body-data= --post-file= --body-file= -O/--output-document= -P/--directory-prefix= -o/--output-file= -a=
      --progress= --waitretry= --limit-rate= --read-timeout= --connect-timeout= --ca-certificate= --referer= --cut-dirs=`,
    describesItself: true,
    printsSecret: METADATA_TOKEN,
    addresses: hiddenBy('-i'),
    follow: (call, shell) => request(call, shell, WGET, call.operands),
  },
  'http https xh xhs fetch lynx': {
    family: 'http',
    options: '-a/--auth= -A= --raw= -o/--output= -d/--download -v/--verbose',
    follow: httpie,
  },
  'ssh autossh mosh': {
    options:
      '-b= -B= -c= -D= -E= -e= -F= -I= -i= -J= -L= -l= -m= -O= -o= -p= -Q= -R= -S= -W= -w= -t -T -q -v -A -n -f -4 -6',
    runsOn: 'another machine',
    addresses: jumpHosts,
    wraps: { idle: '-V -G -N', skip: 1, joins: true, shell: true, kind: 'indirect', enter: logIn },
  },
  'ssh-keygen': {
    options: '-f= -t= -C= -N= -b= -F= -R=',
    follow(call, shell) {
      if (!call.has('-y -l -F -R -e -L -Y')) for (const file of call.values('-f')) shell.write(file, unknown())
      return undefined
    },
  },
  'nc ncat netcat': {
    aliases: 'telnet',
    options: '-e/--exec= -c/--sh-exec= -p= -w= -s= -i= -q= -x= -z -v -n',
    readonly: ['localhost|127.0.0.1|::1 * $ -z only:-v|-n|-w'],
    readonlyIf: hasPlainOptions,
    follow: netcat,
  },
  socat: { follow: socat },
  'mail mailx sendmail mutt': { options: '-a= -A= -s=', follow: sendsAll },
  'ftp sftp lftp': { addresses: lastOperand, follow: sendsAll },
  'dig nslookup host': { follow: sendsArguments },
  ping: { addresses: lastOperand, follow: sendsArguments },
  'ssh-copy-id': { addresses: lastOperand },
})
