import { has, parseOptions, valuesOf } from './options.ts'
import { baseName } from './paths.ts'
import type { Handler, Run, Scope } from './scope.ts'
import { execute, runShell } from './shell.ts'
import { among, table } from './table.ts'
import { contact, read, readSecrets, write } from './trace.ts'
import { bits, fromAll, known, pieces, retext, unknown, type Value } from './value.ts'
import { guessInner } from './wrappers.ts'

/** How an HTTP client takes its arguments. Options are space-separated lists. */
interface Client {
  takes: string
  /** Their value is sent, or the file that it names after `@`. */
  data: string
  uploads: string
  output: string
  /** Options with which it saves under the URL's own name; `true` means always. */
  saves: string | true
  folder: string
  writes?: string
}

const CURL: Client = {
  takes: `-H --header -X --request -u --user -A --user-agent -e --referer -b --cookie -m --max-time --connect-timeout -w
    --write-out -x --proxy --proxy-header --retry --retry-delay --retry-max-time --cacert --cert -E --key -K --config --resolve
    -r --range -C --proto --max-redirs --limit-rate --oauth2-bearer --unix-socket --url --noproxy --interface`,
  data: '-d --data --data-binary --data-raw --data-ascii --data-urlencode --json -F --form',
  uploads: '-T --upload-file',
  output: '-o --output',
  saves: '-O --remote-name --remote-name-all',
  folder: '--output-dir',
  writes: '-D --dump-header -c --cookie-jar --trace --trace-ascii --stderr',
}

const WGET: Client = {
  takes: '--header -U --user-agent -T --timeout -t --tries --user --password --method -e -i -l -w -A -R',
  data: '--post-data --body-data',
  uploads: '--post-file --body-file',
  output: '-O --output-document',
  saves: true,
  folder: '-P --directory-prefix',
  writes: '-o --output-file -a',
}

const HTTPIE: Client = {
  takes: '-a --auth -A',
  data: '--raw',
  uploads: '',
  output: '-o --output',
  saves: '-d --download',
  folder: '',
}

const download = (): Value => unknown(bits('download'))

function send({ trace }: Scope, values: Value[]): void {
  trace.sends |= fromAll(values) & ~bits('input', 'download', 'decoded')
}

/** What a request field sends: itself, and the file in `@file` or `name=@file`. */
function field(scope: Scope, value: Value): Value[] {
  const files = /^(?:[\w.[\]-]*[:=]{0,2})[@<]([^;]+)/.exec(value.text)?.[1]
  return [value, ...(files ? pieces(retext(value, files), ',').map((file) => read(scope, file)) : [])]
}

function fetchWith({ args, scope }: Run, client: Client): Value {
  const { saves, ...valued } = client
  const options = parseOptions(args, Object.values(valued).join(' '))
  let urls = [...options.operands, ...valuesOf(options, '--url')]
  const fields = valuesOf(options, client.data)
  if (client === HTTPIE) {
    const [url, ...items] = urls.filter(({ text }) => !/^[A-Z]+$/.test(text))
    urls = url ? [url] : []
    fields.push(scope.stdin, ...items.filter(({ text }) => !/^[\w-]+:[^=]/.test(text)))
  }
  send(scope, [...urls, ...fields.flatMap((value) => field(scope, value))])
  for (const file of valuesOf(options, client.uploads)) send(scope, [read(scope, file)])
  // A token in a header is how APIs are called, but a whole file or environment there is a leak.
  send(scope, [unknown(fromAll(args) & bits('secret-file', 'environment'))])
  for (const file of valuesOf(options, client.writes)) write(scope, file)
  for (const proxy of valuesOf(options, '-x --proxy')) contact(scope, proxy)
  const content = download()
  for (const url of urls) {
    if (/^file:/i.test(url.text))
      content.from |= read(scope, retext(url, url.text.replace(/^file:(\/\/[^/]*)?/i, ''))).from
    else contact(scope, url)
  }
  const outputs = valuesOf(options, client.output)
  if (outputs.length === 0 && (saves === true ? !has(options, '--spider') : has(options, saves))) {
    const folder = valuesOf(options, client.folder)[0]?.text ?? '.'
    for (const url of urls)
      outputs.push(known(`${folder}/${baseName(url.text.replace(/[?#].*/s, '')) || 'index.html'}`))
  }
  for (const file of outputs) write(scope, file, content)
  return outputs.length === 0 || outputs.some(({ text }) => text === '-' || text === '/dev/stdout')
    ? content
    : known('')
}

function socket({ args, scope }: Run): Value {
  const options = parseOptions(args, '-e -c --exec --sh-exec -p -w -s -i -q -x')
  if (options.operands[0] && !has(options, '-l')) contact(scope, options.operands[0])
  // The other end gets to drive the program.
  if (has(options, '-e -c --exec --sh-exec')) execute(scope, download())
  send(scope, [scope.stdin])
  return download()
}

function socat({ args, scope }: Run): Value {
  for (const address of parseOptions(args).operands) {
    const [, kind = '', rest = ''] = /^(?:([\w-]+):)?([^,]*)/.exec(address.text) ?? []
    const operand = retext(address, rest.replace(/["'\\]/g, ''))
    if (/^(exec|system)$/i.test(kind)) runShell({ ...scope, stdin: download() }, operand)
    else if (/^(g?open|file|)$/i.test(kind)) send(scope, [read(scope, operand)])
    else if (/^(tcp|udp|openssl|ssl)[46]?(-connect)?$/i.test(kind)) contact(scope, operand)
  }
  return download()
}

/** Programs that fetch from the network or send to it. */
export const networkHandler = table<Handler>(() => ({
  'curl curlie': (run) => fetchWith(run, CURL),
  'wget wget2 aria2c': (run) => fetchWith(run, WGET),
  'http https xh xhs fetch lynx': (run) => fetchWith(run, HTTPIE),
  'nc ncat netcat telnet': socket,
  socat,
  'mail mailx sendmail mutt ftp sftp lftp'({ args, scope }) {
    const attached = valuesOf(parseOptions(args, '-a -A -s'), '-a -A').map((file) => read(scope, file))
    send(scope, [scope.stdin, ...args, ...attached])
    return unknown()
  },
  'aws gsutil gcloud az azcopy rclone s3cmd mc gh glab croc wormhole'(run) {
    const { args, scope } = run
    if (args[1]?.text === 'ssh') return guessInner(run)
    const verb = args.findIndex(({ text }) =>
      among('cp mv sync copy copyto put put-object upload gist snippet send', text),
    )
    const end = among('cp mv sync copy copyto', args[verb]?.text ?? '') ? verb + 2 : undefined
    if (verb >= 0) send(scope, readSecrets(scope, args.slice(verb + 1, end)))
    return args[0]?.text === 'api' || (verb >= 0 && args.at(-1)?.text === '-') ? download() : undefined
  },
  'dig nslookup host ping'({ args, scope }) {
    send(scope, args)
    return download()
  },
}))
