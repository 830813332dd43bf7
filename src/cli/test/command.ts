import { existsSync } from 'node:fs'
import { Failure, UsageError } from '../../base/failure.ts'
import type { Context } from '../../engine/context.ts'
import { diskContext } from '../../hook/context.ts'
import { isBuiltIn, PACK_NAMES } from '../../rules/load/groups.ts'
import type { Layers } from '../../rules/load/layers.ts'
import { mask } from '../../secrets/mask.ts'
import { defineCommand, type Given, repeated, toggle, valued } from '../command.ts'
import { MAX_REQUESTS_FLAG, rateLimitedAsk } from '../runner/rate-limited-ask.ts'
import { fileArgument, findRule, loadIncludingUntrusted, packGroups } from '../runner/rules.ts'
import { print, printJson } from '../terminal/text.ts'
import { type Result, runSuite } from './suite.ts'
import { suiteView, totalsOf } from './view.ts'

const FLAGS = {
  config: valued('FILE', 'the same as FILE'),
  rule: repeated('ID', 'only this rule; may be repeated'),
  pack: repeated('NAME', 'test a built-in pack instead; may be repeated'),
  packs: toggle('test every built-in pack instead'),
  record: toggle('ask the model, and save its answers beside the rule file'),
  live: toggle('ask the model, and leave the recording alone'),
  local: toggle('make no request, and skip the examples that need one'),
  run: toggle("execute the rules' `run` programs, in the real project"),
  ...MAX_REQUESTS_FLAG,
  json: toggle('print every result as JSON'),
}

/** Runs one program at a time, since they share the project's files. */
function programRunner({ place, waiting }: Layers): Context['run'] {
  if (waiting.length > 0)
    throw new Failure("--run would execute a project's programs, and its rules await `xiangxin-hook trust`")
  const { run } = diskContext(place, process.env)
  let last: Promise<unknown> = Promise.resolve()
  return (argv, options) => {
    const next = last.then(() => run(argv, options))
    last = next
    return next
  }
}

async function run(flags: Given<typeof FLAGS>, positionals: string[]): Promise<number> {
  const [mode = 'recorded', rival] = (['record', 'live', 'local'] as const).filter((name) => flags[name])
  if (rival) throw new UsageError(`--${mode} and --${rival} do not go together`)
  if (flags.record && (flags.pack || flags.packs)) throw new UsageError('a built-in pack has no file to record beside')
  const [argument] = positionals
  const isRuleId = argument !== undefined && !/[\\/]|\.(ya?ml|json)$/.test(argument) && !existsSync(argument)
  if (isRuleId) flags.rule = [...(flags.rule ?? []), argument]
  const layers = await loadIncludingUntrusted(fileArgument(flags.config, isRuleId ? undefined : argument))
  const packs = flags.packs ? PACK_NAMES : flags.pack
  const own = flags.rule?.map((id) => findRule(id, layers).group) ?? layers.groups.filter((it) => !isBuiltIn(it))
  const distinct = [...new Map(own.map((group) => [group.source, group])).values()]
  const groups = packs ? packGroups(packs, layers) : distinct

  const model = rateLimitedAsk(layers.place.home, flags)
  const runner = flags.run ? programRunner(layers) : undefined
  const options = { mode, only: flags.rule, real: layers.place, ask: model.ask, run: runner } as const
  const suites = await Promise.all(groups.map((group) => runSuite(group, options))).finally(model.end)
  const results: Result[] = suites.flatMap((suite) => suite.results)
  const recorded = suites.flatMap((suite) => suite.recorded ?? [])
  const totals = totalsOf(results)
  const isOk = results.length > 0 && totals.failed + totals.unjudged === 0
  if (flags.json) {
    const listed = results.map(({ rule, group, expect, example, status, finding, failsHere }) => ({
      rule: rule.id,
      source: group.source,
      expect,
      example,
      status,
      note: failsHere ? 'it fires on a script of this project' : finding.why,
      answers: finding.trace?.answers,
    }))
    printJson(mask({ ok: isOk, ...totals, recorded, results: listed }))
  } else print(...suiteView(results, recorded, layers.place.home))
  return isOk ? 0 : 1
}

export const command = defineCommand({
  summary: "run the rules' examples",
  usage: ['test [FILE|RULE] [options]'],
  about: `Tries each of your rules on its \`examples\`, in an imaginary project. A \`miss\`
is also tried with this project's scripts. Model rules use the recording beside
their file if there is one, and otherwise ask the model.
Exits 1 if an example fails or cannot be judged, or if there is none.`,
  flags: FLAGS,
  operands: 1,
  agent: 'may',
  run,
})
