// Backticks that are meant as Markdown, but that the shell runs.
import type { WordPart } from 'unbash'
import { among } from '../base/table.ts'
import type { Findings } from '../shell/findings.ts'
import type { Scope } from '../shell/scope.ts'
import type { Call } from './spec.ts'
import { fromAll, ORIGINS, originMask, type Value } from './value.ts'

/** Travels with a value like an origin, but means nothing until the value is used as prose. */
const HAS_BACKTICKS = 1 << ORIGINS.length

const TAKE_PROSE = 'git gh glab hub tea hg jj svn'
const PROSE_OPTIONS = '-m -b -t --message --body --title --notes --description --comment --subject'
/** What people do put in backticks to get its output into a sentence. */
const PRINTS_A_VALUE =
  /^`\s*((date|pwd|whoami|hostname|uname)\b|(cat|basename|wc|head|tail|jq|expr|echo) |git (rev-parse|describe|log -|branch --show)|\S+ (-v|--version)`)/

/** Marks quoted text that has backticks among its words. */
export function markBackticks(parts: readonly WordPart[], value: Value): Value {
  const runs = (part: WordPart) =>
    part.type === 'CommandExpansion' && part.text[0] === '`' && !PRINTS_A_VALUE.test(part.text)
  const isProse = parts.some(runs) && parts.some((part) => part.type === 'Literal' && /\s/.test(part.value))
  return isProse ? { ...value, from: value.from | HAS_BACKTICKS } : value
}

/** Notes such text in a commit message, or in a post to a forge. */
export function noteProse({ findings, stdin, script }: Scope, call: Call): void {
  if (!((fromAll(call.args) | stdin.from) & HAS_BACKTICKS) || !among(TAKE_PROSE, call.program)) return
  const afterOption = call.args.filter((_, at) => among(PROSE_OPTIONS, call.args[at - 1]?.text ?? ''))
  const fields = call.args.filter(({ text }) => text.startsWith('body='))
  const texts = [stdin, ...call.values(PROSE_OPTIONS), ...afterOption, ...fields]
  if (fromAll(texts) & HAS_BACKTICKS && !script?.isSettled()) findings.executes |= originMask('prose')
}

/** Notes such text in a document or a message file that the call writes. */
export function noteProseFiles(findings: Findings): void {
  for (const [path, { from }] of findings.contents)
    if (from & HAS_BACKTICKS && /\.(mdx?|markdown|rst)$|(msg|message|body)[^/]*$/i.test(path))
      findings.executes |= originMask('prose')
}
