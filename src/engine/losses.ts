// The `call.*` names that say what a call would lose.
import { commandKey } from '../losses/change.ts'
import { isAtRisk, type Loss, riskOf } from '../losses/loss.ts'
import type { Context } from './context.ts'
import type { Selection } from './selectors.ts'

/** What a rule has matched, as losses name it. A rule with no selectors has matched all of the call. */
function subjectsOf(losses: Loss[], selection: Selection | undefined): Set<string> {
  if (!selection) return new Set(losses.map((loss) => loss.of))
  return new Set(selection.paths.length > 0 ? selection.paths : selection.commands.map(commandKey))
}

/** `loses` is about the whole call, and the others about what the rule has matched. */
export function lossFact(name: string, losses: Loss[], selection: Selection | undefined, context: Context): unknown {
  if (name === 'loses') return [...new Set(losses.flatMap((loss) => loss.unsaved))]
  const subjects = subjectsOf(losses, selection)
  const matched = losses.filter((loss) => subjects.has(loss.of))
  if (name === 'risk') return riskOf(matched, context.place.root, context.language)
  if (name === 'at_risk') return matched.some(isAtRisk)
  const isEachKnown = new Set(matched.map((loss) => loss.of)).size === subjects.size
  if (name === 'own' && !matched.every((loss) => loss.isOwn)) return false
  return isEachKnown && !matched.some((loss) => loss.isUnknown || isAtRisk(loss))
}
