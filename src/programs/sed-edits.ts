// The text that `sed -i` and `perl -i` put in files. A pattern is taken for plain text, which most are.
import type { Edit } from './spec.ts'
import { unescaped } from './value.ts'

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
