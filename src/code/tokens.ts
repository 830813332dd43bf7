// A program in a scripting language as a flat list of tokens. Nothing is parsed beyond brackets and statements.
import { among } from '../base/table.ts'
import type { CodeLanguage } from '../programs/spec.ts'
import { unescaped } from '../programs/value.ts'

/** A string, a name or one other character. */
export const TOKEN =
  /"""[\s\S]*?"""|'''[\s\S]*?'''|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|`[^`]*`?|[\w$]+|[^ \t\r]/g
const MAX_EXPRESSION_TOKENS = 200

const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`
/** In each pattern the first group is a string, which stays. */
const PYTHON_COMMENT = `("""[^]*?"""|'''[^]*?'''|${STRING})|#.*`
/** A regular expression goes with the comments, since a quote in it starts no string. */
const JAVASCRIPT_COMMENT = String.raw`(\x60(?:[^\x60\\]|\\[^])*\x60|${STRING})|//.*|/\*[^]*?(?:\*/|$)|^#!.*|(?<=[(,=:!&|] ?)/(?:[^/\\\n]|\\.){1,200}/`
const OTHER_COMMENT = String.raw`("""[^]*?"""|${STRING})|(?<!\S)(?:#|//) .*`

/** The text with spaces in the place of its comments. */
export function withoutComments(text: string, language: CodeLanguage): string {
  const own: Record<string, string> = { python: PYTHON_COMMENT, javascript: JAVASCRIPT_COMMENT }
  const comments = new RegExp(own[language] ?? OTHER_COMMENT, 'g')
  return text.replace(comments, (found, kept) => kept ?? found.replace(/./g, ' '))
}

export const isStringToken = (token = ''): boolean => token[0] === '"' || token[0] === "'" || token[0] === '`'

export function stringIn(token: string): string {
  const quotes = token.length >= 6 && token[1] === token[0] ? 3 : 1
  return unescaped(token.slice(quotes, -quotes))
}

/** Where the expression ends that starts at `start`: at one of `ends`, or at the bracket that closes around it. */
export function expressionEnd(tokens: string[], start: number, ends = ''): number {
  const limit = Math.min(tokens.length, start + MAX_EXPRESSION_TOKENS)
  let depth = 0
  for (let at = start; at < limit; at++) {
    const token = tokens[at] as string
    if (depth === 0 && (among(') ] }', token) || among(ends, token) || (ends && token === '\n'))) return at
    if (among('( [ {', token)) depth++
    if (among(') ] }', token)) depth--
  }
  return limit
}

/** That expression's tokens. With any `ends`, the end of the line is one too. */
export const expressionAt = (tokens: string[], start: number, ends?: string): string[] =>
  tokens.slice(start, expressionEnd(tokens, start, ends)).filter((token) => token !== '\n')

/** The chain that a method at `at` is called on, as in `(home / 'a').unlink()`. */
export function receiverAt(tokens: string[], at: number): string[] {
  let start = at - 1
  for (let depth = 0; start > Math.max(0, at - MAX_EXPRESSION_TOKENS); start--) {
    const token = tokens[start - 1] as string
    if (among(') ]', token)) depth++
    else if (among('( [', token) && depth > 0) depth--
    else if (depth === 0 && (!/^[\w.]/.test(token) || among('with await return in if else and or not', token))) break
  }
  return tokens.slice(start, at - 1)
}

/** Splits tokens at the separators that are outside all brackets. A separator starts the part that follows it. */
export function splitAt(tokens: string[], separators: string): string[][] {
  const parts: string[][] = [[]]
  let depth = 0
  for (const token of tokens) {
    if (depth === 0 && among(separators, token)) parts.push([])
    if (among('( [ {', token)) depth++
    if (among(') ] }', token)) depth--
    parts.at(-1)?.push(token)
  }
  return parts
}

/** The items of a list, without its commas. */
export const itemsOf = (tokens: string[]): string[][] =>
  splitAt(tokens, ',')
    .map((part, at) => part.slice(at === 0 ? 0 : 1))
    .filter((part) => part.length > 0)
