import * as fs from 'node:fs'
import { expect } from 'vitest'
import type { Diagnosis } from '../../src/cli/install/examine.ts'
import { machineWithBinary } from './installed.ts'
import type { machine } from './machine.ts'

/** A machine on whose PATH there is no agent but those in `~/bin`. */
export function bare(files: Record<string, string | Buffer> = {}, make: typeof machine = machineWithBinary) {
  const box = make(files)
  const run = (args: string, env?: object) => box.run(args.split(' '), { env: { PATH: box.path('~/bin'), ...env } })
  const read = (name: string) => fs.readFileSync(box.path(name), 'utf8')
  const program = (name: string, script: string | Buffer) => {
    fs.chmodSync(box.write(name, script), 0o755)
    return box.path(name)
  }
  /** A host's program that only tells its version. */
  const release = (name: string, version: string) => program(`~/bin/${name}`, `#!/bin/sh\necho '${version} (${name})'`)
  async function doctor(host: string, env?: object) {
    const { code, stdout } = await run(`doctor ${host} --json`, env)
    const problems = (JSON.parse(stdout).findings as Diagnosis[]).filter(({ level }) => level !== 'ok')
    for (const problem of problems) expect(problem.fix).toBeTruthy()
    return { code, said: problems.map(({ level, text }) => `${level}: ${text}`).join('\n') }
  }
  const has = (name: string) => fs.existsSync(box.path(name))
  return { ...box, run, read, has, program, release, doctor, json: (name: string) => JSON.parse(read(name)) }
}
