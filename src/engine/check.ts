import { isBeforeTool } from '../base/event.ts'
import { UNKNOWN } from '../rules/language/expression.ts'
import { solePlaceholder, type TemplateScope, valueOfPlaceholder } from '../rules/language/template.ts'
import { checkInputs } from './check-inputs.ts'
import { refuses } from './conclude.ts'
import type { Context } from './context.ts'
import type { RunResult } from './decision.ts'
import { decisiveFor, type Trial, weigh } from './trial.ts'

const RUN_TIMEOUT_MS = 120_000
const MAX_OUTPUTS = 10

/** One run of a program, and what the rule's condition made of it. */
interface Weighed {
  run: RunResult
  truth: Trial['truth']
}

function argumentsFor(template: string, scope: TemplateScope): string[] {
  const placeholder = solePlaceholder(template)
  if (!placeholder) return [template]
  const isPath = placeholder.filters.length > 0 || /path|dir/.test(placeholder.path.at(-1) ?? '')
  return [valueOfPlaceholder(placeholder, scope) ?? []].flat().map((value) => {
    const text = typeof value === 'string' ? value : JSON.stringify(value)
    return isPath && text.startsWith('-') ? `./${text}` : text
  })
}

/** The runs for the files of a patch as one. Those that decide stand for all, and give their output. */
function combined(runs: Weighed[], decisive: boolean): Weighed {
  const truth = [decisive, UNKNOWN].find((wanted) => runs.some((it) => it.truth === wanted)) ?? !decisive
  const telling = runs.filter((it) => it.truth === truth)
  const first = telling.find((it) => it.run.failed) ?? (telling[0] as Weighed)
  const outputs = new Set([first, ...telling].map((it) => it.run.output).filter(Boolean))
  return { truth: first.truth, run: { ...first.run, output: [...outputs].slice(0, MAX_OUTPUTS).join('\n') } }
}

/** Runs the rule's program, if it has all its arguments and there is a way to. */
export async function runCheck(trial: Trial, context: Context): Promise<void> {
  const { rule, event, scope, selection } = trial
  const argv = (rule.run ?? []).map((template) => argumentsFor(template, scope))
  const empty = argv.findIndex((values) => values.length === 0)
  if (empty >= 0) trial.skipped = `${rule.run?.[empty]} is empty`
  else if (rule.shadow && !rule.then) trial.skipped = 'in shadow, a program that only acts is not run'
  if (trial.skipped || !context.run) return
  const isBefore = isBeforeTool(event.hook_event_name)
  const cwd = (isBefore && selection?.commands[0]?.cwd) || scope.root
  const runs: Weighed[] = []
  for (const input of checkInputs(trial, context)) {
    const timeoutMs = Math.min(rule.run_timeout_ms ?? RUN_TIMEOUT_MS, (context.deadline ?? Infinity) - Date.now())
    trial.run = await context.run(argv.flat(), { cwd, stdin: JSON.stringify(input), timeoutMs })
    await weigh([trial])
    runs.push({ run: trial.run, truth: trial.truth })
    if (isBefore && refuses(trial)) break
  }
  Object.assign(trial, combined(runs, decisiveFor(trial)))
}
