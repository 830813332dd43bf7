import { UsageError } from '../../base/failure.ts'
import { attempt, storePath, writeStored } from '../../base/files.ts'
import { shortPath } from '../../base/paths.ts'
import { printable } from '../../base/printable.ts'
import { fittedMark } from '../../engine/chat-rules.ts'
import type { RuleGroup } from '../../rules/language/rule.ts'
import type { Layers } from '../../rules/load/layers.ts'
import { storedAccess } from '../../systemone/access.ts'
import { defineCommand, type Given, toggle, valued } from '../command.ts'
import { skippedLines } from '../log/logs.ts'
import { MAX_REQUESTS_FLAG, rateLimitedAsk } from '../runner/rate-limited-ask.ts'
import { CONFIG_FLAG, findRule, loadIncludingUntrusted } from '../runner/rules.ts'
import { PASSED } from '../runner/summary.ts'
import { paragraph } from '../terminal/table.ts'
import { count, print, printJson, warn } from '../terminal/text.ts'
import { chooseThresholds } from './choose.ts'
import { subjectNamed } from './subject.ts'
import { requestsFor, type Tuning, type TuningInput } from './tuning.ts'
import { tuningJson, tuningView } from './view.ts'
import { fileToWrite, writeThresholds } from './write.ts'

const FLAGS = {
  on: valued('NAME|N', 'move just one of several thresholds: risk.p.deny, or 2'),
  write: toggle('put the recommended number into the rule file'),
  ...MAX_REQUESTS_FLAG,
  ...CONFIG_FLAG,
  json: toggle('print JSON'),
}

async function announce(trials: TuningInput[], home: string): Promise<void> {
  const { rule, group } = trials[0] as TuningInput
  const { model, base_url, api } = group.settings
  const access = attempt(() => storedAccess(home, process.env, base_url, api))
  const requests = await requestsFor(trials)
  if (!access || requests === 0) return
  const text = `Asking ${rule.model ?? model} at ${access.endpoint}: up to ${count(requests, 'request')}.`
  process.stderr.write(`${printable(text)}\n`)
}

/** Whether the rules do not have these thresholds already. */
function isChange({ rule, chosen }: Tuning, values: Record<string, number>, layers: Layers): boolean {
  const current = (id: string) => (id === rule.id ? chosen : chooseThresholds(findRule(id, layers).rule)).value
  return Object.entries(values).some(([id, value]) => value !== current(id))
}

function warnIfNotInForce(file: RuleGroup, { group }: Tuning, { groups }: Layers): void {
  if (file.confinedTo)
    warn('the new threshold waits for `xiangxin-hook trust`. Until then, what you last trusted applies')
  if (!groups.some(({ source }) => source === group.source))
    warn(`${group.source} is off. Add it to \`packs\` to use it`)
}

function markAsFitted(tuning: Tuning, home: string): void {
  const { rule, group } = tuning
  if (rule.then !== 'allow') return
  writeStored(storePath(home, 'fitted', fittedMark(tuning)), { rule: rule.id, source: group.source })
  process.stderr.write(
    printable(`${rule.id} may now approve calls on the answers of ${rule.model ?? group.settings.model}.\n`),
  )
}

async function run(flags: Given<typeof FLAGS>, positionals: string[]): Promise<number> {
  const [name, file] = positionals
  if (!name) throw new UsageError('tune needs the id of a rule, or a pack such as judge-shell')
  const layers = await loadIncludingUntrusted(flags.config)
  const { home } = layers.place
  const skipped = skippedLines()
  const sources = { real: layers.place, file, isDraft: flags.config !== undefined, onSkip: skipped.onSkip }
  const { trials, tune } = subjectNamed(name, layers, sources, flags.on)
  skipped.end()
  const target = flags.write ? fileToWrite((trials[0] as TuningInput).group, layers) : undefined

  const model = rateLimitedAsk(home, flags)
  await announce(trials, home)
  const { tuning, values } = await tune(model.ask).finally(model.end)
  const isFitted = ['recommended', 'separate'].includes(tuning.advice.kind)
  const isDue = isChange(tuning, values, layers)
  if (!flags.json) print(...tuningView(tuning, values, { isWriting: Boolean(target), isDue }))
  const written = target !== undefined && isDue
  if (written) writeThresholds(target, tuning, values)
  if (flags.json) printJson({ ...tuningJson(tuning), values, requests: model.sent(), written })
  else if (written) {
    const changes = Object.entries(values).map(([id, value]) => `${id} to ${value}`)
    print(...paragraph([PASSED, `Set ${changes.join(' and ')} in ${shortPath(target.source, home)}`], 0, 2))
  }
  if (target && isFitted && tuning.group.settings.api === 'chat') markAsFitted(tuning, home)
  if (written) warnIfNotInForce(target, tuning, layers)
  return isFitted ? 0 : 1
}

export const command = defineCommand({
  summary: 'fit the thresholds of a rule or pack to your model',
  usage: ['tune RULE|PACK [CASES.jsonl] [options]'],
  about: `Shows how each threshold would do on the rule's examples, on the events that you
labelled with \`log label\`, and on a file of cases, and recommends one.
A line of that file reads {"label": "hit", "command": "rm -rf data"}.
Each judge pack brings model-labelled cases of its own. Under \`api: chat\`, a
rule approves nothing until --write has fitted it. Exits 1 if it can recommend
no threshold.`,
  flags: FLAGS,
  operands: 2,
  agent: { asks: '--write' },
  run,
})
