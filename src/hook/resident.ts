import { existsSync, rmSync } from 'node:fs'
import { resolve } from 'node:path'
import { startInBackground } from '../base/background.ts'
import { RESIDENT_VARIABLE } from '../install/hook-arguments.ts'
import { residentAddress, residentAt, whyNoResident } from '../resident/address.ts'
import type { Delivery } from './delivery.ts'
import type { HookOptions, Opened } from './open.ts'
import { hostPid, parentPath } from './skip-marker.ts'

/** Starts a resident for a line that would use one, or ends it if the rules no longer want it. */
export async function tendResident(delivery: Delivery, { layers }: Opened, options: HookOptions): Promise<void> {
  const { env, host, conversation } = delivery
  const address = residentAddress(conversation.home, host.name, hostPid(delivery))
  if (resolve(env[RESIDENT_VARIABLE] ?? '') !== address || options.config || options.profiles) return
  if (!layers.allowsResident) return rmSync(address, { force: true })
  if (!residentAt(address) && existsSync(parentPath(delivery)) && !whyNoResident())
    await startInBackground(address, ['resident', host.name], env)
}
