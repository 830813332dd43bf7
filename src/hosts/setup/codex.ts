import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { join, resolve } from 'node:path'
import { createInterface } from 'node:readline'
import spawn from 'cross-spawn'
import { parse } from 'smol-toml'
import { attempt } from '../../store/files.ts'
import { host } from '../codex.ts'
import { ourCommand } from './command-line.ts'
import { jsonHooks } from './json-hooks.ts'
import { hasBom, landingOf, readSettings, settingsIn, strictJsonFlaw } from './settings-file.ts'
import {
  claudeStyleHandler,
  claudeStyleProbe,
  type Finding,
  type Installed,
  type Setup,
  type Site,
  type Wired,
} from './setup.ts'
import { onPath } from './site.ts'

interface Config {
  features: { hooks?: boolean; codex_hooks?: boolean }
  hooks: { state?: Record<string, { trusted_hash?: string; enabled?: boolean }> }
  projects: Record<string, { trust_level?: string }>
}

/** A hook as Codex itself reports it. */
interface Listed {
  key: string
  command?: string
  enabled?: boolean
  trustStatus: string
}

const REVIEW = 'Start `codex`, open /hooks and trust the xiangxin-hook entries.'

const folder = ({ env, home }: Site) => resolve(env.CODEX_HOME || join(home, '.codex'))

/** Asks Codex's app server, since only Codex knows whether a recorded hash still fits its hook. */
async function hooksSeenByCodex(site: Site): Promise<Listed[] | undefined> {
  const codex = onPath('codex', site)
  if (!codex) return undefined
  const server = spawn(codex, ['app-server'], { cwd: site.home }) as ChildProcessWithoutNullStreams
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
      send({ id: 2, method: 'hooks/list', params: { cwds: [site.root] } })
    })
    send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'xiangxin-hook', version: '1' } } })
  })
  server.stdin.end()
  server.stdout.destroy()
  server.stderr.destroy()
  server.kill()
  return listed
}

/** Codex skips a whole hooks file, with only a warning, for any of these. */
function whyVoid(file: string): string | undefined {
  if (hasBom(file)) return 'it starts with a byte order mark'
  const stray = Object.keys(settingsIn(file, JSON.parse)).find((key) => key !== 'hooks' && key !== 'description')
  if (stray) return `it has the key "${stray}"`
  return /"type"\s*:\s*"http"/.test(readSettings(file)) ? 'it has a hook of type "http"' : strictJsonFlaw(file)
}

/** A hook's key is `FILE:event_name:GROUP:HANDLER`. */
const isIn = (key: string, file: string, rest = '') =>
  [file, landingOf(file)].some((path) => key.startsWith(`${path}:${rest}`))

function trustOf(
  { file, inProject, hooks }: Installed,
  listed: Listed[] | undefined,
  config: Partial<Config>,
  root: string,
): Finding {
  const flaw = whyVoid(file)
  if (flaw) return { level: 'fail', text: `Codex ignores ${file}: ${flaw}`, fix: 'Take that out of the file.' }
  const isFor = (key: string, event: string) => isIn(key, file, `${event.replace(/\B[A-Z]/g, '_$&').toLowerCase()}:`)
  if (
    inProject &&
    !listed?.some(({ key }) => isFor(key, 'PreToolUse')) &&
    config.projects?.[root]?.trust_level !== 'trusted'
  )
    return {
      level: 'todo',
      text: `Codex skips ${file} until you trust the project`,
      fix: `In ${root}, accept the folder when asked. ${REVIEW}`,
    }
  const recorded = Object.entries(config.hooks?.state ?? {})
  const skipped = hooks.filter(({ event, command }) =>
    listed
      ? !listed.some(
          (hook) =>
            isFor(hook.key, event) &&
            hook.command === command &&
            hook.enabled !== false &&
            /^(trusted|managed)$/.test(hook.trustStatus),
        )
      : !recorded.some(([key, state]) => isFor(key, event) && state.trusted_hash && state.enabled !== false),
  )
  if (skipped.length > 0) {
    const which = skipped.length < hooks.length ? ` on ${skipped.map(({ event }) => event).join(', ')}` : ''
    return { level: 'todo', text: `Codex silently skips our hooks${which} until you trust them`, fix: REVIEW }
  }
  if (listed) return { level: 'ok', text: `Codex trusts our hooks in ${file}` }
  return {
    level: 'note',
    text: 'trust is recorded, but `codex` could not be asked whether it still holds',
    fix: REVIEW,
  }
}

/** Codex allows these two events three seconds, and complains at every start about a longer timeout. */
const handler = (hook: Wired) => ({
  ...claudeStyleHandler(hook),
  ...(/^(SessionEnd|Interrupt)$/.test(hook.event) && { timeout: 3 }),
})

/** Codex's `hooks.json`, and the trust without which it is skipped. */
export const setup: Setup = {
  name: host.name,
  executable: 'codex',
  folder,
  wiring: {
    userFile: 'hooks.json',
    projectFiles: ['.codex/hooks.json'],
    events: Object.keys(host.can),
    powershell: true,
    rejectsBom: true,
    format: jsonHooks({ keepPlaces: true, handler }),
    probe: claudeStyleProbe('PreToolUse', 'Bash'),
  },

  async findings(site, installed) {
    if (installed.length === 0) return []
    const [project, user] = [join(site.root, '.codex'), folder(site)].map((dir) => {
      const file = join(dir, 'config.toml')
      return { file, ...settingsIn<Config>(file, parse) }
    })
    const off = [project, user].find((config) => (config?.features?.hooks ?? config?.features?.codex_hooks) === false)
    if (off)
      return [
        {
          level: 'fail',
          text: `${off.file} switches all hooks off`,
          fix: 'Remove `hooks = false` from its [features].',
        },
      ]
    const listed = await hooksSeenByCodex(site)
    const findings = installed.map((one) => trustOf(one, listed, user ?? {}, site.root))
    // Codex also loads hooks from config.toml and from plugins.
    const extra = listed?.find(
      ({ key, command }) => ourCommand(command ?? '', site) && !installed.some(({ file }) => isIn(key, file)),
    )
    if (extra)
      findings.push({ level: 'note', text: `installed twice: also as ${extra.key}`, fix: 'Remove that entry.' })
    return findings
  },
}
