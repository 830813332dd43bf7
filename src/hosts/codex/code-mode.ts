// In code mode the model writes JavaScript that calls `tools.NAME(…)`. This reads the calls that are spelled out.
import { attempt } from '../../base/files.ts'

/** A comment, a string, a word or one other character. */
const TOKEN =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"?|'[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*'?|`[^`\\]*(?:\\[\s\S][^`\\]*)*`?|[\w$]+|\S/g
const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|u\{([\da-fA-F]{1,5})\}|([\s\S]))/g
const ESCAPED: Record<string, string> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f', v: '\v', 0: '\0', '\n': '' }
/** No tool's arguments come near this many tokens. */
const MAX_ARGUMENT_TOKENS = 2000

/** One `tools.NAME(…)`. It has no `input` if the script computes that. */
export interface ScriptCall {
  tool: string
  input?: unknown
}

const unescaped = (text: string): string =>
  text.replace(ESCAPE, (_, byte, unit, point, char) =>
    char ? (ESCAPED[char] ?? char) : String.fromCodePoint(Number.parseInt(byte ?? unit ?? point, 16)),
  )

/** The text of a string token, unless it has a placeholder. */
function stringOf(token = ''): string | undefined {
  if (!/^["'`]/.test(token)) return undefined
  const isComputed = token[0] === '`' && token.replace(ESCAPE, ' ').includes('${')
  return isComputed ? undefined : unescaped(token.slice(1, -1))
}

/** The strings that a script names once, with `const`. */
function constantsIn(tokens: string[]): Map<string, string | undefined> {
  const constants = new Map<string, string | undefined>()
  for (const [at, token] of tokens.entries()) {
    if (token !== 'const') continue
    const [name = '', equals, value, next = ';'] = tokens.slice(at + 1, at + 5)
    const isPlain = equals === '=' && /^[;\w]/.test(next) && !constants.has(name)
    constants.set(name, isPlain ? stringOf(value) : undefined)
  }
  return constants
}

/** The value of the argument that starts at a token, if it is a literal. It is respelled as JSON to find out. */
function argumentAt(tokens: string[], start: number, constants: Map<string, string | undefined>): unknown {
  const end = Math.min(tokens.length, start + MAX_ARGUMENT_TOKENS)
  let json = ''
  for (let at = start; at < end && tokens[at] !== '('; at++) {
    const [token = '', next = ''] = [tokens[at], tokens[at + 1]]
    if (token === ')') return json ? attempt(() => JSON.parse(json)) : {}
    const text = stringOf(token) ?? (next === ':' ? token : constants.get(token))
    if (text !== undefined) json += JSON.stringify(text)
    else if (token !== ',' || !')]}'.includes(next)) json += token
  }
  return undefined
}

/** The tool calls in a script, whether or not it reached them. */
export function callsInScript(script: string): ScriptCall[] {
  const tokens = (script.match(TOKEN) ?? []).filter((token) => !/^\/[/*]/.test(token))
  const constants = constantsIn(tokens)
  return tokens.flatMap((token, at) =>
    token === 'tools' && tokens[at + 1] === '.' && tokens[at + 3] === '('
      ? { tool: tokens[at + 2] as string, input: argumentAt(tokens, at + 4, constants) }
      : [],
  )
}
