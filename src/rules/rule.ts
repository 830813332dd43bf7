import type { EventName, Fields } from '../event.ts'
import type { Question } from '../systemone/protocol.ts'
import type { Expression } from './expression.ts'

export const ACTIONS = ['allow', 'ask', 'deny', 'context', 'rewrite', 'replace', 'halt'] as const
export type Action = (typeof ACTIONS)[number]

export type OnError = 'ignore' | 'ask' | 'deny'

/** What a call must do for a rule to apply. */
export interface Selectors {
  runs?: string[]
  unless?: string[]
  reads?: string[]
  writes?: string[]
  deletes?: string[]
}

/** A command or the event's main text, or event fields. */
export type Example = string | Fields

export type RuleQuestion = Question & { skills?: string[] }

/** A validated rule. Plain JSON, so that it can be cached and built in. */
export interface Rule extends Selectors {
  id: string
  event: EventName[]
  /** Where it starts in its file. */
  line: number
  tools?: string
  /** The only programs that `runs` can match, to pass over the rule cheaply. */
  programs?: string[]
  profile?: string
  state?: unknown
  questions?: Record<string, RuleQuestion>
  run?: string[]
  run_timeout_ms?: number
  when?: string
  /** `when`, parsed. */
  condition?: Expression
  then?: Action
  message?: string
  input?: Fields
  max_blocks?: number
  model?: string
  on_error?: OnError
  shadow?: boolean
  examples?: { hit?: Example[]; miss?: Example[] }
  /** It reads a file's path or text from `tool_input`, so it sees a multi-file patch once per file. */
  perFile?: boolean
}

export interface Settings {
  model: string
  timeout_ms: number
  on_error: OnError
  max_chars: number
  base_url?: string
  /** Absolute. */
  log?: string
}

/** A pack, or one of its rules, switched off: wholly, or for what the selectors match. */
export interface Disabled extends Selectors {
  id: string
}

/** One validated rule file, holding only the settings that it states. */
export interface Config extends Partial<Settings> {
  /** The file's path, or a pack's name. */
  source: string
  packs?: string[]
  disable?: Disabled[]
  rules: Rule[]
}

/** Rules in force, with the settings that govern them. */
export interface RuleGroup {
  source: string
  origin: 'user' | 'project' | 'pack'
  settings: Settings
  rules: Rule[]
  /** `disable` entries that carry selectors. */
  exemptions?: Disabled[]
  /** `skills` may not leave this folder. */
  confinedTo?: string
}

export const DEFAULT_SETTINGS: Settings = {
  model: 'xiangxin-latest',
  timeout_ms: 3000,
  on_error: 'ignore',
  max_chars: 4000,
}
