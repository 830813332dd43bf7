import { join, resolve } from 'node:path'
import { isStop } from '../../base/event.ts'
import type { Environment, Place } from '../../base/world.ts'
import type { Context } from '../../engine/context.ts'
import type { GroupedRule } from '../../engine/decision.ts'
import { readExample } from '../../engine/examples.ts'
import { diskContext, effectsWithoutCall } from '../../hook/context.ts'
import { withClaudeToolShape } from '../../hosts/tools.ts'
import type { Example } from '../../rules/language/rule.ts'
import { pathFrom } from '../../rules/load/groups.ts'
import type { Ask } from '../../systemone/protocol.ts'
import { type CaseResult, reasonOf, tryRule } from './run-case.ts'

/** Examples happen in folders that no machine has, so that no machine's files change their result. */
const EXAMPLE_HOME = resolve('/home/example')
const EXAMPLE_ROOT = join(EXAMPLE_HOME, 'project')

export interface ExampleOptions {
  /** Where skills are read, and where programs run. */
  real: Place
  ask?: Ask
  run?: Context['run']
  /** The example happens in the real project, and not in an imaginary one. */
  isReal?: boolean
}

/** Tries a rule on one example. */
export async function tryExample(example: Example, grouped: GroupedRule, options: ExampleOptions): Promise<CaseResult> {
  const { group } = grouped
  let { rule } = grouped
  const { event: fields, facts, env, run, userRequests } = await readExample(example, rule)
  const name = fields.hook_event_name
  const hasCall = fields.tool_name !== undefined
  const realRoot = group.confinedTo ?? options.real.root
  const isReal = options.isReal || (options.run && rule.run)
  const { root, home } = isReal ? { ...options.real, root: realRoot } : { root: EXAMPLE_ROOT, home: EXAMPLE_HOME }
  const place = { root, home, cwd: pathFrom(root, String(fields.cwd ?? '.'), home) }

  // A last message alone says nothing of the turn's calls, so it is the condition that is on trial.
  if (isStop(name) && !hasCall && !fields.changed_paths) {
    const { runs, unless, reads, writes, deletes, reaches, ...unselective } = rule
    rule = unselective
  }
  const { effects, fact } = diskContext(place, env as Environment)
  const context: Partial<Context> & { place: Place } = {
    place,
    facts,
    effects,
    fact,
    userRequests,
    run: run ? async () => run : options.run,
    exists: () => true,
    readScript: () => undefined,
    skills: (dirs) => diskContext({ ...options.real, root: realRoot }, process.env).skills(dirs, group.confinedTo),
  }
  if (!hasCall && name !== 'Review') {
    const writes = [fields.changed_paths ?? []].flat().map((path) => pathFrom(place.cwd, String(path), home))
    context.effects = (event) => effectsWithoutCall({ ...event, changed_paths: writes })
  }
  try {
    const event = withClaudeToolShape({ ...fields, cwd: place.cwd })
    const placed = { rule, group: { ...group, confinedTo: undefined } }
    return await tryRule({ event, context: () => context }, placed, options.ask)
  } catch (error) {
    return { why: reasonOf(error) }
  }
}
