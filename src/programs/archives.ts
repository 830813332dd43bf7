// Programs that pack, unpack, encrypt and decrypt files.
import type { Subject } from '../match/pattern.ts'
import { restate } from './arguments.ts'
import { isRemote } from './copies.ts'
import type { Call, Handler, Shell, Spec } from './spec.ts'
import { anyIn, fromAll, joined, known, originMask, pieces, textsOf, unknown, type Value, withText } from './value.ts'

const TAR_CODE = '-I --to-command -F --rsh-command'

function createTar(call: Call, shell: Shell, inner: Shell, archive: Value): Value {
  const exclude = call.has('-X --exclude-vcs-ignores') ? ['*'] : textsOf(call.values('--exclude'))
  const content = unknown(fromAll(call.operands.map((file) => inner.read(file, { whole: 'copy', exclude }))))
  if (call.has('--remove-files'))
    for (const file of call.operands) inner.remove(file, { recursive: true, change: { kind: 'prune' } })
  if (isRemote(archive)) {
    shell.contact(archive)
    shell.send(content)
  } else shell.write(archive, content)
  return content
}

const tar: Handler = (call, shell) => {
  const [first, ...rest] = call.args
  // In the old style the first word is a cluster of options with no dash.
  if (first && /^[a-zA-Z]+$/.test(first.text))
    return restate(shell, [known(call.program), known(`-${first.text.replace(/f(.+)/, '$1f')}`), ...rest])
  const preset = pieces(shell.assigned('TAR_OPTIONS') ?? known(''), ' ')
  if (preset.length > 0)
    return restate(shell.inner({ env: [['TAR_OPTIONS', known('')]] }), [known(call.program), ...preset, ...call.args])

  for (const code of call.values(TAR_CODE)) shell.run(code)
  for (const action of call.values('--checkpoint-action'))
    shell.run(withText(action, action.text.replace(/^exec=/, '')))
  const [archive = known('-')] = call.values('-f')
  const inner = shell.inner({ cd: call.values('-C') })
  if (call.has('-c -r -u')) return createTar(call, shell, inner, archive)
  const content = unknown(shell.read(archive).from)
  const members = call.operands.length > 0 ? call.operands : [anyIn(known('.'))]
  if (!call.has('-x') || call.has('-O')) return content
  for (const member of members) inner.write(member)
  return content
}

/** Packs the operands from `first` on. Those after `-x` are left out. */
function pack(call: Call, shell: Shell, first: number): { files: Value[]; output: Value } {
  const end = call.options.find(({ names }) => names[0] === '-x')?.at ?? call.args.length
  const [archive, ...files] = call.between(0, end).operands.slice(first)
  if (call.has('-@')) files.push(...pieces(shell.stdin, '\n'))
  const exclude = textsOf(call.between(end).operands)
  const contents = files.map((file) => shell.read(file, { whole: 'copy', exclude }))
  const content = unknown(fromAll(contents))
  if (archive) shell.write(archive, content)
  return { files, output: archive?.text === '-' ? content : unknown() }
}

const zip: Handler = (call, shell) => {
  const { files, output } = pack(call, shell, 0)
  if (call.has('-m')) for (const file of files) shell.remove(file, { recursive: true, moved: true })
  return output
}

/** After the archive, `-l` names a member, and the rest is unpacked. A second `-` in an option cancels it. */
const optionsHold = (line: Subject): boolean =>
  line.options.every(({ at }) => at < (line.words[0]?.at ?? Infinity) && /^-\w+$/.test(line.command.args[at] ?? ''))

const unzip: Handler = (call, shell) => {
  const content = call.operands[0] && shell.read(call.operands[0])
  const [folder = known('.')] = call.values('-d')
  if (!call.has('-l -t -p -v -z -Z -c -h')) shell.write(anyIn(folder))
  return content && unknown(content.from)
}

/** A compressor that names its files with `suffix`, or with none its counterpart that unpacks. */
function compressor(suffix?: string, keepsInput = false): Spec {
  const follow: Handler = (call, shell) => {
    const unpacks = !suffix || call.has('-d')
    const packed = fromAll([shell.stdin, ...call.operands.map((file) => shell.read(file))])
    for (const file of call.has('-c -l -t') ? [] : call.operands) {
      const name = unpacks ? file.text.replace(/\.\w+$/, '') : file.text + (call.values('-S')[0]?.text ?? suffix)
      shell.write(call.values('-o')[0] ?? withText(file, name), unknown(packed & ~originMask('decoded')))
      if (!keepsInput && !call.has('-k')) shell.remove(file, { moved: true })
    }
    return unknown(packed | (unpacks ? originMask('decoded') : 0))
  }
  return { options: '-S/--suffix= -o= -d/--decompress -c/--stdout -l/--list -t/--test -k/--keep', follow }
}

const openssl: Handler = (call, shell) => {
  const verb = call.operands[0]?.text ?? ''
  // Certificates and requests are public, whatever their files are called.
  const showsInput = /^(enc|base64|aes|rsa$|pkey$|ec$|pkcs)/.test(verb) && !call.has('-pubout -noout')
  const input = joined([shell.stdin, ...(showsInput ? call.values('-in') : []).map((file) => shell.read(file))])
  const output = unknown(input.from | (call.has('-d') ? originMask('decoded') : 0))
  if (verb === 's_client') {
    shell.send(input)
    output.from |= originMask('download')
  }
  for (const file of call.values('-out -keyout')) shell.write(file, output)
  return output
}

export const archives = (): Record<string, Spec> => ({
  tar: {
    aliases: 'gtar bsdtar',
    options: `-f/--file= -C/--directory= -T= -X/--exclude-from= --exclude= -I/--use-compress-program= --to-command=
      -F/--info-script/--new-volume-script= --rsh-command= -c/--create -r/--append -u/--update -x/--extract/--get
      -t/--list -O/--to-stdout`,
    readonly: ['-t only:-f|-v|-z|-j|-J', 'tf|tvf|tzf|tvzf|tzvf|tjf|tJf only:'],
    readonlyOnly: '!text:/:/',
    follow: tar,
  },
  zip: { options: '-P= -m/--move', follow: zip },
  '7z 7za 7zz': { follow: (call, shell) => (call.operands[0]?.text === 'a' ? pack(call, shell, 1).output : undefined) },
  unzip: {
    options: '-d= -P= -p',
    // Members must be named in full, so that one with a secret file's name is seen.
    readonly: ['-l|-t|-Z only:-q|-v|-1', String.raw`* * -p only:-q !text:/[*?[\\]/`],
    readonlyIf: optionsHold,
    follow: unzip,
  },
  gzip: { ...compressor('.gz'), readonly: ['-l|-t|-c only:-d|-v'] },
  gunzip: { ...compressor(), readonly: ['-l|-t|-c only:-v'] },
  bzip2: compressor('.bz2'),
  xz: compressor('.xz'),
  zstd: compressor('.zst', true),
  unzstd: compressor(undefined, true),
  'bunzip2 unxz': compressor(),
  'gpg gpg2 age': {
    options: '-r= -u= -i= -o/--output= -d/--decrypt',
    printsSecret: ['--export-secret-keys|--export-secret-subkeys'],
    files: { reads: '-i', writes: '-o', decodes: '-d', quiet: '--import --verify' },
  },
  openssl: {
    options: '-in= -out= -keyout= -connect= -passin= -subj= -config= -key= -days=',
    singleDash: true,
    follow: openssl,
  },
})
