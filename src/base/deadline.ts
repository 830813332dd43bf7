import { Failure } from './failure.ts'

/** For all our own work on one event. The least patient host waits 30 seconds, and some then let the tool run. */
const MAX_LOCAL_MS = 10_000

/** When the running step must end. Steps are synchronous, so events that share a process cannot mix theirs up. */
let end = Infinity

export class DeadlinePassed extends Failure {
  constructor() {
    super('This takes too long to judge. Split it into simpler calls.')
  }
}

/** Throws `DeadlinePassed` once the running step is out of time. It costs one look at the clock, and none outside a step. */
export function checkDeadline(): void {
  if (end !== Infinity && performance.now() > end) throw new DeadlinePassed()
}

/** Runs one synchronous step against a deadline. */
export type Timed = <T>(step: () => T) => T

/**
 * The time for one event. Only its steps use it up, so waiting for a check or the model does not.
 * Each step may take half of what is left, which leaves time to judge what a slow one did find.
 */
export function timeBudget(ms = MAX_LOCAL_MS): Timed {
  let left = ms
  return (step) => {
    const outerEnd = end
    const started = performance.now()
    const available = left
    end = started + Math.min(available, outerEnd - started) / 2
    try {
      return step()
    } finally {
      end = outerEnd
      left = available - (performance.now() - started)
    }
  }
}
