import { existsSync, readdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parse } from 'yaml'
import manifest from '../../../package.json' with { type: 'json' }
import { attempt } from '../../store/files.ts'
import { host } from '../dsh/traits.ts'
import { settingsIn } from './settings-file.ts'
import type { Finding, Setup, Site } from './setup.ts'

const folder = ({ env, home }: Site) => resolve(env.DSH_HOME || join(home, '.dsh'))

/** Each profile, and whether it loads our package. */
function profilesOf(site: Site): { name: string; loadsUs: boolean }[] {
  const profiles = join(folder(site), 'profiles')
  const names = attempt(() => readdirSync(profiles))?.filter((name) => existsSync(join(profiles, name, 'package.json')))
  return (names ?? []).map((name) => {
    const { dsh } = settingsIn<{ dsh: { profile?: { bundles?: string[] } } }>(
      join(profiles, name, 'package.json'),
      JSON.parse,
    )
    const listed = dsh?.profile?.bundles?.includes(manifest.name) ?? false
    return { name, loadsUs: listed && existsSync(join(profiles, name, 'node_modules', manifest.name, 'dist')) }
  })
}

function disablesUs(patch: string): boolean {
  const rows = settingsIn(patch, (text) => parse(text, { logLevel: 'error' }))
  return Array.isArray(rows) && rows.some((row) => row?.id === 'xiangxin-hook' && row.disabled)
}

/** dsh loads us as a plugin from our npm tarball, which only its own package manager can add to a profile. */
export const setup: Setup = {
  name: host.name,
  executable: 'dsh',
  folder,

  findings(site) {
    const profiles = profilesOf(site)
    return (profiles.length > 0 ? profiles : [{ name: 'web', loadsUs: false }]).map(({ name, loadsUs }): Finding => {
      const patches = [folder(site), join(folder(site), 'profiles', name)].map((dir) => join(dir, 'cordis.patch.yml'))
      const off = patches.find(disablesUs)
      if (off) return { level: 'fail', text: `${off} switches our plugin off`, fix: 'Remove `disabled` from our row.' }
      if (loadsUs) return { level: 'ok', text: `the profile ${name} has our plugin` }
      const add = `dsh plugin --profile ${name} add ./xiangxinai-agent-hooks-${manifest.version}.tgz`
      const fix = `Run \`${add}\`, with the tarball that \`npm pack\` makes in our repository.`
      return { level: 'todo', text: `the profile ${name} lacks our plugin`, fix }
    })
  },

  removal: (site) =>
    profilesOf(site).flatMap(({ name, loadsUs }) =>
      loadsUs ? `dsh: run \`dsh plugin --profile ${name} remove ${manifest.name}\`.` : [],
    ),
}
