// Programs that read files and print something of them.

import { among } from '../base/table.ts'
import { type CommandLine, operandsIn } from '../match/command-line.ts'
import { keepsAll } from '../secrets/filtering.ts'
import { doubtIfExpanded } from './arguments.ts'
import { useFiles } from './file-use.ts'
import { awkFilter, cutFilter, endFilter, grepFilter, queryFilter } from './line-filters.ts'
import { listedBySearch } from './lists.ts'
import { sed } from './sed.ts'
import type { FileUse, Handler, Spec } from './spec.ts'
import { originMask, unknown } from './value.ts'

const SEARCH_OPTIONS = `-e/--regexp= -f/--file= -A/--after-context= -B/--before-context= -C/--context= -m/--max-count=
  -q/--quiet -l/--files-with-matches -c/--count -v/--invert-match -i/--ignore-case -n/--line-number -o/--only-matching`
const GREP: FileUse = {
  lead: '-e -f',
  reads: '-f --exclude-from',
  recursive: '-r -R',
  include: '--include',
  exclude: '--exclude --exclude-dir',
  quiet: '-q -l -L -c',
  passes: 'lines',
  filter: grepFilter,
}
const RIPGREP: FileUse = {
  ...GREP,
  lead: '-e -f --files',
  recursive: true,
  hidden: '--hidden -u',
  ignored: '-u --no-ignore --no-ignore-vcs',
  include: '-g --iglob',
  exclude: '--ignore',
  code: '--pre',
  quiet: '-q -l -c --files',
}

/** Whether a jq program could show the environment, or load or run something. */
export const leavesItsInput = (program: string): boolean =>
  /\$ENV|\$__|(?<![.\w])(?:(?:str)?env|envsubst|load\w*|eval|import|include|system|input_filename)\b/.test(program)

const staysInInput = ({ words }: CommandLine): boolean => !words.some(({ text }) => leavesItsInput(text))

/** The filter, unless an unknown option before it may take it for a file. */
const filterIndex = (line: CommandLine): number[] =>
  operandsIn(line)
    .slice(0, 1)
    .flatMap(({ at, role }) => (role === 'operand' ? at : []))

/** A print statement up to its end, if it has no redirection, and no regex or comment that could hide one. */
const PLAIN_PRINT = /print(?:"(?:[^"\\\n]|\\.){0,200}"|[^"/#>|;}\\]){0,200}[;}]/g

/** `>` and `|` redirect only in a print statement, so they are safe before the first one that may do so. */
function mayRedirect(program: string): boolean {
  // A match that holds a second `print` may have started inside a string.
  const rest = program.replace(PLAIN_PRINT, (found) => (found.includes('print', 1) ? found : ';'))
  return rest.includes('print') && /[>|]/.test(program.slice(program.indexOf('print')).replace(/>=|\|\|/g, ''))
}

function isPlainAwk(line: CommandLine): boolean {
  const program = operandsIn(line)[0]?.text ?? ''
  return !/system|getline|ENVIRON|ARGV|SYMTAB|@|\\\n/.test(program) && !mayRedirect(program)
}

/** For a program whose script can print the whole environment. */
const scripted =
  (use: FileUse): Handler =>
  (call, shell) => {
    doubtIfExpanded(call.operands[0], shell)
    const output = useFiles(call, shell, use)
    const showsAll = call.operands
      .slice(0, 1)
      .some(({ text }) => text.includes('in ENVIRON') || among('env $ENV', text))
    return showsAll ? unknown(output.from | originMask('environment')) : output
  }

export const text = (): Record<string, Spec> => ({
  cat: { aliases: 'gcat', readonly: true, hasNoOtherReads: true, files: { passes: 'all' } },
  'head tail': {
    options: '-n/--lines= -c/--bytes= -s=',
    readonly: true,
    hasNoOtherReads: true,
    files: { passes: 'lines', filter: endFilter },
  },
  'grep egrep fgrep zgrep': {
    aliases: 'ggrep',
    options: `${SEARCH_OPTIONS} -d= -D= --include= --exclude= --exclude-dir= --exclude-from= -r/--recursive
      -R/--dereference-recursive -L/--files-without-match`,
    readonly: true,
    isTest: true,
    hasNoOtherReads: true,
    lists: listedBySearch,
    files: GREP,
  },
  'rg ag': {
    aliases: 'ack',
    options: `${SEARCH_OPTIONS} -g/--glob= --iglob= -t/--type= -T/--type-not= -r/--replace= -j= -M= -E= --max-depth=
      --sort= --color= --ignore= --pre= --files -./--hidden -u/--unrestricted`,
    readonly: true,
    readonlyOptions: `-e -f -A -B -C -m -q -l -c -v -i -n -o -g -t -T -r -j -M -u -a -b -h -H -I -F -L -N -P -p -s -S -U -w -x
      --iglob --max-depth --sort --color --ignore --files --hidden --files-without-match --fixed-strings --smart-case
      --case-sensitive --word-regexp --line-regexp --multiline --multiline-dotall --pcre2 --no-heading --heading --json
      --no-filename --with-filename --no-line-number --column --vimgrep --count-matches --stats --trim --text --follow
      --no-ignore --no-ignore-vcs --no-messages --null --max-columns --max-filesize --type-list --type-add --passthru`,
    hasNoOtherReads: true,
    lists: listedBySearch,
    files: RIPGREP,
  },
  sed,
  'wc md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum cksum md5': {
    options: '-a=',
    readonly: true,
    files: { quiet: true },
  },
  sort: {
    options: '-o/--output= -k/--key= -t/--field-separator= -T= -S= --compress-program=',
    abbreviates: true,
    readonly: true,
    readonlyOptions: '-k -t -b -c -d -f -g -h -M -n -r -R -s -u -V -z --reverse --unique --numeric-sort --version-sort',
    files: { writes: '-o', code: '--compress-program', passes: 'lines', filter: () => keepsAll },
  },
  'awk gawk mawk': {
    aliases: 'nawk',
    options: '-F= -v= -f/--file= -e/--source= -i=',
    readonly: ['only:-F|-v !/inet*'],
    readonlyIf: isPlainAwk,
    follow: scripted({
      lead: '-e -f',
      reads: '-f',
      inPlace: '-i',
      mayPrint: (call) => !isPlainAwk(call) || call.values('-i')[0]?.text !== 'inplace',
      filter: awkFilter,
      script: (program, call, shell) => shell.inner({ via: call.program }).run(program, 'awk'),
    }),
  },
  jq: {
    aliases: 'gojq jaq',
    options: '-f/--from-file= --arg= --argjson= --indent= -r/--raw-output -c/--compact-output -e/--exit-status',
    readonly: true,
    readonlyOptions: `-r -c -e -n -s -j -a -C -M -R -S --arg --argjson --indent --tab --slurp --null-input --raw-input
      --sort-keys --join-output`,
    neverOpens: filterIndex,
    readonlyIf: staysInInput,
    follow: scripted({ lead: '-f', reads: '-f', filter: queryFilter }),
  },
  yq: {
    options: '-i/--inplace/--in-place',
    readonly: true,
    readonlyOptions: '-r -e -o -p -C -I -M -N -P --output-format --input-format',
    readonlyIf: staysInInput,
    follow: scripted({ lead: '', inPlace: '-i', filter: queryFilter }),
  },
  cut: { options: '-d/--delimiter= -f/--fields= -c= -b=', readonly: true, files: { filter: cutFilter } },
  tr: { readonly: true, files: { operands: 'none' } },
  uniq: { options: '-w= -f= -s=', readonly: ['$', '* $'], files: { operands: 'in-out', passes: 'lines' } },
  'split json.tool ddrescue': { options: '-n= -b= -l= --indent=', files: { operands: 'in-out', passes: 'lines' } },
  tac: { options: '-s=', readonly: true, files: { passes: 'lines' } },
  shuf: { options: '-n= -o=', files: { writes: '-o', passes: 'lines' } },
  'paste join column fold fmt nl expand unexpand od hexdump': {
    aliases: 'pr',
    options: '-d= -w= -N=',
    readonly: true,
    files: {},
  },
  'strings comm cmp': { aliases: 'look zless hd csplit envsubst pbcopy xclip xsel', readonly: true, files: {} },
  'less more most bat batcat view': {
    options: '-p= -P= -l/--language= -r= -k= -o= -O=',
    files: { reads: '-k', writes: '-o -O' },
  },
  diff: {
    aliases: 'sdiff colordiff delta',
    options: '-U= -x/--exclude= -I= -r/--recursive -q/--brief',
    readonly: true,
    files: { recursive: '-r', exclude: '-x', quiet: '-q' },
  },
  iconv: { options: '-f= -t= -o/--output=', files: { writes: '-o' } },
  base64: {
    aliases: 'base32 basenc',
    options: '-w= --input= -o/--output= -d/-D/--decode',
    readonly: ['only:-d|-w'],
    files: { reads: '--input', writes: '-o', decodes: '-d' },
  },
  xxd: { options: '-l= -s= -c= -g=', readonly: ['$', '* $'], files: { operands: 'in-out', decodes: '-r' } },
  'rev zcat bzcat xzcat': { aliases: 'zstdcat uudecode', readonly: true, files: { decodes: true } },
})
