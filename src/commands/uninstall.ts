import { sweepBackups } from '../hosts/setup/backups.ts'
import { chosenHosts, SETUP_NAMES } from '../hosts/setup/index.ts'
import { currentSite } from '../hosts/setup/site.ts'
import { rewire } from '../hosts/setup/wire.ts'
import { print, printJson } from '../terminal/text.ts'
import { changeView } from '../views/setup.ts'
import { parseUsage } from './command.ts'
import { FLAGS, FLAGS_HELP } from './install.ts'

export const help = `Usage: xiangxin-hook uninstall [HOST…] [--project] [--dry-run] [--json]

Removes our hooks, and nothing else, from the settings of each agent named, or
of all. Your rules stay.

${FLAGS_HELP}`

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseUsage(args, FLAGS, Infinity)
  const site = currentSite()
  const chosen = chosenHosts(positionals.length > 0 ? positionals : SETUP_NAMES, site)
  const changes = chosen
    .flatMap((setup) => rewire('uninstall', setup, site, values))
    .filter(({ removed, refused }) => removed.length > 0 || refused)
  if (!values['dry-run']) sweepBackups(site.home)
  const steps = values.project ? [] : chosen.flatMap((setup) => setup.removal?.(site) ?? [])
  const remaining = chosen.flatMap((setup) =>
    rewire('uninstall', setup, site, { project: !values.project, 'dry-run': true }),
  )
  for (const { file, removed } of remaining)
    if (removed.length > 0)
      steps.push(`Our hooks are also in ${file}: ${values.project ? 'leave out' : 'add'} --project to remove those.`)
  const lines = [...changes.flatMap((change) => changeView(change, values['dry-run'])), ...steps]
  if (values.json) printJson({ changes, steps })
  else if (lines.length > 0) print(...lines)
  else print(`No hooks of ours are in ${values.project ? "this project's" : 'your'} settings.`)
  return changes.some(({ refused }) => refused) ? 1 : 0
}
