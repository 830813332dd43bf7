import { messageOf } from '../../base/failure.ts'
import { storePath } from '../../base/files.ts'
import { loadConfigFile } from '../../rules/load/config.ts'
import type { Layers } from '../../rules/load/layers.ts'
import { currentMachine } from '../install/machine.ts'
import { loadOrThrow } from '../runner/rules.ts'
import { progress } from '../terminal/charts.ts'
import { findTranscripts, type Skipped, sightingsIn } from './conversations.ts'
import { judgeOfCalls } from './judge.ts'
import { READONLY_PACK } from './rules.ts'
import { tally } from './tally.ts'

/** The line that turns `approve-readonly` on and changes nothing else, unless it is on. */
function readonlySwitch({ groups, files, place }: Layers) {
  if (groups.some(({ source, rules }) => source === READONLY_PACK && rules.some((it) => !it.shadow))) return null
  const own = files.find((file) => file === groups[0]?.source)
  const packs = own === undefined ? undefined : loadConfigFile(own).packs
  const names = [...new Set(packs).add(READONLY_PACK)]
  return {
    file: own ?? storePath(place.home, 'hooks.yaml'),
    line: own?.endsWith('.json') ? `"packs": ${JSON.stringify(names)}` : `packs: [${names.join(', ')}]`,
    replaces: packs !== undefined,
    // An empty list is what keeps `recommended` out.
    also_disable: packs?.length === 0 ? 'recommended' : undefined,
  }
}

/** Judges the calls made since a moment in this machine's conversations. */
export async function audit(since: string, config: string | undefined) {
  const machine = currentMachine()
  const usersOwn = await loadOrThrow({ config, cwd: config ? process.cwd() : machine.home, readOnly: true })
  const sinceMs = Date.parse(since)
  const skipped: Skipped = { lines: 0, files: [] }
  const found = findTranscripts(machine, sinceMs, skipped)
  const { judge, leftOut } = judgeOfCalls(config)
  const { judged, failed, totals } = tally()
  const shown = process.stderr.isTTY ? progress('Reading conversations') : undefined

  for (const sighting of sightingsIn(found.transcripts, skipped, () => shown?.step(found.transcripts.length))) {
    if (Date.parse(sighting.call.time) < sinceMs) {
      found.hasOlder = true
      continue
    }
    try {
      judged(sighting, await judge(sighting))
    } catch (error) {
      failed(sighting, messageOf(error))
    }
  }
  shown?.end()

  const sums = totals()
  return {
    since,
    searched: found.folders,
    has_older: found.hasOlder,
    ...sums,
    approve_readonly: { ...sums.approve_readonly, turn_on: readonlySwitch(usersOwn) },
    left_out: { rules: [...leftOut.rules], untrusted_files: [...leftOut.untrusted], broken_files: [...leftOut.broken] },
    skipped,
  }
}

export type Audit = Awaited<ReturnType<typeof audit>>
