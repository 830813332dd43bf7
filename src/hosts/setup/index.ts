import { existsSync } from 'node:fs'
import { UsageError } from '../../failure.ts'
import { didYouMean } from '../../rules/suggest.ts'
import { setup as claudeCode } from './claude-code.ts'
import { setup as codex } from './codex.ts'
import { setup as copilot } from './copilot.ts'
import { setup as cursor } from './cursor.ts'
import { setup as dsh } from './dsh.ts'
import { setup as gemini } from './gemini.ts'
import { setup as hermes } from './hermes.ts'
import { setup as kimi } from './kimi.ts'
import { setup as opencode } from './opencode.ts'
import { setup as qwen } from './qwen.ts'
import type { Setup, Site } from './setup.ts'
import { onPath } from './site.ts'

/** How each host is set up. */
export const SETUPS: readonly Setup[] = [claudeCode, codex, hermes, dsh, gemini, qwen, kimi, copilot, opencode, cursor]

export const SETUP_NAMES = SETUPS.map(({ name }) => name)

/** The hosts that the user named, or else those on this machine. */
export function chosenHosts(names: string[], site: Site): Setup[] {
  const unknown = names.find((name) => !SETUP_NAMES.includes(name))
  if (unknown !== undefined) {
    const meant = SETUPS.find(({ executable }) => executable === unknown)?.name ?? unknown
    throw new UsageError(`unknown host "${unknown}".${didYouMean(meant, SETUP_NAMES)}`)
  }
  const present = (setup: Setup) => existsSync(setup.folder(site)) || onPath(setup.executable, site)
  return SETUPS.filter((setup) => (names.length > 0 ? names.includes(setup.name) : present(setup)))
}
