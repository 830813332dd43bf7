// Compiled as git.exe. No Git for Windows is packaged for these tests, so this hands each call to Linux's git.
import { readFileSync } from 'node:fs'
import { GIT_RELAY_PORT, type GitAnswer, type GitCall } from './git-protocol.ts'

const call: GitCall = {
  args: process.argv.slice(2),
  cwd: process.cwd(),
  env: Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith('GIT_'))),
  stdin: readFileSync(0, 'base64'),
}
const response = await fetch(`http://127.0.0.1:${GIT_RELAY_PORT}`, { method: 'POST', body: JSON.stringify(call) })
const { status, stdout, stderr } = (await response.json()) as GitAnswer
process.stderr.write(stderr)
process.stdout.write(Buffer.from(stdout, 'base64'), () => process.exit(status))
