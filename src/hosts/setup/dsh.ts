import { existsSync, readdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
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
    return { name, loadsUs: listed && existsSync(join(profiles, name, 'node_modules', manifest.name)) }
  })
}

/** dsh loads us as a plugin from our npm tarball, which only its own package manager can add to a profile. */
export const setup: Setup = {
  name: host.name,
  executable: 'dsh',
  folder,

  findings(site) {
    const profiles = profilesOf(site)
    return (profiles.length > 0 ? profiles : [{ name: 'web', loadsUs: false }]).map(({ name, loadsUs }): Finding => {
      if (loadsUs) return { level: 'ok', text: `the profile ${name} has our plugin` }
      const fix = `Run \`dsh plugin --profile ${name} add ./xiangxinai-agent-hooks-${manifest.version}.tgz\`, with the tarball from our release or from \`npm pack\`.`
      return { level: 'todo', text: `the profile ${name} lacks our plugin`, fix }
    })
  },

  removal: (site) =>
    profilesOf(site).flatMap(({ name, loadsUs }) =>
      loadsUs ? `dsh: run \`dsh plugin --profile ${name} remove ${manifest.name}\`.` : [],
    ),
}
