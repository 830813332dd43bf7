// For a host whose shell stays where a call left it, while its events go on naming the folder that it started in.
import type { HookEvent } from '../base/event.ts'
import { attempt } from '../base/files.ts'
import type { Effects } from '../calls/effects.ts'
import type { HostTraits } from '../engine/outcome.ts'
import type { Conversation } from './conversation.ts'
import type { Delivery } from './delivery.ts'

const followsShell = (event: HookEvent, host: HostTraits): boolean =>
  host.keepsDirectory === true && event.tool_name !== undefined && !event.tool_input?.workdir

/** Where a call really runs, if an earlier one moved the shell. */
export const keptDirectory = (event: HookEvent, host: HostTraits, conversation: Conversation): string | undefined =>
  followsShell(event, host) ? conversation.read('directory')?.path : undefined

export function noteDirectory({ event, host, conversation }: Delivery, effects: () => Effects): void {
  const path = followsShell(event, host) ? effects().endsIn : undefined
  if (path) attempt(() => conversation.write('directory', { path }))
}
