import type { Shell } from '../programs/spec.ts'
import { known, originMask, unknown, type Value, withText } from '../programs/value.ts'
import { isStringToken, stringIn, TOKEN, withoutComments } from './tokens.ts'

/** Follows the commands that an awk program runs, and the files that it reads and writes by name. */
export function followAwk(program: Value, shell: Shell): Value {
  const tokens = withoutComments(program.text, 'code').match(TOKEN) ?? []
  for (const [at, token] of tokens.entries()) {
    const [before, after] = [tokens[at - 1], tokens[at + 1]]
    if (token === 'system' && after === '(' && !isStringToken(tokens[at + 2]))
      shell.runUnknown(unknown(shell.stdin.from | originMask('input')))
    if (token[0] !== '"') continue
    const text = withText(program, stringIn(token))
    const isPipedTo = before === '|' && tokens[at - 2] !== '|'
    if (isPipedTo || tokens[at - 2] === 'system' || (after === '|' && tokens[at + 2] === 'getline'))
      shell.inner({ indirect: true, stdin: isPipedTo ? unknown(shell.stdin.from) : known('') }).run(text)
    else if (before === '<' && tokens.slice(Math.max(0, at - 3), at).includes('getline')) shell.read(text)
    else if (before === '>' && /^[\w.~-]*[/.]\w[\w./-]*$/.test(text.text)) shell.write(text)
  }
  return unknown()
}
