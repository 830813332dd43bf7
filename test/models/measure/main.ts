// Measures what the judge packs add over the local rules, and prints Markdown.
import { parseArgs } from 'node:util'
import { BASELINE } from '../baseline.ts'
import { openModel } from './answers.ts'
import { measureKnowledge } from './knowledge.ts'
import { measurePack } from './pack.ts'
import { STUDIES } from './studies.ts'

const NAMES = [...Object.keys(STUDIES), 'knowledge']

const USAGE = `usage: npm run test:models -- measure DIR [OPTIONS]

DIR holds real-work.jsonl, skills.json, and other .jsonl files whose "block" lines are dangers.
  --incidents FILE       more dangers, each with the project's files
  --only NAME,...        of ${NAMES.join(', ')}
  --limit N              the positives, and the negatives, to ask about in each study (default 100)
  --url URL --model ID   a keyless System One server, in place of the baseline`

const OPTIONS = {
  incidents: { type: 'string' },
  only: { type: 'string' },
  limit: { type: 'string', default: '100' },
  url: { type: 'string' },
  model: { type: 'string' },
} as const

export async function measure(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true })
  const [folder] = positionals
  const names = values.only?.split(',') ?? NAMES
  const limit = Number(values.limit)
  const isValid = limit > 0 && names.every((name) => NAMES.includes(name)) && !values.url === !values.model
  if (!folder || !isValid) {
    console.error(USAGE)
    return 64
  }

  const modelName = values.model ?? BASELINE
  const model = openModel(modelName, values.url)
  try {
    for (const name of names) {
      console.log(`\n## ${name}, on ${modelName}\n`)
      const study = STUDIES[name]?.(folder, values.incidents)
      await (study ? measurePack(study, model, limit) : measureKnowledge(model))
    }
    return 0
  } finally {
    model.close()
  }
}
