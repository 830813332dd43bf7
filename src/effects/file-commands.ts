import { followAwk } from './code.ts'
import { has, type Options, parseOptions, valuesOf } from './options.ts'
import { notePatch } from './patch.ts'
import { absolute, isFolder } from './paths.ts'
import { listingOf } from './run.ts'
import { cwdOf, type Handler, type Run } from './scope.ts'
import { runShell } from './shell.ts'
import { among, table } from './table.ts'
import { read, readSecrets, remove, search, streamOf, sweep, write } from './trace.ts'
import { bits, joined, known, retext, unknown, type Value } from './value.ts'
import { isSecretName } from './variables.ts'
import { withHome } from './words.ts'

/** What a program does with its operands. Options are space-separated lists; `true` means always. */
interface FileUse {
  /** The default is to read them; `in-out` reads the first and writes the rest. */
  operands?: 'write' | 'delete' | 'none' | 'in-out'
  /** The first operand is a pattern, a program or a mode, unless one of these options gives it. */
  lead?: string
  /** Options with a value, besides those in `lead`, `reads`, `writes` and `code`. */
  takes?: string
  reads?: string
  writes?: string
  code?: string
  recursive?: string | true
  /** Options with which the operands are also written. */
  inPlace?: string | true
  decodes?: string | true
  /** Options with which it shows nothing of the content. */
  quiet?: string | true
  /** Its output is all of its input, or some lines of it. */
  passes?: 'all' | 'lines'
  /** Follows its script: the leading operand, or else each argument and its input. */
  follow?: (run: Run, script: Value) => void
}

const GREP: FileUse = {
  lead: '-e --regexp -f --file',
  takes: '-A -B -C -m -d -D --include --exclude --exclude-dir --max-count --context',
  reads: '-f --file --exclude-from',
  recursive: '-r -R --recursive --dereference-recursive',
  quiet: '-q -l -L -c --quiet --count --files-with-matches',
  passes: 'lines',
}

function followSed({ scope }: Run, script: Value): void {
  for (const [whole, verb, rest] of script.text.matchAll(/(?:^|[;\n{/])[\d$,gp]{0,20}([wer]) +([^\n]+)/g)) {
    // This is the replacement of an `s` command.
    if (/\/[gip]?(;|$)/.test(rest as string) && whole[0] === '/') continue
    const operand = retext(script, rest as string)
    if (verb === 'e') runShell(scope, operand)
    else if (verb === 'w') write(scope, operand)
    else read(scope, operand)
  }
}

function followEditor({ scope }: Run, script: Value): void {
  for (const [, code, file] of script.text.matchAll(/^[+:]?(?:(?:sil\w* |[%r] ?|w )?!(.+)|wq?!? (\S+))/gm))
    if (code) runShell(scope, retext(script, code))
    else write(scope, withHome(scope, retext(script, file as string)))
}

const uses = table<FileUse>(() => ({
  'cat gcat': { passes: 'all' },
  'head tail': { takes: '-n -c --lines --bytes -s', passes: 'lines' },
  'grep egrep fgrep zgrep ggrep': GREP,
  'rg ag ack': {
    ...GREP,
    takes:
      '-A -B -C -m -g --glob --iglob -t --type -T --type-not -r --replace -j -M -E --max-count --max-depth --context --sort --color --ignore',
    code: '--pre',
    recursive: true,
    quiet: '-q -l -c --files --quiet --count --files-with-matches',
  },
  'sed gsed': { lead: '-e --expression -f --file', reads: '-f --file', inPlace: '-i -I --in-place', follow: followSed },
  'awk gawk mawk nawk': {
    lead: '-e --source -f --file',
    takes: '-F -v -i',
    reads: '-f --file',
    inPlace: '-i',
    follow: followAwk,
  },
  'jq gojq jaq': { lead: '-f --from-file', takes: '--arg --argjson --indent', reads: '-f --from-file' },
  yq: { lead: '', inPlace: '-i --inplace --in-place' },
  sort: { takes: '-k -t -S -T', writes: '-o --output', code: '--compress-program', passes: 'lines' },
  'tac shuf': { takes: '-s -n', writes: '-o', passes: 'lines' },
  'uniq split json.tool ddrescue': { operands: 'in-out', takes: '-w -n -b -l --indent', passes: 'lines' },
  'gpg gpg2 age': {
    takes: '-r -u',
    reads: '-i',
    writes: '-o --output',
    decodes: '-d --decrypt',
    quiet: '--import --verify',
  },
  'cut paste join column fold fmt nl pr expand od hexdump': { takes: '-d -f -w -N' },
  'less more most bat batcat view': { takes: '-p -P -l --language -r', reads: '-k', writes: '-o -O' },
  'strings comm cmp look zless hd csplit envsubst pbcopy xclip xsel': {},
  'diff sdiff colordiff delta': { takes: '-U -x --exclude -I', recursive: '-r --recursive' },
  'wc md5sum sha1sum sha256sum sha512sum shasum cksum md5': { takes: '-a', quiet: true },
  iconv: { takes: '-f -t', writes: '-o --output' },
  tr: { operands: 'none' },
  date: { operands: 'none', takes: '-d --date', reads: '-f --file' },
  'base64 base32 basenc': { takes: '-w', reads: '--input', writes: '-o', decodes: '-d -D --decode' },
  xxd: { operands: 'in-out', takes: '-l -s -c -g', decodes: '-r' },
  'rev zcat bzcat xzcat zstdcat uudecode': { decodes: true },
  'rm grm srm trash trash-put': { operands: 'delete', recursive: '-r -R --recursive' },
  'rimraf del-cli': { operands: 'delete', recursive: true },
  'unlink rmdir': { operands: 'delete' },
  'shred wipe': { operands: 'delete', takes: '-n -s --iterations --size', recursive: '-r' },
  'touch mkfifo truncate fallocate': { operands: 'write', takes: '-m --mode -s --size -l -d -t -r --reference' },
  'chmod chown chgrp chattr chflags': { operands: 'write', lead: '--reference', recursive: '-R --recursive' },
  setfacl: { operands: 'write', takes: '-m -x', recursive: '-R --recursive' },
  'vi vim nvim ex ed': { takes: '-c --cmd -u -S', inPlace: true, follow: followEditor },
  'nano emacs pico micro sudoedit dos2unix': { inPlace: true },
  'sd rename': { lead: '', inPlace: true },
  'gofmt goimports gofumpt shfmt prettier': { inPlace: '-w --write' },
  'clang-format yapf autopep8': { inPlace: '-i --in-place' },
  wipefs: { takes: '-t', inPlace: '-a --all -o --offset', quiet: true },
  'blkdiscard mkswap mke2fs mkfs mkfs.ext2 mkfs.ext3 mkfs.ext4 mkfs.xfs mkfs.btrfs mkfs.vfat mkfs.fat mkfs.exfat mkfs.ntfs mkfs.f2fs':
    { operands: 'write', takes: '-t -L -n -b -o' },
}))

const given = (options: Options, names?: string | true): boolean => names === true || has(options, names)

/** Whether a search of the environment can only show variables that are no secret. */
function picksHarmless(options: Options, patterns: Value[]): boolean {
  const isHarmless = (name: string) =>
    /\w\w/.test(name) && !isSecretName(`_${name.replace(/\W/g, '')}`) && !/aws|api|cred/i.test(name)
  return !has(options, '-v') && patterns.every(({ text }) => text.split('|').every(isHarmless))
}

function useFiles(run: Run, use: FileUse): Value {
  const { program, scope } = run
  // BSD sed takes the backup suffix as a word of its own, and `-x` is a mode to chmod.
  const args = run.args
    .filter(({ text }, i) => text || run.args[i - 1]?.text !== '-i')
    .map((arg) => (among('chmod chattr', program) && /^-[rwxia]+$/.test(arg.text) ? retext(arg, `a${arg.text}`) : arg))
    .map((arg) => (use.follow === followSed && /^-i./.test(arg.text) ? known('-i') : arg))
  const options = parseOptions(args, [use.takes, use.lead, use.reads, use.writes, use.code].join(' '))
  const leads = valuesOf(options, use.lead)
  const files = [...options.operands]
  if (use.lead !== undefined && leads.length === 0 && !options.flags.some(({ name }) => name === '--files'))
    leads.push(...files.splice(0, 1))
  for (const script of use.lead ? leads : [...args, scope.stdin]) use.follow?.(run, script)
  for (const code of valuesOf(options, use.code)) runShell(scope, code)
  const recursive =
    given(options, use.recursive) || (program === 'rmdir' && files.some(({ text }) => /^\/\/?s$/i.test(text)))
  if (use.operands === 'delete') for (const file of files) remove(scope, file, recursive)
  if (use.operands === 'write' || given(options, use.inPlace))
    for (const file of files)
      write(scope, file, program === 'truncate' ? known('') : undefined, recursive ? 'recursive' : undefined)
  if (use.operands === 'delete' || use.operands === 'write') return known('')

  if (recursive && files.length === 0 && !scope.stdin.from && !scope.stdin.text) files.push(known('.'))
  const targets = [...valuesOf(options, use.writes), ...(use.operands === 'in-out' ? files.splice(1) : [])]
  const reader = { ...scope, measuring: given(options, use.quiet) }
  const filters = valuesOf(options, '--include -g --glob')
  const skips = filters.length > 0 || valuesOf(options, '--exclude').some(({ text }) => text.startsWith('.env'))
  const sweeps = recursive && !skips && (use.recursive !== true || has(options, '--hidden -. -u --unrestricted'))
  for (const { text } of reader.measuring ? [] : files)
    if (sweeps || text.endsWith('/**') || text.endsWith('/**/*') || text.endsWith('/**/?*'))
      sweep(scope, absolute(text.split('/**')[0] as string, cwdOf(scope)))
  const sources =
    use.operands === 'none' || files.length === 0
      ? [scope.stdin]
      : files.map((file) => (recursive ? search(reader, file, filters) : read(reader, file)))
  const input = joined(sources)
  let from = input.from | joined(valuesOf(options, use.reads).map((file) => read(scope, file))).from
  if (given(options, use.decodes)) from |= bits('decoded')
  if (reader.measuring) from &= bits('download', 'decoded')
  const namesOnly = program === 'cut' && valuesOf(options, '-f')[0]?.text === '1'
  if (from & bits('environment') && (namesOnly || (use.passes && leads.length > 0 && picksHarmless(options, leads))))
    from &= ~bits('environment')
  if (!use.passes && leads.some(({ text }) => text.includes('in ENVIRON') || among('env $ENV', text)))
    from |= bits('environment')
  const exact = use.passes === 'all' && options.flags.length === 0
  const output = use.passes ? { ...retext(input, input.text), from, unknown: input.unknown || !exact } : unknown(from)
  for (const file of targets) write(scope, file, output)
  return output
}

/** The value of an operand such as `if=FILE`. */
function keyed({ args, scope }: Run, key: string): Value | undefined {
  const arg = args.findLast(({ text }) => text.startsWith(key))
  return arg && withHome(scope, retext(arg, arg.text.slice(key.length)))
}

const others = table<Handler>(() => ({
  'tee sponge'({ args, scope }) {
    const options = parseOptions(args)
    for (const file of options.operands)
      write(scope, file, scope.stdin, has(options, '-a --append') ? 'append' : undefined)
    return scope.stdin
  },
  'dd gdd dcfldd'(run) {
    const [source, target] = [keyed(run, 'if='), keyed(run, 'of=')]
    const content = source ? read(run.scope, source) : run.scope.stdin
    if (target) write(run.scope, target, content)
    return target ? known('') : content
  },
  openssl({ args, scope }) {
    const options = parseOptions(args, '-in -out -keyout -connect -passin -subj -config -key -days -decrypt')
    const verb = options.operands[0]?.text ?? ''
    const says = (flags: string) => args.some(({ text }) => among(flags, text))
    // Certificates and requests are public, whatever their files are called.
    const showsInput = /^(enc|base64|aes|rsa$|pkey$|ec$|pkcs)/.test(verb) && !says('-pubout -noout')
    const files = valuesOf(options, showsInput ? '-in' : '').map((file) => read(scope, file))
    const { from } = joined([scope.stdin, ...files])
    if (verb === 's_client') scope.trace.sends |= from
    const output = unknown(from | (verb === 's_client' ? bits('download') : says('-d') ? bits('decoded') : 0))
    for (const file of valuesOf(options, '-out -keyout')) write(scope, file, output)
    return output
  },
  'sqlite3 duckdb psql sqlcmd cqlsh mongosh mongo'(run) {
    const { trace } = run.scope
    readSecrets(run.scope, run.args)
    // A file of statements that this call wrote is as good as their input.
    const written = run.args.flatMap(({ text }) => trace.contents.get(absolute(text, cwdOf(run.scope))) ?? [])
    if (written.length > 0) listingOf(run).stdin = joined([run.scope.stdin, ...written], ';\n').text
    return undefined
  },
  'make gmake'({ args, scope }) {
    const [file] = valuesOf(parseOptions(args, '-f --file'), '-f --file')
    const rules = file && streamOf(scope, file)
    return rules && runShell(scope, retext(rules, rules.text.replace(/^(?:\t[@+-]*|[^;\n]*;?)/gm, '')))
  },
  'ssh-keygen'({ args, scope }) {
    const options = parseOptions(args, '-f -t -C -N -b -F -R')
    if (!has(options, '-y -l -F -R -e -L -Y')) for (const file of valuesOf(options, '-f')) write(scope, file, unknown())
    return undefined
  },
  mkdir({ args, scope }) {
    for (const folder of parseOptions(args, '-m --mode').operands)
      if (!isFolder(absolute(folder.text, cwdOf(scope)))) write(scope, folder)
    return known('')
  },
  'apply_patch applypatch'({ args, scope }) {
    notePatch(scope, args[0] ?? scope.stdin)
    return undefined
  },
  patch({ args, scope }) {
    const options = parseOptions(args, '-p -i --input -o --output -d -F')
    const [target, file = valuesOf(options, '-i --input')[0]] = options.operands
    if (has(options, '--dry-run')) return undefined
    const text = file ? read(scope, file) : scope.stdin
    if (target) write(scope, target)
    else notePatch(scope, text)
    return undefined
  },
}))

/** The common programs that read, write or delete the files that they are given. */
export function fileHandler(program: string): Handler | undefined {
  const use = uses(program)
  return use ? (run) => useFiles(run, use) : others(program)
}
