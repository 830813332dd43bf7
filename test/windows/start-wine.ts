import { execFileSync, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { linkSync, mkdirSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { GIT_RELAY_PORT, type GitAnswer, type GitCall } from './git-protocol.ts'
import { DRIVE, inWineRoot, onLinux, PROGRAMS } from './wine.ts'

/** Answers as Git for Windows would: paths start with a drive, and have forward slashes. */
function answer({ args, cwd, env, stdin }: GitCall): GitAnswer {
  const translated = (text = '') => text.replace(/\bc:[\\/].*/i, onLinux)
  const variables = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, translated(value)]))
  const { status, stdout, stderr } = spawnSync(
    'git',
    args.map((arg) => translated(arg)),
    {
      cwd: onLinux(cwd),
      env: { ...variables, PATH: process.env.PATH },
      input: Buffer.from(stdin, 'base64'),
    },
  )
  const output = Buffer.from((stdout?.toString('latin1') ?? '').replaceAll(DRIVE, 'C:'), 'latin1')
  return { status: status ?? 128, stdout: output.toString('base64'), stderr: String(stderr) }
}

/** Makes a Wine prefix with the programs in it, and serves its git.exe. */
export default async function startWine() {
  mkdirSync(join(DRIVE, '..'))
  for (const command of [
    ['wineserver64', '-p'],
    ['wine64', 'wineboot', '--init'],
  ])
    execFileSync('chroot', inWineRoot(command), { stdio: 'ignore' })
  for (const name of ['git', 'claude']) {
    mkdirSync(join(DRIVE, name))
    linkSync(join(PROGRAMS, `${name}.exe`), join(DRIVE, name, `${name}.exe`))
  }
  const server = createServer(async (request, response) => {
    response.end(JSON.stringify(answer((await json(request)) as GitCall)))
  }).listen(GIT_RELAY_PORT, '127.0.0.1')
  await once(server, 'listening')
  return () => server.close().closeAllConnections()
}
