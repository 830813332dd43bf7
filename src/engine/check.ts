import { basename } from 'node:path'
import { type HookEvent, isAfterTool, isBeforeTool } from '../base/event.ts'
import { UNKNOWN } from '../rules/language/expression.ts'
import { placeholdersIn, solePlaceholder, type TemplateScope, valueOfPlaceholder } from '../rules/language/template.ts'
import type { Candidate } from './candidates.ts'
import { refuses } from './conclude.ts'
import type { Context } from './context.ts'
import type { RunResult } from './decision.ts'
import { decisiveFor, type Trial, weigh } from './trial.ts'
import { viewsPerFile } from './views.ts'

const RUN_TIMEOUT_MS = 120_000
const MAX_OUTPUTS = 10

/** One run of a program, and what the rule's condition made of it. */
interface Weighed {
  run: RunResult
  truth: Trial['truth']
}

/** Words that only start the program or task after them. */
const LAUNCHER = /^(?:-.*|npx|npm|pnpm|yarn|bunx?|uvx?|poetry|bundle|python3?|run|exec)$/

/** Tools and tasks that work on the project, and read no event. */
const PROJECT_TOOLS = new Set(
  `test lint build typecheck type-check format fmt tsc vue-tsc eslint biome prettier vitest jest pytest mypy pyright ruff
  black flake8 gofmt golangci-lint rubocop rspec phpunit make mvn gradle gradlew git`.split(/\s+/),
)

/** Whether a program is known to do the same for every file of a patch. In doubt it is not. */
function ignoresFile(argv: string[]): boolean {
  if (placeholdersIn(argv).some(({ path }) => path[0] === 'call' && /^(?:matched|dirs|writes)$/.test(path[1] ?? '')))
    return true
  const [program = '', task = ''] = argv.filter((word) => !LAUNCHER.test(basename(word)))
  // These can also build and start a hook of the user's own.
  if (['go', 'cargo', 'dotnet'].includes(program)) return task !== '' && !argv.includes('run')
  return PROJECT_TOOLS.has(program.replace(/^(?:\.\/)?node_modules\/\.bin\//, ''))
}

/** The events that a check gets on stdin, one a run. Hook scripts expect a `file_path`, so a patch gives one a file. */
function checkInputs(found: Candidate, context: Context): HookEvent[] {
  const { rule, event, selection } = found
  const pathOf = (it: HookEvent) => String(it.tool_input?.file_path)
  const files = viewsPerFile(found, context.place.cwd).map((view) => view.event)
  if (files[0] === event || ignoresFile(rule.run ?? [])) return [event]
  const selected = files.filter((it) => selection?.paths.includes(pathOf(it)))
  // Behind a symlink a file is selected by another name.
  const isComplete = selected.length > 0 && selected.length >= (selection?.paths.length ?? 0)
  const wanted = isComplete ? selected : files
  const present = isAfterTool(event.hook_event_name) ? wanted.filter((it) => context.exists(pathOf(it))) : wanted
  return present.length > 0 ? present : [event]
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
