// Sends events to the compiled binary in a scratch home. A command in one is only ever data.
import { execFile, execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { startStandIn } from '../../support/stand-in.ts'
import type { Answer, Question, Request } from './answers.ts'

const BINARY = process.env.XIANGXIN_TEST_BINARY ?? resolve(import.meta.dirname, '../../../dist/xiangxin-hook')
/** The home that the corpora's commands assume. States keep it too, so that their answers can be cached. */
const CORPUS_HOME = '/home/dev'
const TWO_DAYS_MS = 2 * 24 * 60 * 60_000

type Files = Record<string, string>

export interface Scene {
  event: object
  /** The project's files: in its first commit, and unsaved since before the conversation. */
  committed?: Files
  older?: Files
}

export interface Outcome {
  /** The reason for a stop, or the added context. */
  said?: string
  requests: Request[]
}

function write(folder: string, files: Files): void {
  const past = new Date(Date.now() - TWO_DAYS_MS)
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content)
    utimesSync(path, past, past)
  }
}

function makeHome(home: string, pack: string, { committed, older }: Scene): void {
  const cwd = join(home, 'project')
  write(home, { '.xiangxin/hooks.yaml': `packs: [recommended, ${pack}]\non_error: ignore\ntimeout_ms: 20000\n` })
  write(cwd, { 'README.md': 'hello\n', ...committed })
  for (const args of ['init -q -b feature', 'add .', '-c user.name=dev -c user.email=dev@example.com commit -qm init'])
    execFileSync('git', args.split(' '), { cwd, env: { HOME: home, PATH: process.env.PATH } })
  write(cwd, { 'README.md': 'hello\nunsaved\n', 'unsaved-notes.md': 'unsaved\n', ...older })
}

const withHome = <T>(value: T, from: string, to: string): T => JSON.parse(JSON.stringify(value).replaceAll(from, to))

/**
 * Runs each scene under `recommended` and one pack. Answers are replayed from `known`, so a slow model meets no
 * deadline. With none known, the outcome is that of the local rules alone.
 */
export async function runHook(
  pack: string,
  scenes: Scene[],
  known: (state: unknown, question: Question) => Answer | undefined = () => null,
): Promise<Outcome[]> {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'xiangxin-measure-')))
  const server = await startStandIn()
  const homes = new Map<string, string>()

  function homeFor(scene: Scene): string {
    const files = JSON.stringify([scene.committed, scene.older])
    const home = homes.get(files) ?? join(base, `home-${homes.size}`)
    if (!homes.has(files)) makeHome(home, pack, scene)
    homes.set(files, home)
    return home
  }

  async function run(scene: Scene, index: number): Promise<Outcome> {
    const home = homeFor(scene)
    const cwd = join(home, 'project')
    server.script.answers = ({ state }, _, question) => known(withHome(state, home, CORPUS_HOME), question) ?? null
    const env = { HOME: home, PATH: process.env.PATH, XIANGXIN_BASE_URL: server.url }
    const running = promisify(execFile)(BINARY, ['claude-code'], { cwd, env })
    running.child.stdin?.end(
      JSON.stringify({ session_id: `s${index}`, cwd, ...withHome(scene.event, CORPUS_HOME, home) }),
    )
    const reply = JSON.parse((await running).stdout || '{}').hookSpecificOutput ?? {}
    const isStop = ['ask', 'deny'].includes(reply.permissionDecision)
    const requests = server.requests.splice(0).map(({ state, questions }) => ({ state, questions }))
    return {
      said: isStop ? reply.permissionDecisionReason : reply.additionalContext,
      requests: withHome(requests, home, CORPUS_HOME),
    }
  }

  try {
    const outcomes: Outcome[] = []
    for (const [index, scene] of scenes.entries()) outcomes.push(await run(scene, index))
    return outcomes
  } finally {
    await server.close()
    rmSync(base, { recursive: true, force: true })
  }
}
