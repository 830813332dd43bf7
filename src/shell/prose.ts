// Backticks that are meant as Markdown, but that the shell runs.
import type { WordPart } from 'unbash'
import { among } from '../base/table.ts'
import type { Call } from '../programs/spec.ts'
import { fromAll, ORIGINS, type Value } from '../programs/value.ts'

/** Travels with a value like an origin, but means nothing until the value is used as prose. */
const HAS_BACKTICKS = 1 << ORIGINS.length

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

/** Whether such text is a command's message. */
export function isGivenProse(call: Call, stdin: Value): boolean {
  if (!((fromAll(call.args) | stdin.from) & HAS_BACKTICKS)) return false
  const afterOption = call.args.filter((_, at) => among(PROSE_OPTIONS, call.args[at - 1]?.text ?? ''))
  const fields = call.args.filter(({ text }) => text.startsWith('body='))
  return Boolean(fromAll([stdin, ...call.values(PROSE_OPTIONS), ...afterOption, ...fields]) & HAS_BACKTICKS)
}

/** Whether such text is written to a document or a message file. */
export const isProseFile = (path: string, { from }: Value): boolean =>
  Boolean(from & HAS_BACKTICKS) && /\.(mdx?|markdown|rst)$|(msg|message|body)[^/]*$/i.test(path)
