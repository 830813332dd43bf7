// Other programs' settings. The parsers load on first use, since few calls need them.
import { type Fields, isFields } from './event.ts'

/** The fields of a YAML or JSON text. A text that its own program would refuse has none. */
export function yamlFields(text: string | undefined): Fields {
  if (!text) return {}
  const { parse }: typeof import('yaml') = require('yaml')
  try {
    return fieldsIn(parse(text, { merge: true, logLevel: 'error', uniqueKeys: false }))
  } catch {
    return {}
  }
}

export const fieldsIn = (value: unknown): Fields => (isFields(value) ? value : {})

export const itemsIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
