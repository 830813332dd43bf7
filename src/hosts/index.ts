import { UsageError } from '../failure.ts'
import { didYouMean } from '../rules/suggest.ts'
import { host as claudeCode } from './claude-code.ts'
import { host as codex } from './codex.ts'
import { host as copilot } from './copilot.ts'
import { host as cursor } from './cursor.ts'
import { host as dsh } from './dsh/traits.ts'
import { host as gemini } from './gemini.ts'
import { host as hermes } from './hermes.ts'
import type { HostTraits } from './host.ts'
import { host as kimi } from './kimi.ts'
import { host as opencode } from './opencode.ts'
import { host as qwen } from './qwen.ts'

/** Every host, for `check` and the manual. Not for the hook path. */
export const HOSTS: readonly HostTraits[] = [
  claudeCode,
  codex,
  hermes,
  dsh,
  gemini,
  qwen,
  kimi,
  copilot,
  opencode,
  cursor,
]

/** The host that the user named. */
export function hostNamed(name: string): HostTraits {
  const host = HOSTS.find((it) => it.name === name)
  if (host) return host
  const names = HOSTS.map((it) => it.name)
  throw new UsageError(`unknown host "${name}".${didYouMean(name, names)}`)
}
