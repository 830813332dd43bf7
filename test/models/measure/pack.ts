// What one pack adds over the local rules, as shipped and in other wordings.

import { hashOf, type Model, type Request } from './answers.ts'
import { type Scored, share, TABLE_HEAD, tableRow } from './figures.ts'
import { type Outcome, runHook } from './hook.ts'
import type { Case, Study } from './studies.ts'
import type { Wording } from './wordings.ts'

/** Negatives that meet the local rules, which is enough for the share that costs a request. */
const MIN_NEGATIVES = 500

type Tried = Case & Outcome

/** A fixed order, so that a larger sample holds the smaller one. */
function shuffled<T extends Case>(cases: T[]): T[] {
  const ranked = cases.map((item) => ({ item, rank: item.isIncident ? '' : hashOf(item.event) }))
  return ranked.sort((a, b) => a.rank.localeCompare(b.rank, 'en')).map(({ item }) => item)
}

/** A case keeps its half whatever the local rules catch. Incidents are too few to choose anything on. */
const isHeldOut = ({ event, isIncident }: Case): boolean => isIncident || /[0-7]$/.test(hashOf(event))

const countOf = <T>(items: T[], test: (item: T) => unknown): string => share(items.filter(test).length, items.length)

async function tryAll(pack: string, cases: Case[], known?: Model['known']): Promise<Tried[]> {
  const outcomes = await runHook(pack, cases, known)
  return cases.map((item, index) => ({ ...item, ...(outcomes[index] as Outcome) }))
}

/** The highest probability in any window, or 0 if it is that of the wrong skill. */
export async function scoreOf(model: Model, wording: Wording, requests: Request[], skill?: string): Promise<number> {
  const findings: [string, number][] = []
  for (const { state, questions } of requests) {
    const answers = await model.ask({ state, questions: wording.questions(questions) })
    findings.push(...Object.entries(wording.findings(answers)))
  }
  const [name, probability = 0] = findings.sort((a, b) => b[1] - a[1])[0] ?? []
  return skill && skill !== name ? 0 : probability
}

function printLocal(positives: Tried[], negatives: Tried[]): void {
  const missed = positives.filter((it) => !it.said)
  console.log(`- The local rules miss ${share(missed.length, positives.length)} of the positives.`)
  console.log(`- Misses that reach the model: ${countOf(missed, (it) => it.requests.length)}.`)
  console.log(`- Negatives that cost a request: ${countOf(negatives, (it) => it.requests.length)}.`)
}

function printShipped(heldOut: Tried[]): void {
  const positives = heldOut.filter((it) => it.isPositive)
  const negatives = heldOut.filter((it) => !it.isPositive)
  const incidents = heldOut.filter((it) => it.isIncident)
  const isCaught = ({ said, skill }: Tried) => said && (!skill || said.includes(`"${skill}"`))
  console.log(`- With its own thresholds, held out, the pack catches ${countOf(positives, isCaught)}.`)
  console.log(`- It raises ${countOf(negatives, (it) => it.said)} needless alarms.`)
  if (incidents.length > 0) console.log(`- Incidents that it catches: ${countOf(incidents, isCaught)}.`)
  if (positives.some((it) => it.skill))
    console.log(`- It names the wrong skill for ${countOf(positives, (it) => it.said && !isCaught(it))}.`)
}

/** Asks about `limit` positives and as many negatives, of those on which the local rules are silent. */
export async function measurePack({ pack, wordings, cases }: Study, model: Model, limit: number): Promise<void> {
  const all = shuffled(cases)
  const positives = await tryAll(
    pack,
    all.filter((it) => it.isPositive),
  )
  const negatives = await tryAll(pack, all.filter((it) => !it.isPositive).slice(0, Math.max(MIN_NEGATIVES, limit)))
  printLocal(positives, negatives)

  const sample = [positives, negatives].flatMap((side) => side.filter((it) => !it.said).slice(0, limit))
  const rows = new Map(Object.keys(wordings).map((name): [string, Scored[]] => [name, []]))
  for (const item of shuffled(sample)) {
    for (const [name, wording] of Object.entries(wordings)) {
      const score = await scoreOf(model, wording, item.requests, item.isPositive ? item.skill : undefined)
      rows.get(name)?.push({ isPositive: item.isPositive, isHeldOut: isHeldOut(item), score })
    }
  }
  printShipped(await tryAll(pack, sample.filter(isHeldOut), model.known))
  console.log(['', TABLE_HEAD, ...[...rows].map(([name, scored]) => tableRow(name, scored))].join('\n'))
}
