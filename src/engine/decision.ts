import type { Fields } from '../base/event.ts'
import type { Place } from '../base/world.ts'
import type { Effects } from '../calls/effects.ts'
import type { Action, Rule, RuleGroup } from '../rules/language/rule.ts'
import type { Answer, ModelProblem, ModelResult, SystemOneRequest } from '../systemone/protocol.ts'
import type { Selection } from './selectors.ts'

/** Verdicts from mildest to strictest, so that the strictest is a maximum. */
export const VERDICTS = ['allow', 'ask', 'replace', 'deny', 'halt'] as const
export type Verdict = (typeof VERDICTS)[number]

export const strictness = (action: Action | undefined): number => VERDICTS.indexOf(action as Verdict)

export interface Fired {
  rule: string
  action: Action
  message: string
  advice?: string
  /** Of the built-in rules that fire together, only the first is quoted. */
  builtIn?: boolean
}

export interface RunResult {
  failed: boolean
  code: number | null
  output: string
}

/** How one rule whose event, tool and selectors matched came out. */
export interface RuleTrace {
  rule: string
  source: string
  origin: RuleGroup['origin']
  /** `unknown`: it needed an answer or a check that it did not get. `skipped`: see `note`. */
  outcome: 'fired' | 'passed' | 'unknown' | 'skipped'
  /** What it did, or under `shadow` would have done. Set on an `unknown` rule when `on_error` acted. */
  action?: Action
  message?: string
  advice?: string
  builtIn?: boolean
  shadow?: boolean
  when?: string
  selection?: Selection
  /** Masked. For long text, the window that decided. */
  state?: unknown
  answers?: Record<string, Answer>
  /** Names in `when` and templates that the event lacks. */
  absent?: string[]
  run?: RunResult
  /** Why it stayed unknown. */
  problem?: ModelProblem
  note?: string
}

export interface RequestTrace extends SystemOneRequest, ModelResult {
  ms: number
}

export interface Trace {
  place: Place
  effects?: Effects
  /** The `call.*` values that rules used and that the effects alone do not give. */
  facts?: Fields
  rules: RuleTrace[]
  /** Why some rules were never tried. */
  unfinished?: string
  requests: RequestTrace[]
  ms: number
}

export interface Decision {
  /** The strictest verdict; failing that `rewrite`; absent when no rule has an opinion. */
  action?: Verdict | 'rewrite'
  /** The messages behind `action`, each naming its rule. */
  reason?: string
  context: string[]
  /** The fields that a `rewrite` changes. */
  input?: Fields
  fired: Fired[]
  trace: Trace
}

/** A rule together with the group that governs it. */
export interface GroupedRule {
  rule: Rule
  group: RuleGroup
}
