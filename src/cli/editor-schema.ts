import { type JsonSchema, toJsonSchema } from '@valibot/to-json-schema'
import { builtInPack, GUARD_PACK, PACK_NAMES } from '../rules/load/groups.ts'
import { RuleFileSchema } from '../rules/validate/schema.ts'

/** Editors offer these words, and still accept any other text. */
const offering = (words: string[]): JsonSchema => ({ anyOf: [{ enum: words }, { type: 'string', minLength: 1 }] })

/** The rule file's JSON Schema, with the names of the built-in packs and their rules. */
export function editorSchema(): JsonSchema {
  const packs = PACK_NAMES.filter((name) => name !== GUARD_PACK)
  const rules = packs.flatMap((name) => builtInPack(name).rules.map(({ id }) => id))
  const offers: Record<string, JsonSchema> = { pack: offering(packs), disabled: offering([...packs, ...rules]) }
  return toJsonSchema(RuleFileSchema, {
    overrideAction: ({ valibotAction }) => ('title' in valibotAction ? offers[String(valibotAction.title)] : undefined),
  })
}
