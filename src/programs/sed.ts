import { among } from '../base/table.ts'
import { type CommandLine, operandsIn, valuesIn } from '../match/command-line.ts'
import { useFiles } from './file-use.ts'
import { sedFilter } from './line-filters.ts'
import type { Edit, FileUse, Spec } from './spec.ts'
import { unescaped, withText } from './value.ts'

let plainCommand: RegExp | undefined

/** What is left of a script without its leading commands that only select, print or substitute. */
function withoutPlainCommands(script: string): string {
  if (!plainCommand) {
    const bracket = String.raw`\[(?:\^|(?!\^))(?:\]|(?!\]))(?:[^\][\n]|\[(?![:.=])|\[:\w+:\])*\]`
    const address = String.raw`(?:[+~]?\d+(?:~\d+)?|\$|/(?:\\.|${bracket}|[^\\/[\n])*/I?)`
    const substitute = String.raw`s([/|#,@:!%])(?:\\.|${bracket}|(?!\1)[^\\[\n])*\1(?:\\.|(?!\1)[^\\\n])*\1[gpiI\d]*`
    const action = String.raw`(?:[{}]|(?:[pPdDqQnNgGhHxl=]|${substitute})(?= *(?:[;}\n]|$)))`
    plainCommand = new RegExp(String.raw`(?:${address}(?:, *${address})? *)?(?:! *)?${action}[\s;]*`, 'gy')
  }
  return script.trim().replace(plainCommand, '')
}

const isPlain = (script: string): boolean => withoutPlainCommands(script) === ''

function hasPlainScripts(line: CommandLine): boolean {
  const given = valuesIn(line, '-e')
  return given.length > 0 ? given.every(isPlain) : isPlain(operandsIn(line)[0]?.text ?? '')
}

const USE: FileUse = {
  lead: '-e -f',
  reads: '-f',
  inPlace: '-i',
  edits: sedEdits,
  mayPrint: (call) => call.has('-f') || call.args.some(({ text }) => /\/dev\/|(?:^|[;\n/\d])g?[weW] /.test(text)),
  filter: sedFilter,
  script(script, _, shell) {
    const commands = withoutPlainCommands(script.text).matchAll(/(?:^|[;\n{/])[\d$,gp]{0,20}([wer]) +([^\n]+)/g)
    for (const [whole, verb, rest = ''] of commands) {
      const isReplacement = whole[0] === '/' && /\/[gip]?(;|$)/.test(rest)
      if (isReplacement) continue
      if (verb === 'e') shell.run(withText(script, rest))
      else if (verb === 'w') shell.write(withText(script, rest))
      else shell.read(withText(script, rest))
    }
  },
}

export const sed: Spec = {
  aliases: 'gsed',
  options: '-i/-I/--in-place? -e/--expression= -f/--file= -n/--quiet/--silent -E/-r/--regexp-extended -s -u -z',
  abbreviates: true,
  readonly: ['only:-e|-n|-E|-s|-u|-z|--'],
  readonlyIf: hasPlainScripts,
  hasNoOtherReads: true,
  follow(call, shell) {
    // BSD sed takes the backup suffix as a word of its own.
    const isSuffix = (at: number) => call.args[at]?.text === '' && among('-i -I', call.args[at - 1]?.text ?? '')
    const operands = operandsIn(call).flatMap(({ at }) => (isSuffix(at) ? [] : (call.args[at] ?? [])))
    return useFiles(call, shell, USE, operands)
  },
}

// The text that `sed -i` and `perl -i` put in files. A pattern is taken for plain text, which most are.

const plain = (text: string): string => unescaped(text).replace(/\\(.)/gs, '$1')

export function sedEdits(script: string): Omit<Edit, 'path'>[] {
  const substitution = /(?<![a-z])s([/|#,@:!%])((?:\\.|(?!\1)[^\\])*)\1((?:\\.|(?!\1)[^\\])*)\1/gs
  const insertion = /(?:^|;)\s*(?:\d+|\$|\/(?:\\.|[^\\/])*\/)\s*[aic](?:\\\n?|\s)\s*(.+)/s.exec(script)
  const substituted = Array.from(
    script.slice(0, insertion?.index).matchAll(substitution),
    ([, , old = '', text = '']) => ({
      text: plain(text),
      old: plain(old),
      replaces: 'all' as const,
    }),
  )
  const deleted = Array.from(script.matchAll(/(?:^|;)\s*\/\^?((?:\\.|[^\\/])+)\/\s*d\b/g), ([, old = '']) => ({
    text: '',
    old: plain(old),
    replaces: 'lines' as const,
  }))
  const inserted = insertion ? [{ text: plain(insertion[1] as string) }] : []
  return [...substituted, ...deleted, ...inserted]
}
