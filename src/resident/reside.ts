// Judges the calls of one host process, one at a time. A hook of that host started it, so it has the same environment,
// namespaces and limits. Whatever is unexpected, it ends: the one-shot hook then answers, and starts another.
import { existsSync, readFileSync, readlinkSync } from 'node:fs'
import { WATCH_MS, watchLifetime } from '../base/background.ts'
import { attempt } from '../base/files.ts'
import type { Environment } from '../base/world.ts'
import { HOST_PID_VARIABLE, RESIDENT_VARIABLE, SHELLS_OWN } from '../install/hook-arguments.ts'
import { WANTS_ENVIRONMENT } from './client.ts'
import { type OpenLane, openLane } from './lane.ts'

const MAX_IDLE_MINUTES = 30
const MAX_MEMORY_BYTES = 200e6
/** A shell that has the lock, and is gone or has sent nothing for longer than this, was killed. */
const MAX_ABANDONED_TICKS = 2
/** A longer reply might not fit a pipe, or a host's non-blocking socket, in one write. */
const MAX_REPLY_CHARS = 60_000

/** An agent that has written one large file is likely to write another within a few calls. */
const LARGE_EVENT_CHARS = 8000
const CALLS_AFTER_LARGE = 8

/** Gives the hook's output for an event's text, or nothing if that is not an event. */
type Judge = (text: string) => Promise<string | undefined>

/** One that has ended but was not reaped still has an entry. */
const isRunning = (pid = ''): boolean =>
  /\) [^ZX] [^)]*$/.test(attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? '')

/** A shell reads plain ASCII alike in every locale. */
const inAscii = (json: string): string =>
  json.replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)

/** Asks the shell for its environment, and takes it on if it differs from ours only in the shell's own variables. */
async function sharesEnvironment(lane: OpenLane): Promise<boolean> {
  const theirs: Environment = {}
  lane.write(WANTS_ENVIRONMENT)
  for (let entry = await lane.read(); entry; entry = await lane.read())
    theirs[entry.slice(0, entry.indexOf('='))] = entry.slice(entry.indexOf('=') + 1)
  const names = Object.keys({ ...process.env, ...theirs })
  if (names.some((name) => theirs[name] !== process.env[name] && !SHELLS_OWN.includes(name))) return false
  for (const name of SHELLS_OWN) delete process.env[name]
  Object.assign(process.env, theirs)
  return true
}

/** The hidden `resident` command. */
export async function reside(host: string, judge: Judge): Promise<void> {
  const { [RESIDENT_VARIABLE]: address, [HOST_PID_VARIABLE]: hostPid } = process.env
  if (!address) return
  const lane = await openLane(address, host)
  const isWanted = () => lane.isOpen() && isRunning(hostPid) && process.memoryUsage.rss() < MAX_MEMORY_BYTES
  const lifetime = watchLifetime(MAX_IDLE_MINUTES, isWanted)
  let shell: string | undefined
  let abandonedTicks = 0
  let isOver = false
  void lifetime.over.then(() => {
    isOver = true
    if (!shell) end()
  })

  /** By the signal that a host sends to a one-shot hook, which also stops a rule's running program. */
  function end(): void {
    attempt(lane.close)
    process.kill(process.pid, 'SIGTERM')
  }

  process.on('uncaughtException', end)
  setInterval(() => {
    lane.tick()
    const isAbandoned = shell ? !isRunning(shell) : existsSync(lane.lock)
    abandonedTicks = isAbandoned ? abandonedTicks + 1 : 0
    if (abandonedTicks > MAX_ABANDONED_TICKS) end()
  }, WATCH_MS)

  // What `export -p` prints is only compared, so its dialect does not matter.
  let accepted: string | undefined
  let declined: string | undefined
  let sinceLarge = Infinity
  while (!isOver) {
    shell = await lane.read()
    const [exported, event] = [await lane.read(), await lane.read()]
    // Another environment twice in a row has come to stay.
    if (!lifetime.accepts() || exported === declined) break
    if (exported !== accepted && (await sharesEnvironment(lane))) accepted = exported
    declined = exported === accepted ? undefined : exported
    process.chdir(readlinkSync(`/proc/${shell}/cwd`))
    const output = declined === undefined ? await judge(event) : undefined
    const reply = output === undefined ? '' : `${shell} ${inAscii(output)}`
    lane.write(reply.length > MAX_REPLY_CHARS ? '' : reply)
    process.chdir('/')
    sinceLarge = event.length > LARGE_EVENT_CHARS ? 0 : sinceLarge + 1
    if (sinceLarge === 0 || sinceLarge === CALLS_AFTER_LARGE) lane.expectLargeEvents(sinceLarge === 0)
    await lane.read()
    lane.free()
    shell = undefined
    abandonedTicks = 0
  }
  end()
}
