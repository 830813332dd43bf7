import { messageOf } from '../base/failure.ts'
import type { PluginConfig } from '../hosts/dsh/settings.ts'
import type { PluginContext } from './api.ts'
import { judgeFor, tellUser } from './judge.ts'
import { listeners, PLUGIN } from './seams.ts'

type Listener = (...args: unknown[]) => unknown

export const name = PLUGIN

/** A throw would fail the call or end the run. Instead we refuse before a tool, and elsewhere warn and stand aside. */
const contained =
  (seam: string, listener: Listener): Listener =>
  async (...args) => {
    const next = args.at(-1)
    let rest: Promise<unknown> | undefined
    const later = () => {
      rest ??= Promise.resolve(typeof next === 'function' ? next() : undefined)
      return rest
    }
    try {
      return await listener(...args.map((arg) => (typeof arg === 'function' ? later : arg)))
    } catch (error) {
      // Another plugin's error is dsh's to handle.
      await rest
      const reason = `${name} could not judge ${seam}: ${messageOf(error)}`
      tellUser(reason)
      return seam === 'tools/pre-execute' ? { kind: 'deny', reason } : later()
    }
  }

/** dsh's entry point. We listen first, because its web interface answers approvals without passing them on. */
export function apply(ctx: PluginContext, config?: PluginConfig): void {
  for (const [seam, listener] of Object.entries(listeners(judgeFor(ctx, config ?? {}))))
    ctx.on(seam, contained(seam, listener), { prepend: true })
}
