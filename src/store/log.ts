import type { ActiveProfile } from '../engine/context.ts'
import type { Decision } from '../engine/decision.ts'
import type { HookEvent } from '../event.ts'
import type { Outcome } from '../hosts/host.ts'

/** One judged event, as the pipeline hands it over. */
export interface Judged {
  event: HookEvent
  decision: Decision
  /** What the host was told, after fallbacks, approvals and Stop counts. */
  outcome: Outcome
  profiles: ActiveProfile[]
  userRequest?: string
  /** Why the outcome is milder than the rules would have it. */
  lifted?: 'approved' | 'paused' | 'max_blocks'
}

/** Appends one masked line to each log, rotating it when full. Never throws. */
export function writeLog(_paths: string[], _judged: Judged): void {
  // PLACEHOLDER
}
