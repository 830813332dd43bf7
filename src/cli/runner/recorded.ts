import { isDeepStrictEqual } from 'node:util'
import type { GroupedRule, RequestTrace } from '../../engine/decision.ts'
import { loadConfigFile } from '../../rules/load/config.ts'
import { isBuiltIn } from '../../rules/load/groups.ts'
import { type Recording, readRecordings } from '../../store/recordings.ts'
import { type Ask, type SystemOneRequest, unanswered } from '../../systemone/protocol.ts'
import { readReply } from '../../systemone/reply.ts'

/** Formatters sort the keys of a JSON file, which changes no question. */
const isRecorded = (recorded: unknown, asked: unknown): boolean =>
  isDeepStrictEqual(recorded, JSON.parse(JSON.stringify(asked)))

function staleness({ model, questions }: Recording, request: SystemOneRequest, statedModel: string | undefined) {
  if (statedModel !== undefined && statedModel !== model) return `it was made with the model ${model}`
  const changed = Object.keys(request.questions).find((id) => !isRecorded(questions[id], request.questions[id]))
  return changed && `the question "${changed}" has changed`
}

/**
 * Answers from a rule's recording alone. The model counts only if the rule or its file names it,
 * since one that is inherited differs from machine to machine.
 */
export function askRecorded(recording: Recording | undefined, statedModel: string | undefined): Ask {
  return async (request) => {
    const stale = recording ? staleness(recording, request, statedModel) : 'this rule is not in it'
    const answers = recording?.cases.find(({ state }) => isRecorded(state, request.state))?.answers
    if (answers && !stale) return { ...readReply(request, { answers }), cached: true }
    const why = stale ?? 'this example is new, or its state has changed'
    return unanswered(`the recording is STALE: ${why}. Run \`xiangxin-hook test --record\``)
  }
}

/** Answers from the rule's recording where that is fresh, and otherwise asks. */
export function playbackFor({ rule, group }: GroupedRule, ask: Ask): Ask {
  const recording = isBuiltIn(group) ? undefined : readRecordings(group.source, false)?.get(rule.id)
  if (!recording) return ask
  const recorded = askRecorded(recording, rule.model ?? loadConfigFile(group.source).model)
  return async (request, options) => {
    const result = await recorded(request, options)
    return result.problem ? ask(request, options) : result
  }
}

/** A recording of the requests that one rule made. */
export function recordingOf(requests: RequestTrace[]): Recording | undefined {
  const [first] = requests
  if (!first) return undefined
  const cases = new Map<string, Recording['cases'][number]>()
  for (const { state, answers } of requests) {
    const key = JSON.stringify(state)
    cases.set(key, { state, answers: { ...cases.get(key)?.answers, ...answers } })
  }
  const questions = Object.assign({}, ...requests.map((request) => request.questions))
  return { model: first.model, questions, cases: [...cases.values()] }
}
