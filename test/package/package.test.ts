import { execFile } from 'node:child_process'
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { describe, expect, test } from 'vitest'
import manifest from '../../package.json' with { type: 'json' }
import { machine, REPO, shellCall } from '../support/machine.ts'

type Machine = ReturnType<typeof machine>

const RULES = 'rules: [{id: frozen, event: PreToolUse, writes: migrations/**, then: deny, message: Add a new one.}]'
const COMMAND = 'echo x > migrations/001.sql'

const USER_PROGRAM = `
import { type Decision, evaluate, loadConfigFile, parseConfig, XiangxinClient } from '${manifest.name}'

const event = { hook_event_name: 'PreToolUse', tool_name: 'shell', tool_input: { command: '${COMMAND}' } }
const decision: Decision = await evaluate(event, loadConfigFile('.xiangxin/hooks.yaml'), new XiangxinClient())
// @ts-expect-error: the actions are a closed set, which shows that the types are not \`any\`.
const never = decision.action === 'refuse'
console.log(decision.action, decision.fired[0]?.rule, parseConfig('rules: []').rules.length, never)
`

const PLUGIN_HOST = `
const { apply } = await import('${manifest.name}/dsh')
const seams = {}
apply({ on: (seam, listener) => { seams[seam] = listener }, get() {} })
const call = { name: 'bash', arguments: { command: '${COMMAND}' }, callId: '1' }
console.log(JSON.stringify(await seams['tools/pre-execute'](call, async () => ({ kind: 'allow' }))))
`

/** Runs a shell line. Only npm keeps the real environment, for its registry settings and cache. */
async function sh(line: string, cwd: string, env: NodeJS.ProcessEnv = process.env, stdin = ''): Promise<string> {
  const running = promisify(execFile)(line, { cwd, env, shell: true })
  running.child.stdin?.on('error', () => {}).end(stdin)
  return (await running.catch((error) => Promise.reject(new Error(`${error.message}${error.stdout}`)))).stdout
}

/** The work tree as a clone would have it: nothing built and nothing installed. */
async function checkout({ path }: Machine): Promise<string> {
  const files = (await sh('git ls-files -z --cached --others --exclude-standard', REPO)).split('\0').slice(0, -1)
  for (const file of files) if (existsSync(join(REPO, file))) cpSync(join(REPO, file), path(`~/source/${file}`))
  return path('~/source')
}

async function expectWorkingPackage({ project, env, path, write }: Machine, source: string): Promise<void> {
  write('package.json', '{"type": "module"}')
  write('.xiangxin/hooks.yaml', RULES)
  await sh(`npm install --prefer-offline --prefix . "${source}"`, project)
  expect(readdirSync(path('node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['@xiangxinai'])
  const installed = (file: string) => readFileSync(path(`node_modules/${manifest.name}/${file}`), 'utf8')
  expect(installed('dist/THIRD-PARTY-LICENSES.txt')).toContain(`unbash ${manifest.devDependencies.unbash} (ISC)`)

  const program = `"${path('node_modules/.bin/xiangxin-hook')}"`
  expect(await sh(`${program} --version`, project, env)).toBe(`${manifest.version}\n`)
  await sh(`${program} install claude-code`, project, env)
  const hookLine = JSON.parse(readFileSync(path('~/.claude/settings.json'), 'utf8')).hooks.PreToolUse[0].hooks[0]
    .command
  const event = JSON.stringify({ ...shellCall(COMMAND), cwd: project })
  expect(await sh(hookLine, project, env, event)).toMatch(/"deny".*Add a new one/)

  write('user.ts', USER_PROGRAM)
  await sh(`node "${join(REPO, 'node_modules/typescript/bin/tsc')}" --strict --module nodenext user.ts`, project)
  expect(await sh('node user.js', project, env)).toBe('deny frozen 0 false\n')

  expect(installed(JSON.parse(installed('package.json')).dsh.bundle.patch)).toContain(`${manifest.name}/dsh`)
  write('host.js', PLUGIN_HOST)
  expect(await sh('node host.js', project, env)).toMatch(/"deny".*Add a new one/)
}

describe('the npm package', { timeout: 600_000 }, () => {
  test('installs from its tarball, with the command, the typed library and the dsh plugin', async () => {
    const box = machine()
    const source = await checkout(box)
    symlinkSync(join(REPO, 'node_modules'), join(source, 'node_modules'), 'junction')
    const tarball = (await sh('npm pack --silent', source)).trim()
    await expectWorkingPackage(box, join(source, tarball))
  })

  test('installs from a git URL, with the same', async () => {
    const box = machine()
    const source = await checkout(box)
    await sh(
      'git init -q && git add -A && git -c user.name=test -c user.email=test@localhost commit -qm test',
      source,
      box.env,
    )
    await expectWorkingPackage(box, `git+${pathToFileURL(source)}`)
  })
})
