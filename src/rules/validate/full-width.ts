// A Chinese input method types punctuation that looks like ours, and means nothing to YAML or to a pattern.

const ANY = /[\u3000-\u3002\u300c-\u3011\uff01-\uff5e—]/
/** Where a line's syntax would be. Only looked for once a file has failed to load, since a block of text may hold it. */
const IN_SYNTAX = /(?<=^[ -]*)[\u3000－＃]|(?<=^[ -]*\w+)：|(?<=^[ -]*\w+:)\u3000/m

const IN_PATTERN = /(?<=^|\s)[－—！＾【［「]|[｜＊]/
const IN_GLOB = /^[！～【［「]|[＊／｛]|(?<=\.\w+)[，、]|(?<=\w)。(?=\w)/
/** By key: what would load, and then never match. File names and quoted text may hold any other. */
const IN_VALUE: Record<string, RegExp> = {
  runs: IN_PATTERN,
  unless: IN_PATTERN,
  reads: IN_GLOB,
  writes: IN_GLOB,
  deletes: IN_GLOB,
  tools: /[（）＊【［。]/,
  base_url: ANY,
  state: /｛(?=｛)/,
  message: /｛(?=｛)/,
}

const PLAIN: Record<string, string> = { '、': ',', '。': '.', '【': '[', '】': ']', '「': '"', '」': '"', '—': '-' }

function describe(mark: string): string {
  const plain = PLAIN[mark] ?? mark.normalize('NFKC')
  return `"${mark}" is a full-width character (全角符号). Type "${plain}" instead`
}

/** The first full-width character that stands for YAML's syntax, with its offset. */
export function fullWidthSyntax(text: string): [number, string] | undefined {
  const found = IN_SYNTAX.exec(text)
  return found ? [found.index, describe(found[0])] : undefined
}

/** What is wrong with a key's value that would load, if anything. */
export function fullWidthProblem(key: string, value: string): string | undefined {
  const [mark] = (Object.hasOwn(IN_VALUE, key) && IN_VALUE[key]?.exec(value)) || []
  return mark && describe(mark)
}

/** An error about a name or a number, with its likely cause if what it quotes holds such a character. */
export function withFullWidthHint(message: string): string {
  const [mark] = /^unknown |must be a number/.test(message) ? (ANY.exec(message) ?? []) : []
  return mark ? `${message.replace(/[^.?]$/, '$&.')} ${describe(mark)}` : message
}
