import type { HookEvent } from './event.ts'
import type { Environment, HostTraits, Outcome } from './hosts/host.ts'

export interface HookOptions {
  env: Environment
  /** `--config`: this file alone, trusted. */
  config?: string
  /** `--profile`. */
  profiles?: string[]
}

/** One event from start to end. Never rejects. */
export async function handle(_event: HookEvent, _host: HostTraits, _options: HookOptions): Promise<Outcome> {
  return {} // PLACEHOLDER
}

/** The outcome for an event that could not be judged: it refuses before a tool call, and elsewhere only warns. */
export function unjudged(_event: HookEvent, _host: HostTraits, _cause: string): Outcome {
  return {} // PLACEHOLDER
}
