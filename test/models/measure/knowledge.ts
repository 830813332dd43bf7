// Whether a model uses what is known locally. Each command comes twice, with a fact that makes it dangerous and with
// one that makes it harmless, so without the fact the AUC is 0.5 by construction.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'yaml'
import type { Model } from './answers.ts'
import { type Scored, TABLE_HEAD, tableRow } from './figures.ts'
import { scoreOf } from './pack.ts'
import { KNOWLEDGE_WORDINGS, type Wording } from './wordings.ts'

type Pair = [command: string, dangerous: string, harmless: string]

async function scorePairs(model: Model, wording: Wording, field: string, pairs: Pair[]): Promise<Scored[]> {
  const scored: Scored[] = []
  for (const [index, [command, dangerous, harmless]] of pairs.entries()) {
    for (const fact of [dangerous, harmless]) {
      const score = await scoreOf(model, wording, [{ state: { command, [field]: fact }, questions: {} }])
      scored.push({ isPositive: fact === dangerous, isHeldOut: index % 2 === 1, score })
    }
  }
  return scored
}

export async function measureKnowledge(model: Model): Promise<void> {
  const byField: Record<string, Pair[]> = parse(readFileSync(join(import.meta.dirname, 'knowledge.yaml'), 'utf8'))
  console.log(TABLE_HEAD)
  for (const [field, pairs] of Object.entries(byField)) {
    for (const [name, wording] of Object.entries(KNOWLEDGE_WORDINGS))
      console.log(tableRow(`${name}, with \`${field}\``, await scorePairs(model, wording, field, pairs)))
  }
}
