import { resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { Failure } from '../base/failure.ts'
import { homeOf } from '../base/files.ts'
import { DEFAULT_SETTINGS } from '../rules/language/rule.ts'
import { loadConfigFile } from '../rules/load/config.ts'
import { ruleFilesIn } from '../rules/load/project.ts'
import { chooseEndpoint, NO_CHAT_SERVER } from '../systemone/access.ts'
import { credentialsPath, readCredentials, writeCredentials } from '../systemone/credentials.ts'
import { DEFAULT_ENDPOINT, isLoopback, keyProblem } from '../systemone/endpoint.ts'
import { probe } from '../systemone/probe.ts'
import { LOGIN_ADVICE } from '../systemone/problem.ts'
import { defineCommand, type Given, toggle, valued } from './command.ts'

const FLAGS = {
  'base-url': valued('URL', "the server (default: your own rule file's, or else Xiangxin)"),
  model: valued('NAME', "the model for the check (default: your own rule file's)"),
  'no-check': toggle('store the key without a request'),
  forget: toggle('remove the key for this server'),
}

/** With no output stream, readline edits the line but echoes nothing. */
function promptHidden(prompt: string): Promise<string> {
  const reader = createInterface({ input: process.stdin, terminal: true })
  process.stderr.write(prompt)
  return new Promise<string>((typed) => reader.once('line', typed).once('close', () => typed(''))).finally(() => {
    reader.close()
    process.stderr.write('\n')
  })
}

async function readKey(endpoint: string): Promise<string> {
  const key = (await (process.stdin.isTTY ? promptHidden(`Key for ${endpoint}: `) : text(process.stdin))).trim()
  const problem = key ? keyProblem(key) : 'no key was given'
  if (problem) throw new Failure(`${problem}; nothing was stored`)
  return key
}

function whereTextGoes(endpoint: string): string {
  const sent = `Model rules send the commands, scripts, prompts and results that they judge to ${endpoint}`
  if (isLoopback(endpoint)) return `${sent}, on this machine.`
  const masked = `${sent}, with the secrets that are recognised masked.`
  if (endpoint !== DEFAULT_ENDPOINT) return masked
  return `${masked}\nXiangxin says that it processes them in mainland China, and by default keeps them for up to 30 days.`
}

async function run(flags: Given<typeof FLAGS>): Promise<number> {
  const { env } = process
  const home = homeOf(env)
  // Only the user's own file: a repository must not choose where a key that is being typed goes.
  const [own] = ruleFilesIn(home)
  const settings = { ...DEFAULT_SETTINGS, ...(own && loadConfigFile(own)) }
  const { endpoint, ignoresVariable } = chooseEndpoint(env, flags['base-url'] ?? settings.base_url)
  const api = endpoint === DEFAULT_ENDPOINT ? undefined : settings.api
  if (ignoresVariable)
    throw new Failure('XIANGXIN_BASE_URL may only name a server on loopback; pass --base-url instead')
  if (settings.api === 'chat' && !api && !flags['base-url'] && !flags.forget) throw new Failure(NO_CHAT_SERVER)
  const { [endpoint]: stored, ...others } = readCredentials(home)
  if (flags.forget) {
    if (stored) writeCredentials(home, others)
    console.log(stored ? `Removed the key for ${endpoint}.` : `No key is stored for ${endpoint}.`)
    return 0
  }

  console.log(whereTextGoes(endpoint))
  const authorities = [env.NODE_EXTRA_CA_CERTS, env.SSL_CERT_FILE].flatMap((path) => (path ? resolve(path) : []))
  const credential = { key: await readKey(endpoint), authorities }
  if (!flags['no-check']) {
    const access = { ...credential, endpoint, keySource: 'login' } as const
    const { problem } = await probe(home, env, access, { model: flags.model ?? settings.model, api })
    const cause = problem?.replace(LOGIN_ADVICE, '; check that it is whole and meant for this server')
    if (cause) throw new Failure(`${cause}\nNothing was stored. --no-check stores the key without a request.`)
  }
  writeCredentials(home, { ...readCredentials(home), [endpoint]: credential })
  console.log(`Stored the key for ${endpoint} in ${credentialsPath(home)}.`)
  if (authorities.length > 0) console.log(`Hooks will also trust the certificates in ${authorities.join(' and ')}.`)
  console.log('Next, add judge-shell to `packs`, and fit it to your model: xiangxin-hook tune judge-shell --write')
  return 0
}

export const command = defineCommand({
  summary: 'store the key for model rules',
  usage: ['login [options]'],
  about: `Stores the key for model rules in ~/.xiangxin/credentials, after checking it
with one request. The key is read from a hidden prompt, or from stdin. It is
only ever sent to the server that it was stored for.`,
  flags: FLAGS,
  tooMany: 'give the key at the prompt or on stdin, to keep it out of your history',
  agent: 'never',
  run,
})
