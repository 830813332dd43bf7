import { isAbsolute } from 'node:path'
import { timeBudget } from '../../base/deadline.ts'
import { Failure } from '../../base/failure.ts'
import { readIfPresent, storePath } from '../../base/files.ts'
import { listensTo } from '../../engine/candidates.ts'
import { rememberGitAnswers } from '../../git/run.ts'
import { diskContext } from '../../hook/context.ts'
import type { Machine, Setup } from '../../install/setup.ts'
import { loadedFiles } from '../../install/wire.ts'
import { type Rule, restricts } from '../../rules/language/rule.ts'
import { loadConfigFile } from '../../rules/load/config.ts'
import type { Layers } from '../../rules/load/layers.ts'
import { currentMachine } from '../install/machine.ts'
import { judgePast, type PastPlace } from '../runner/past.ts'
import { layersHere, loadOrThrow, packGroups } from '../runner/rules.ts'
import { progress } from '../terminal/charts.ts'
import { AUDITED_HOSTS, callsIn, type FoundCall, findTranscripts, type Unreadable } from './conversations.ts'
import { judgeCall, markedProfiles, READONLY_PACK } from './judge.ts'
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

const isInstalled = (setup: Setup, machine: Machine): boolean =>
  setup.wiring !== undefined &&
  loadedFiles(setup, setup.wiring, machine).some(({ file }) => readIfPresent(file)?.includes('xiangxin-hook'))

/** What was not applied, in any folder. */
type LeftOut = Record<'rules' | 'profiles' | 'untrusted_files' | 'broken_files', string[]>

/** The rules of a folder that can be tried offline, and `approve-readonly`, whose approvals override no stop. */
async function offlineRules(where: PastPlace, leftOut: LeftOut) {
  const leaveOut = (kind: keyof LeftOut, name: string) => leftOut[kind].includes(name) || leftOut[kind].push(name)
  const layers = await layersHere({ ...where, readOnly: true })
  for (const { file } of layers.problems) leaveOut('broken_files', file)
  for (const { file } of layers.waiting) leaveOut('untrusted_files', file)

  function offline(rule: Rule): Rule | [] {
    if (rule.shadow || !listensTo(rule, 'PreToolUse')) return []
    if (rule.profile && !where.profiles?.some(({ name }) => name === rule.profile)) leaveOut('profiles', rule.profile)
    else if (rule.run ?? rule.questions) leaveOut('rules', rule.id)
    // Only a stop's words are shown, and masking any costs time.
    else return restricts(rule.then) ? rule : { ...rule, message: undefined }
    return []
  }
  const all = [
    ...layers.groups.filter(({ source }) => source !== READONLY_PACK),
    ...packGroups([READONLY_PACK], layers),
  ]
  return { place: layers.place, groups: all.map((group) => ({ ...group, rules: group.rules.flatMap(offline) })) }
}

function locate({ call, transcript, start }: FoundCall) {
  if (call.input === undefined) throw new Failure('its arguments were not recorded')
  if (!isAbsolute(call.cwd)) throw new Failure('its folder was not recorded')
  const event = transcript.reader.eventOf(call, start)
  return {
    cwd: event.cwd ?? call.cwd,
    start,
    profiles: markedProfiles(call),
    effectsAt: (place: Layers['place']) => timeBudget()(() => diskContext(place, process.env).effects(event)),
  }
}

/** Judges the calls made since a moment in this machine's conversations. */
export async function audit(since: string, config: string | undefined) {
  rememberGitAnswers()
  const machine = currentMachine()
  const usersOwn = await loadOrThrow({ config, cwd: config ? process.cwd() : machine.home, readOnly: true })
  const skipped: Unreadable = { lines: 0, files: [] }
  const leftOut: LeftOut = { rules: [], profiles: [], untrusted_files: [], broken_files: [] }
  const marked = new Set<string>()
  const found = findTranscripts(machine, Date.parse(since), skipped)
  const { judged, unjudged, totals } = tally()
  const shown = process.stderr.isTTY ? progress('Reading conversations') : undefined

  function* recentCalls(): Generator<FoundCall> {
    for (const item of callsIn(found.transcripts, skipped, () => shown?.step(found.transcripts.length))) {
      if (Date.parse(item.call.time) < Date.parse(since)) found.hasOlder = true
      else yield item
    }
  }
  await judgePast({
    items: recentCalls(),
    loadRules(where) {
      for (const { name } of where.profiles ?? []) marked.add(name)
      return offlineRules(where, leftOut)
    },
    locate: (item) => ({ ...locate(item), config }),
    judge: async (item, setting) => judged(item, await judgeCall(item, setting)),
    unjudged,
  })
  shown?.end()

  const sums = totals()
  return {
    since,
    searched: found.folders,
    has_older: found.hasOlder,
    installed: AUDITED_HOSTS.some(({ setup }) => isInstalled(setup, machine)),
    ...sums,
    approve_readonly: { ...sums.approve_readonly, turn_on: readonlySwitch(usersOwn) },
    left_out: { ...leftOut, profiles: leftOut.profiles.filter((name) => !marked.has(name)) },
    skipped,
  }
}

export type Audit = Awaited<ReturnType<typeof audit>>
