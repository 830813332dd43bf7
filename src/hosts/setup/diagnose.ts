import { exec } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { isFields } from '../../event.ts'
import { messageOf } from '../../failure.ts'
import { attempt } from '../../store/files.ts'
import { pausedUntil } from '../../store/pause.ts'
import { adapterFor } from '../names.ts'
import { commandLineFor, ourCommand, quoted } from './command-line.ts'
import { readSettings } from './settings-file.ts'
import type { Finding, Installed, Setup, Site, Wiring } from './setup.ts'
import { filesOf } from './wire.ts'

/** The rule's id and the program that it denies, which does not exist. */
const PROBE = 'xiangxin-doctor-probe'

/** Whether a reply has all of the expected one, where the reason may have more words around it. */
function covers(reply: unknown, expected: unknown): boolean {
  if (isFields(expected))
    return isFields(reply) && Object.keys(expected).every((key) => covers(reply[key], expected[key]))
  return String(expected).includes(PROBE) ? String(reply).includes(PROBE) : reply === expected
}

/** Sends a call that one added rule denies through a command line, and says what is wrong with the answer. */
async function probe(setup: Setup, wiring: Wiring, site: Site, command: string): Promise<string | undefined> {
  const payload = wiring.probe(PROBE, site.root)
  const host = await adapterFor(setup.name, payload, site.env)
  const event = host.read(payload, site.env)
  const expected = event && host.reply({ action: 'deny', reason: PROBE }, event, payload)
  const scratch = mkdtempSync(join(tmpdir(), 'xiangxin-doctor-'))
  const rules = join(scratch, 'hooks.json')
  writeFileSync(
    rules,
    JSON.stringify({
      packs: [],
      rules: [{ id: PROBE, event: 'PreToolUse', runs: PROBE, then: 'deny', message: PROBE }],
    }),
  )
  // A line with its own `--config` reads no other rules, but the last such flag wins.
  const line = /\s'?--config/.test(command) ? `${command} --config ${quoted([rules])}` : command
  const shell = process.platform === 'win32' && wiring.powershell ? 'powershell.exe' : undefined
  const env = { ...site.env, XIANGXIN_HOOKS_CONFIG: rules }
  return new Promise<string | undefined>((done) => {
    const child = exec(line, { cwd: site.root, env, shell, timeout: 30_000 }, (error, stdout, stderr) => {
      if (error)
        done(error.killed ? 'does not answer' : `fails (${stderr.trim().split('\n')[0] || `exit code ${error.code}`})`)
      else
        done(
          expected &&
            covers(
              attempt(() => JSON.parse(stdout)),
              expected,
            )
            ? undefined
            : 'lets a call through that it must deny',
        )
    })
    child.stdin?.on('error', () => {}).end(JSON.stringify(payload))
  }).finally(() => attempt(() => rmSync(scratch, { recursive: true })))
}

async function wiringFindings(setup: Setup, wiring: Wiring, site: Site, installed: Installed[]): Promise<Finding[]> {
  const findings: Finding[] = []
  const fixFor = (inProject?: boolean) => `Run \`xiangxin-hook install ${setup.name}${inProject ? ' --project' : ''}\`.`
  if (installed.length === 0) return [{ level: 'fail', text: 'our hooks are not installed', fix: fixFor() }]
  // While paused nothing is denied, which `doctor` reports by itself.
  for (const { file, inProject, hooks } of pausedUntil(site.home) ? [] : installed) {
    for (const command of new Set(hooks.map((hook) => hook.command))) {
      const { throughRunner, flags = [] } = ourCommand(command, site) ?? {}
      const fix = flags.length > 0 ? `Correct that line in ${file}.` : fixFor(inProject)
      // A project's settings came with the repository, which must not get to run a program through us.
      const problem = throughRunner
        ? 'starts a package runner on every call, which is slow and may fetch a different package'
        : inProject && command !== commandLineFor(setup, site)
          ? 'is not the line that `install` writes here, so it was not tested'
          : await probe(setup, wiring, site, command)
      if (problem) findings.push({ level: 'fail', text: `${file}: ${command} ${problem}`, fix })
      else findings.push({ level: 'ok', text: `${file}: a test call through ${command} was denied` })
    }
  }
  const hooks = installed.flatMap((one) => one.hooks).filter((hook) => !hook.matcher)
  const timesOn = (event: string) => hooks.filter((hook) => hook.event === event).length
  const missing = wiring.events.filter((event) => timesOn(event) === 0)
  if (missing.length > 0)
    findings.push({
      level: 'fail',
      text: `no hook, or one for only some tools, on ${missing.join(', ')}`,
      fix: fixFor(installed[0]?.inProject),
    })
  if (wiring.events.some((event) => timesOn(event) > 1))
    findings.push({
      level: 'note',
      text: `installed twice, in ${installed.map(({ file }) => file).join(' and ')}`,
      fix: `Keep one: run \`xiangxin-hook uninstall ${setup.name}${installed.some((one) => one.inProject) ? ' --project' : ''}\`, and install again if none is left.`,
    })
  return findings
}

/** Tests whether a host is protected. */
export async function diagnose(setup: Setup, site: Site): Promise<Finding[]> {
  const { wiring } = setup
  const findings: Finding[] = []
  const installed: Installed[] = []
  const others = wiring?.otherFiles?.(site).map((file) => ({ file, inProject: false })) ?? []
  for (const place of wiring ? [...filesOf(setup, wiring, site), ...others] : []) {
    try {
      const hooks = wiring?.format.list(readSettings(place.file)).filter((hook) => ourCommand(hook.command, site))
      if (hooks?.length) installed.push({ ...place, hooks })
    } catch (error) {
      findings.push({
        level: 'fail',
        text: `${place.file} cannot be read: ${messageOf(error)}`,
        fix: 'Correct the file.',
      })
    }
  }
  if (wiring) findings.push(...(await wiringFindings(setup, wiring, site, installed)))
  return [...findings, ...((await setup.findings?.(site, installed)) ?? [])]
}
