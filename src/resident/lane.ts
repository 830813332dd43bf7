// The pipes between a resident and its host's shells. They have no name outside /proc, which a sandbox does not show:
// a named FIFO can be written to even on a read-only mount.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createReadStream, fchmodSync, openSync, rmSync, writeSync } from 'node:fs'
import { ownCommand, takeAddress } from '../base/background.ts'
import { BASH } from './address.ts'
import { clientScript } from './client.ts'

const MAX_SILENT_SECONDS = 4

/** The hook's line runs only a script with the sticky bit, which no file in a repository has. */
const SCRIPT_MODE = 0o1600

/**
 * Makes the pipes, kills a resident that has stopped ticking, and clears up after one that died. A shell in the middle
 * of a call then reads end-of-file. It could not time that out itself, as dash has no `read -t`.
 */
const WATCHDOG = `exec 3< <(:) 4< <(:); echo
while read -t ${MAX_SILENT_SECONDS} _ || { (($? > 128)) && kill -9 -- -$PPID; false; }; do exec 3<&- 4<&-; done
exec rm -f -- "$@"`

/** The NUL-ended texts that come through a pipe. */
async function* textsFrom(pipe: number): AsyncGenerator<string, never> {
  let pieces: Buffer[] = []
  for await (let chunk of createReadStream('', { fd: pipe })) {
    for (let end = chunk.indexOf(0); end >= 0; end = chunk.indexOf(0)) {
      yield new TextDecoder().decode(Buffer.concat([...pieces, chunk.subarray(0, end)]))
      pieces = []
      chunk = chunk.subarray(end + 1)
    }
    pieces.push(chunk)
  }
  throw new Error('the pipe was closed')
}

/** Opens the pipes and publishes the script that leads to them. */
export async function openLane(address: string, host: string) {
  const [draft, lock] = [`${address}.${process.pid}`, `${address}.${process.pid}.lock`]
  const watchdog = spawn(BASH, ['--norc', '-c', WATCHDOG, 'xiangxin-watchdog', address, draft, lock], {
    env: { PATH: '/bin:/usr/bin' },
    stdio: ['pipe', 'pipe', 'ignore'],
    detached: true,
  })
  await once(watchdog.stdout, 'data')
  const [requests, replies] = [3, 4].map((fd) => openSync(`/proc/${watchdog.pid}/fd/${fd}`, 'r+')) as [number, number]
  const script = openSync(draft, 'wx', 0o600)
  const pathOf = (fd: number) => `/proc/${process.pid}/fd/${fd}`
  const paths = { script: pathOf(script), requests: pathOf(requests), replies: pathOf(replies) }
  const pids = [process.pid, watchdog.pid as number]
  const text = clientScript({ words: [...ownCommand(), host], pids, lock, ...paths })
  if (writeSync(script, text) < Buffer.byteLength(text)) throw new Error('the disk is full')
  fchmodSync(script, SCRIPT_MODE)
  const holdsAddress = takeAddress(draft, address)
  const texts = textsFrom(requests)

  return {
    lock,
    isOpen: () => holdsAddress() && watchdog.exitCode === null && watchdog.signalCode === null,
    tick: () => watchdog.stdin.write('\n'),
    read: async () => (await texts.next()).value,
    write: (line: string) => writeSync(replies, `${line}\n`),
    expectLargeEvents: (isExpected: boolean) => fchmodSync(script, SCRIPT_MODE | (isExpected ? 0o100 : 0)),
    free: () => rmSync(lock, { force: true }),
    close() {
      if (holdsAddress()) rmSync(address)
      rmSync(lock, { force: true })
    },
  }
}

export type OpenLane = Awaited<ReturnType<typeof openLane>>
