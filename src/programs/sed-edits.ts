// The text that `sed -i` and `perl -i` put in files. A pattern is taken for plain text, which most are.
import { absolute } from '../base/paths.ts'
import { among } from '../base/table.ts'
import { isWild } from '../base/wildcard.ts'
import type { Command } from '../match/command.ts'
import { operandsIn, valuesIn } from '../match/command-line.ts'
import type { Edit } from '../shell/edits.ts'
import { parsed } from './matching.ts'
import { unescaped } from './value.ts'

export const editsInPlace = (command: Command): boolean =>
  among('sed gsed perl', command.program) && parsed(command).options.some(({ names }) => names.includes('-i'))

const plain = (text: string): string => unescaped(text).replace(/\\(.)/gs, '$1')

function editsBy(script: string): Omit<Edit, 'path'>[] {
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

/** The edits of one such command, given all that the call writes. */
export function sedEdits(command: Command, writes: string[]): Edit[] {
  const line = parsed(command)
  const operands = operandsIn(line).flatMap(({ text }) => text || [])
  const given = valuesIn(line, '-e')
  const edits = (given.length > 0 ? given : operands.splice(0, 1)).flatMap(editsBy)
  const named = operands.map((operand) => absolute(operand, command.cwd))
  const paths = named.some(isWild) ? writes : named
  return paths.flatMap((path) => edits.map((edit) => ({ ...edit, path })))
}
