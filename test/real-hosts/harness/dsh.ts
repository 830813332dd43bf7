import { execFileSync } from 'node:child_process'
import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll } from 'vitest'

import { type Driver, filesFor, recorder } from './driver.ts'
import { scriptedModel } from './model.ts'
import { installed, MODERN_TOOLS, TARBALL } from './pins.ts'
import { scratch } from './scratch.ts'
import { chatCompletions } from './wires.ts'

const DSH = installed('dsh', '.bin/dsh')
export const DSH_PATH = `${installed('dsh', '.bin')}:${MODERN_TOOLS}:${process.env.PATH}`

/** Plays the user at dsh's approval seam, as its web interface does: it answers, and passes nothing on. */
const answerer = (answer: string) => `import { appendFileSync } from 'node:fs'
export const apply = (ctx) => void ctx.on('approval/request', async ({ reason }) => {
  appendFileSync(process.env.HOME + '/asked', JSON.stringify(reason) + '\\n')
  return '${answer}'
})`

let template: string | undefined
afterAll(() => template && rmSync(template, { recursive: true, force: true }))

/** A dsh home with our tarball and the delegation providers installed the documented way, once for each test file. */
function homeWithPlugin(): string {
  if (!template) {
    template = mkdtempSync(join(tmpdir(), 'xiangxin-dsh-'))
    const providers = ['claude-code', 'codex'].map((name) => installed('dsh', `@deepseek-ai/dsh-subagent-${name}`))
    const env = { HOME: template, PATH: DSH_PATH, DSH_TELEMETRY_DISABLED: '1' }
    execFileSync(DSH, ['plugin', '--profile', 'headless', 'add', '--offline', TARBALL, ...providers], {
      cwd: template,
      env,
      stdio: 'pipe',
      encoding: 'utf8',
    })
  }
  return join(template, '.dsh')
}

const shell = (command: string, more?: object) => ({
  tool: 'bash',
  input: { command, description: 'A marker', ...more },
})

/** Each turn is a headless run, and so a conversation of its own. `patch` is added to the profile's own layer. */
export const dsh: Driver<{ patch?: string; args?: string[] }> = {
  name: 'dsh',
  shell: (command) => shell(command),
  needsApproval: (command) => shell(command, { sandbox_permissions: 'danger-full-access', justification: 'A marker.' }),
  write: (file_path, content) => ({ tool: 'write', input: { file_path, content } }),
  delegate: (prompt) => ({ tool: 'subagent', input: { description: 'Task', prompt, run_in_background: false } }),

  async start(options) {
    const box = scratch(filesFor(options))
    const model = await scriptedModel(chatCompletions)
    cpSync(homeWithPlugin(), box.path('~/.dsh'), { recursive: true })
    let patch = options.patch ?? ''
    if (options.user) {
      const user = box.write('~/user.mjs', answerer(options.user === 'accepts' ? 'allowed-once' : 'rejected'))
      patch += `\n- insert: [{id: user, name: ${user}}]\n`
    }
    if (patch) box.write('~/.dsh/profiles/headless/cordis.patch.yml', patch)
    await options.prepare?.(box)
    const env = {
      PATH: DSH_PATH,
      NODE_COMPILE_CACHE: installed('dsh', '.compile-cache'),
      DEEPSEEK_BASE_URL: model.url,
      DEEPSEEK_API_KEY: 'dummy',
      DSH_TELEMETRY_DISABLED: '1',
      ...options.env,
    }
    const { asked, shown, record } = recorder(model)
    async function play(prompt: string): Promise<void> {
      box.write('~/asked', '')
      shown.push((await box.exec(DSH, ['--profile', 'headless', ...(options.args ?? []), prompt], { env })).stderr)
      asked.push(...box.read('~/asked').split('\n').filter(Boolean))
    }
    return { ...box, model, turn: (prompt, ...steps) => record(steps, () => play(prompt)) }
  },
}
