import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { parse } from 'yaml'
import manifest from '../../../package.json' with { type: 'json' }
import { namesIn } from '../../base/disk.ts'
import { quoted } from '../../install/command-line.ts'
import { onPath } from '../../install/executables.ts'
import { type Finding, fail, ok, todo } from '../../install/finding.ts'
import { probeCommandLine } from '../../install/probe.ts'
import { settingsIn } from '../../install/settings-file.ts'
import type { Machine, Setup } from '../../install/setup.ts'
import { PROBE } from '../../store/log.ts'
import { pausedUntil } from '../../store/pause.ts'
import { host } from './adapter.ts'
import { settingsProblem } from './settings.ts'

const folder = ({ env, home }: Machine) => resolve(env.DSH_HOME || join(home, '.dsh'))

interface Profile {
  name: string
  loadsUs: boolean
}

function profilesOf(machine: Machine): Profile[] {
  const profiles = join(folder(machine), 'profiles')
  const manifestOf = (name: string) => join(profiles, name, 'package.json')
  const names = namesIn(profiles).filter((name) => existsSync(manifestOf(name)))
  return names.map((name) => {
    const { dsh } = settingsIn<{ dsh: { profile?: { bundles?: string[] } } }>(manifestOf(name), JSON.parse)
    const listed = dsh?.profile?.bundles?.includes(manifest.name) ?? false
    return { name, loadsUs: listed && existsSync(join(profiles, name, 'node_modules', manifest.name, 'dist')) }
  })
}

/** The ways in which a patch file keeps the plugin, or the user's settings for it, from working. */
function patchFindings(patch: string): Finding[] {
  const rows = settingsIn(patch, (text) => parse(text, { logLevel: 'error' }))
  return (Array.isArray(rows) ? rows : []).flatMap((row) => {
    if (row?.id === 'xiangxin-agent-hooks')
      return fail(`${patch} has a row for ${row.id}, which no plugin reads`, 'Change its id to xiangxin-hook.')
    if (row?.id !== 'xiangxin-hook') return []
    if (row.disabled) return fail(`${patch} switches our plugin off`, 'Remove `disabled` from our row.')
    const problem = settingsProblem(row.config ?? {})
    return problem ? fail(`${patch}: ${problem}`, 'Correct our row.') : []
  })
}

/** A script for Node that loads a plugin as dsh does, hands it the test call, and prints its answer. */
const callerOf = (plugin: string) => `import(${JSON.stringify(pathToFileURL(plugin))}).then(async ({ apply }) => {
  const seams = {}
  apply({ on: (seam, listener) => (seams[seam] = listener), get() {} })
  const call = { name: 'bash', arguments: { command: '${PROBE}' }, callId: 'probe' }
  console.log(JSON.stringify(await seams['tools/pre-execute'](call, async () => ({ kind: 'allow' }))))
}).catch((error) => { console.error(String(error)); process.exitCode = 1 })`

async function profileFinding(machine: Machine, { name, loadsUs }: Profile): Promise<Finding> {
  const profile = join(folder(machine), 'profiles', name)
  const [fault] = [folder(machine), profile].flatMap((dir) => patchFindings(join(dir, 'cordis.patch.yml')))
  if (fault) return fault
  const add = `dsh plugin --profile ${name} add ./xiangxinai-agent-hooks-${manifest.version}.tgz`
  const fix = `Run \`${add}\`, with the tarball that \`npm pack\` makes in our repository.`
  if (!loadsUs) return todo(`the profile ${name} lacks our plugin`, fix)
  const node = onPath('node', machine)
  if (!node || pausedUntil(machine.home)) return ok(`the profile ${name} has our plugin, which was sent no test call`)
  const input = callerOf(join(profile, 'node_modules', manifest.name, manifest.exports['./dsh']))
  const expected = { kind: 'deny', reason: PROBE }
  const problem = await probeCommandLine({ command: `${quoted([node])} -`, input, expected }, machine)
  if (problem) return fail(`our plugin in the profile ${name} ${problem}`, fix)
  return ok(`a test call through our plugin in the profile ${name} was denied`)
}

/** dsh loads us as a plugin from our npm tarball, which only its own package manager can add to a profile. */
export const setup: Setup = {
  name: host.name,
  executable: 'dsh',
  folder,

  findings(machine) {
    const profiles = profilesOf(machine)
    const wanted = profiles.length > 0 ? profiles : [{ name: 'web', loadsUs: false }]
    return Promise.all(wanted.map((profile) => profileFinding(machine, profile)))
  },

  removal: (machine) =>
    profilesOf(machine).flatMap(({ name, loadsUs }) =>
      loadsUs ? `dsh: run \`dsh plugin --profile ${name} remove ${manifest.name}\`.` : [],
    ),
}
