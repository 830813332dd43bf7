// The little that we use of dsh. Nothing is imported from it, since a renamed export would break its boot.
import type { Fields } from '../base/event.ts'

/** Text, or a block of another type. */
export type Content = { type: string; text?: string }[]

export interface Message {
  content: Content
  source: { kind: string }
}

export interface Session {
  header: { version: number; id: string; cwd?: string; origin?: string; parentSession?: string }
}

export interface Agent {
  session: Session
  steer(message: Message): void
  cancel(cause: { kind: 'hook'; reason: string }): void
}

export interface Execution {
  name: string
  arguments: Fields
  callId: string
  /** Differs from `callId` for a call made by a `run_code` program. */
  rootCallId?: string
  agent?: Agent
}

export interface ToolResult {
  isError: boolean
  content: Content
  value?: { exitCode?: number | null }
}

export type Gate = { kind: 'allow' } | { kind: 'ask' | 'deny'; reason?: string }
export type ApprovalAnswer = 'allowed-once' | 'rejected' | 'cancelled' | 'unavailable'
export type ResultDelivery = ({ kind: 'accept'; content?: Content } | { kind: 'block'; feedback: Content }) & {
  additionalContexts?: Message[]
}
export type TurnEntry = { kind: 'reject' } | { kind: 'enter'; messages: Message[] }

/** A listener with no opinion returns `next()`, which runs the later plugins. */
export interface Seams {
  'tools/pre-execute'(call: Execution, next: () => Promise<Gate>): Promise<Gate>
  'approval/request'(
    request: { agent: Agent; callId?: string },
    next: () => Promise<ApprovalAnswer>,
  ): Promise<ApprovalAnswer>
  'tools/post-execute'(
    call: Execution,
    result: ToolResult,
    next: () => Promise<ResultDelivery>,
  ): Promise<ResultDelivery>
  'agent/pre-step'(step: { agent: Agent; messages: Message[] }, next: () => Promise<TurnEntry>): Promise<TurnEntry>
  'agent/turn-stopping'(stop: { agent: Agent; turn: number }): Promise<void>
  'agent/session-start'(start: { agent: Agent; source: string }): Promise<void>
  'session/event'(session: Session, event: { type: string; data: { message: Message } }): Promise<void>
}

interface Services {
  approval: { effectivePolicy?(session: Session): string }
  launchEnvironment: { get(name: string): { source: string } | undefined }
  /** Present when dsh runs one task with no user interface. */
  headlessStartup: unknown
}

export interface PluginContext {
  on(seam: string, listener: (...args: unknown[]) => unknown, options: { prepend: boolean }): void
  get<Name extends keyof Services>(service: Name): Services[Name] | undefined
}

export const textOfContent = (content: Content): string => content.flatMap(({ text }) => text ?? []).join('\n')

export const asContent = (text = ''): Content => [{ type: 'text', text }]

/** A message from a plugin. Each log format makes the conversation unreadable if given the other's `source`. */
export const pluginMessage = (plugin: string, { header }: Session, text: string) => ({
  id: crypto.randomUUID(),
  role: 'user',
  content: asContent(text),
  source: header.version < 4 ? { kind: 'plugin', plugin } : { kind: `plugin:${plugin}` },
})
