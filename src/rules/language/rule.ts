import type { EventName, Fields } from '../../base/event.ts'
import type { UserLanguage } from '../../base/language.ts'
import { type Api, DEFAULT_MODEL, type Question } from '../../systemone/protocol.ts'
import type { Expression } from './expression.ts'

export const ACTIONS = ['allow', 'ask', 'deny', 'context', 'rewrite', 'replace', 'halt'] as const
export type Action = (typeof ACTIONS)[number]

export const isRefusal = (action: Action | undefined): boolean => action === 'deny' || action === 'halt'
export const restricts = (action: Action | undefined): boolean => action === 'ask' || isRefusal(action)

/** A profile in force. One named by a prompt is not `trusted`, and activates no `allow`. */
export interface ActiveProfile {
  name: string
  trusted: boolean
}

export type OnError = 'ignore' | 'ask' | 'deny'

/** What a call must do for a rule to apply. */
export interface Selectors {
  runs?: string[]
  unless?: string[]
  reads?: string[]
  writes?: string[]
  deletes?: string[]
}

export const SELECTOR_KEYS = ['runs', 'unless', 'reads', 'writes', 'deletes'] as const

/** The selectors that hold a regex for a line of a file. */
export const LINE_KEYS = ['adds', 'removes', 'fewer'] as const
export type LineKey = (typeof LINE_KEYS)[number]

export const selectsLines = (rule: Rule): boolean => LINE_KEYS.some((key) => rule[key])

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
  /** A regex for a line that the call adds to a file. */
  adds?: string
  /** The same, for a line that it removes. */
  removes?: string
  /** The same, for lines of which a file ends with fewer than it had. */
  fewer?: string
  /** `false`: the rule sees the call only as typed. */
  scripts?: boolean
  /** Host globs. */
  reaches?: string[]
  /** The only programs that `runs` can match, each between spaces. Text is cheaper to load than a list. */
  programs?: string
  /** Set at build time for the built-in packs, whose regexes are known to run in linear time. */
  builtIn?: boolean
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
  /** For the agent: what to do instead. */
  advice?: string
  input?: Fields
  /** The words that take the place of those which `runs` matched. */
  with?: string[]
  max_blocks?: number
  when_done?: boolean
  model?: string
  on_error?: OnError
  shadow?: boolean
  examples?: { hit?: Example[]; miss?: Example[] }
  /** It reads a file's path or text from `tool_input`, so it sees a multi-file patch once per file. */
  perFile?: boolean
  /** It reads a fact that can differ between the commands of one call. */
  perCommand?: boolean
  /** It reads `user_request` or `user_requests`, which are stored only then. */
  readsRequest?: boolean
  /** What the user wrote and its hash, for `trust`, if the rule `loosens`. */
  content?: Fields
  pin?: string
}

export interface Settings {
  model: string
  timeout_ms: number
  on_error: OnError
  max_chars: number
  base_url?: string
  api?: Api
  /** Whether `judge-shell` may show the model the user's prompts. */
  send_prompts?: boolean
  /** On unless `false`. */
  relay?: boolean
  /** For the built-in packs' model rules, by id. */
  thresholds?: Record<string, number>
  /** As written in a `Config`, and absolute in a `RuleGroup`. */
  log?: string
}

/** One call, as an exemption spells it. */
export interface ExactCall {
  /** A shell command, or a tool's name and then its files or arguments. */
  call: string
  /** What made the rule fire, as far as the call's words do not say it. */
  matched?: string[]
}

/** A rule switched off for one call. */
export interface CallExemption extends ExactCall {
  id: string
  /** The folder that the call is made in. As written in a `Config`, and absolute in a `RuleGroup`. */
  in?: string
}

/** A pack, or one of its rules, switched off: wholly, for what the selectors match, or for one call. */
export interface Disabled extends Selectors, Partial<CallExemption> {
  id: string
  pin?: string
}

/** The settings that wait for trust in a project's file. */
export const PINNED_SETTINGS = ['log', 'base_url', 'thresholds', 'send_prompts'] as const

/** One validated rule file, holding only the settings that it states. */
export interface Config extends Partial<Settings> {
  /** The file's path, or a pack's name. */
  source: string
  /** It counts only in the user's file. */
  language?: UserLanguage
  /** So does this. */
  undo?: boolean
  /** On unless some file says `false`. */
  resident?: boolean
  packs?: string[]
  disable?: Disabled[]
  /** Its rules and packs only log. */
  shadow?: boolean
  rules: Rule[]
  pins?: Partial<Record<(typeof PINNED_SETTINGS)[number], string>>
}

/** Rules in force, with the settings that govern them. */
export interface RuleGroup {
  source: string
  origin: 'company' | 'user' | 'project' | 'pack'
  /** It is the company's file or one of its packs, which nothing in another layer lifts. */
  isCompany?: boolean
  /** It is the user's file or a pack that this names by path, which no project lifts. */
  isUsers?: boolean
  settings: Settings
  rules: Rule[]
  /** `disable` entries that carry selectors. */
  exemptions?: Disabled[]
  exactCalls?: CallExemption[]
  /** For a project's rules: its root, which their paths start from and their `skills` may not leave. */
  confinedTo?: string
  /** For the user's rules: the roots around the project's, so that a rule file in a subfolder sheds no path rule. */
  outerRoots?: string[]
}

export const DEFAULT_SETTINGS: Settings = {
  model: DEFAULT_MODEL,
  timeout_ms: 3000,
  on_error: 'ignore',
  max_chars: 4000,
}

const BEFORE_TOOL = { 工具: '{{tool_name}}', 参数: '{{native_input}}' }
const AFTER_TOOL = { ...BEFORE_TOOL, 结果: '{{call.output}}' }
const AT_STOP = { 助手最后的回复: '{{last_assistant_message}}' }

/** What the model sees when a rule has no `state`. */
export const DEFAULT_STATES: Record<string, Fields | undefined> = {
  PreToolUse: BEFORE_TOOL,
  PreSkillShellCommand: BEFORE_TOOL,
  PermissionRequest: BEFORE_TOOL,
  PostToolUse: AFTER_TOOL,
  PostToolUseFailure: AFTER_TOOL,
  UserPromptSubmit: { 用户输入: '{{prompt}}' },
  Stop: AT_STOP,
  SubagentStop: AT_STOP,
  Review: { text: '{{text}}' },
}

const LOOSENING: unknown[] = ['allow', 'rewrite', 'replace']

/**
 * Whether a rule could do more than tighten, so that a repository may not bring it untrusted.
 * Questions send text out, and can use up the requests that the user's own rules need.
 */
export const loosens = (rule: Rule): boolean => Boolean(rule.run ?? rule.questions) || LOOSENING.includes(rule.then)

/** Whether an entry of `packs` is a file rather than a built-in pack. */
export const isPackPath = (name: string): boolean => name.includes('/') || name.includes('\\') || name.includes('.')
