import { callOf, type HookEvent } from '../base/event.ts'
import { attempt, digest, shortHash } from '../base/files.ts'
import { acquire } from '../base/lock.ts'
import { SHELLS_OWN } from '../install/hook-arguments.ts'
import type { SharedStep } from './conversation.ts'
import type { Delivery } from './delivery.ts'

const SAME_ID_MS = 5000

/** Tells installations apart, by how each starts us and what it sends. */
function routeOf({ env, event }: Delivery): string {
  const variables = Object.keys(env).filter((name) => !SHELLS_OWN.includes(name))
  return shortHash([process.execPath, ...process.argv, ...variables.sort(), ...Object.keys(event)].join())
}

/** What a host keeps the same for all hooks of one event. */
const stampOf = (event: HookEvent): unknown => event.tool_use_id ?? event.timestamp

function isRepeat(done: SharedStep, { arrived, deadline, event }: Delivery, route: string): boolean {
  const ids = done.stamp && stampOf(event)
  if (ids && done.stamp !== stampOf(event)) return false
  const age = arrived - done.at
  // Each installation sends an event once, so the same route again is a new event, unless the host says otherwise.
  return age < 0 || (done.routes.includes(route) ? Boolean(ids) && age < SAME_ID_MS : age < deadline - arrived)
}

/**
 * Takes a step that has side effects once per event, however often we are installed: a repeat gets the first's value.
 * If our state cannot be written, the step is simply taken.
 */
export async function once<T>(delivery: Delivery, what: unknown, step: () => T | Promise<T>): Promise<T> {
  const { conversation, event, deadline } = delivery
  const moment = [
    event.hook_event_name,
    event.agent_id,
    event.prompt,
    event.stop_hook_active,
    event.last_assistant_message,
  ]
  const name = `once/${await digest([what, moment, callOf(event, delivery.cwd)])}` as const
  const route = routeOf(delivery)
  const release = await acquire(conversation.path(`${name}.lock`), deadline)
  try {
    const earlier = conversation.read(name)
    const repeated = earlier && isRepeat(earlier, delivery, route) ? earlier : undefined
    const done = repeated ?? { value: await step(), at: Date.now(), stamp: stampOf(event), routes: [] }
    attempt(() => conversation.write(name, { ...done, routes: [...done.routes, route] }))
    return done.value as T
  } finally {
    release?.()
  }
}
