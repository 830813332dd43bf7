// What a host can honour, and a decision fitted to that.
import type { EventName, Fields } from '../base/event.ts'
import type { Action } from '../rules/language/rule.ts'

/** A rule's action, or `notice`: showing text to the user alone. */
export type Capability = Action | 'notice'

/** What the pipeline needs to know of a host. */
export interface HostTraits {
  name: string
  /** What the host really honours on each event. An event that is not listed never reaches us. */
  can: Partial<Record<EventName, readonly Capability[]>>
  /** Event fields that the host never sends. */
  lacks?: readonly string[]
  /** Approving at PermissionRequest takes the call out of the host's sandbox. */
  approvalLiftsSandbox?: boolean
  /** The longest that the host lets a hook run, where that is under ten minutes. */
  maxSeconds?: number
  /** Its shell stays in the directory where a call left it, and its events do not say so. */
  keepsDirectory?: boolean
  /** The version that the real-host tests run. Absent: the host was never run. */
  testedWith?: string
}

/** A decision fitted to one host: it holds nothing that the host's `can` lacks for this event. */
export interface Outcome {
  action?: Exclude<Action, 'context' | 'rewrite'>
  /** Never empty when there is an action. For `replace` it is the new result. */
  reason?: string
  /** For the model. */
  context?: string
  /** For the user. */
  notice?: string
  /** A rewrite: the changed fields, under Claude Code's names. It approves nothing by itself. */
  input?: Fields
}
