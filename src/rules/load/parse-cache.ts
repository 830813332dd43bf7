import { attempt, readIfPresent, shortHash, storePath, writeAtomically } from '../../base/files.ts'
import { PARSER_VERSION } from '../../packs/compiled.ts'

/**
 * A parsed text, kept beside that text so that the hook need not load a parser and can never be stale.
 * The file is three parts: a line that names it, a line of JSON, and the text.
 */
export function parsedStore<T>(home: string, name: string, readOnly = false) {
  const path = storePath(home, 'cache', 'parsed', shortHash(name))
  const stored = readIfPresent(path) ?? ''
  const title = `1 ${JSON.stringify(name)} `
  const valueStart = stored.indexOf('\n') + 1
  const textStart = stored.indexOf('\n', valueStart) + 1
  /** The last text that parsed. */
  const lastText = stored.startsWith(title) && textStart > 0 ? stored.slice(textStart) : undefined

  async function parsed(text: string, parse: (text: string) => Promise<T>): Promise<T> {
    const isCurrent = text === lastText && stored.startsWith(PARSER_VERSION, title.length)
    const kept = isCurrent ? attempt<T>(() => JSON.parse(stored.slice(valueStart, textStart))) : undefined
    if (kept) return kept
    const value = await parse(text)
    if (!readOnly) attempt(() => writeAtomically(path, `${title}${PARSER_VERSION}\n${JSON.stringify(value)}\n${text}`))
    return value
  }

  return { lastText, parsed }
}
