import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { createInterface } from 'node:readline'
import spawn from 'cross-spawn'
import { attempt } from '../../base/files.ts'
import { onPath } from '../../install/executables.ts'
import type { Machine } from '../../install/setup.ts'

/** A hook as Codex itself reports it. */
export interface Listed {
  key: string
  command?: string
  enabled?: boolean
  trustStatus: string
}

/** Asks Codex's app server, since only Codex knows whether a recorded hash still fits its hook. */
export async function hooksSeenByCodex(machine: Machine): Promise<Listed[] | undefined> {
  const codex = onPath('codex', machine)
  if (!codex) return undefined
  const server = spawn(codex, ['app-server'], { cwd: machine.home }) as ChildProcessWithoutNullStreams
  server.stderr.resume()
  const send = (message: object) => server.stdin.write(`${JSON.stringify(message)}\n`)
  const listed = await new Promise<Listed[] | undefined>((done) => {
    const giveUp = () => done(undefined)
    setTimeout(giveUp, 10_000).unref()
    server.on('error', giveUp).on('close', giveUp).stdin.on('error', giveUp)
    createInterface(server.stdout).on('line', (line) => {
      const message = attempt(() => JSON.parse(line))
      if (message?.id === 2) done(message.result?.data?.[0]?.hooks)
      if (message?.id !== 1) return
      send({ method: 'initialized' })
      send({ id: 2, method: 'hooks/list', params: { cwds: [machine.root] } })
    })
    send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'xiangxin-hook', version: '1' } } })
  })
  server.stdin.end()
  server.stdout.destroy()
  server.stderr.destroy()
  server.kill()
  return listed
}
