import { groupBy } from '../../base/lists.ts'
import type { GroupedRule } from '../../engine/decision.ts'
import { examplesOf } from '../../engine/examples.ts'
import type { Example, Rule, RuleGroup } from '../../rules/language/rule.ts'
import { loadConfigFile } from '../../rules/load/config.ts'
import { isBuiltIn } from '../../rules/load/groups.ts'
import { readRecordings, recordingPath, writeRecordings } from '../../store/recordings.ts'
import { type ExampleOptions, tryExample } from '../runner/examples.ts'
import { askRecorded, recordingOf } from '../runner/recorded.ts'
import type { CaseResult } from '../runner/run-case.ts'

export interface Result extends GroupedRule {
  expect: 'hit' | 'miss'
  example: Example
  status: 'passed' | 'failed' | 'unjudged' | 'skipped'
  finding: CaseResult
  /** It is a `miss` that holds in an imaginary project, but not in the real one. */
  failsHere?: boolean
}

export interface SuiteOptions extends ExampleOptions {
  /** `recorded` asks the model only for a file that has no recording. `local` never does, and skips what needs it. */
  mode: 'recorded' | 'live' | 'record' | 'local'
  only?: string[]
}

function statusOf(expect: Result['expect'], { fires, trace }: CaseResult, isOffline: boolean): Result['status'] {
  if (fires !== undefined) return fires === (expect === 'hit') ? 'passed' : 'failed'
  // With its program not run, all that a hit can show is that it gets as far as the program.
  if (trace && !trace.problem) return expect === 'hit' ? 'passed' : 'unjudged'
  return isOffline && trace?.problem?.kind === 'outage' ? 'skipped' : 'unjudged'
}

/** A command that a rule should leave alone may run one of the project's scripts, which the rule then sees. */
async function withRealProject(result: Result, { real }: SuiteOptions): Promise<Result> {
  const { rule, group, expect, example, status } = result
  if (expect !== 'miss' || status !== 'passed' || isBuiltIn(group)) return result
  const here = (it: Rule) => tryExample(example, { rule: it, group }, { real, isReal: true })
  const finding = await here(rule)
  // The branch and the files of the moment are no part of an example, so only what scripts add counts.
  const failsHere = finding.fires === true && (await here({ ...rule, scripts: false })).fires === false
  return failsHere ? { ...result, finding, failsHere, status: 'failed' } : result
}

/** Runs the examples of one file or pack. Gives the results, and the path of the recording if it wrote one. */
export async function runSuite(
  group: RuleGroup,
  options: SuiteOptions,
): Promise<{ results: Result[]; recorded?: string }> {
  const { mode, only } = options
  const rules = group.rules.filter((rule) => rule.examples && (!only || only.includes(rule.id)))
  const usesRecording = !isBuiltIn(group) && mode !== 'live' && rules.some((rule) => rule.questions)
  const recordings = usesRecording ? readRecordings(group.source, mode === 'record') : undefined
  const plays = recordings && mode !== 'record'
  const fileModel = plays ? loadConfigFile(group.source).model : undefined

  const live = mode === 'local' ? undefined : options.ask
  const trials = rules.flatMap((rule) => {
    const ask = plays ? askRecorded(recordings.get(rule.id), rule.model ?? fileModel) : live
    return examplesOf(rule).map(async ({ expect, example }) => {
      const finding = await tryExample(example, { rule, group }, { ...options, ask })
      const status = statusOf(expect, finding, !ask)
      return withRealProject({ rule, group, expect, example, finding, status }, options)
    })
  })
  const results = await Promise.all(trials)
  const requestsOf = (list: Result[]) => list.flatMap(({ finding }) => finding.decision?.trace.requests ?? [])
  // Half a recording must not replace a whole one.
  if (!usesRecording || mode !== 'record' || requestsOf(results).some(({ problem }) => problem)) return { results }

  const kept = new Map(only ? recordings : [])
  for (const [id, own] of groupBy(results, ({ rule }) => rule.id)) {
    const recording = recordingOf(requestsOf(own))
    if (recording) kept.set(id, recording)
  }
  writeRecordings(group.source, kept)
  return { results, recorded: recordingPath(group.source) }
}
