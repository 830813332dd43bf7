import { basename } from 'node:path'
import { attempt } from '../../base/files.ts'
import { entryText, scalarOf } from '../../exempt/disable-list.ts'
import { exemptionsFor, type Stop } from '../../exempt/entries.ts'
import { liveContext } from '../../hook/context.ts'
import type { RuleGroup } from '../../rules/language/rule.ts'
import { GUARD_PACK, isBuiltIn } from '../../rules/load/groups.ts'
import { paragraph } from '../terminal/table.ts'
import { dim, styled, type Text } from '../terminal/text.ts'

const USER_FILE = '~/.xiangxin/hooks.yaml'

const offer = (aim: string, file: string, entries: string[]): Text[] => [
  ...paragraph(dim(`${aim}, add this to ${file}, or to the disable list that it has:`)),
  styled('cyan', `disable: [${entries.join(', ')}]`),
]

/** How to switch off the pack rules that acted. */
function wholeRulesView({ decision }: Stop, groups: RuleGroup[]): Text[] {
  const packs = groups.filter((group) => group.origin === 'pack' && !group.isCompany && group.source !== GUARD_PACK)
  const acted = decision.trace.rules.filter(
    ({ action, source }) => action && action !== 'allow' && packs.some((pack) => pack.source === source),
  )
  const ids = [...new Set(acted.map(({ rule }) => rule))]
  if (ids.length === 0) return []
  // The rules of a pack given by its path are known only to the file that lists it.
  const packFile = packs.find((pack) => !isBuiltIn(pack) && acted.some(({ source }) => source === pack.source))
  const file = packFile ? `the rule file that lists ${basename(packFile.source)} under packs` : USER_FILE
  return offer(`To switch ${ids.length > 1 ? 'these rules' : 'this rule'} off`, file, ids.map(scalarOf))
}

/** The `disable` lines to paste: for exactly this call, and for whole rules. */
export function disableView(stop: Stop, groups: RuleGroup[]): Text[] {
  const exact = attempt(() => exemptionsFor(stop, groups, liveContext(stop.decision.trace.place, process.env)))
  const lines = [
    ...(exact ? offer('To exempt just this', USER_FILE, exact.map(entryText)) : []),
    ...wholeRulesView(stop, groups),
  ]
  return lines.length > 0 ? ['', ...lines] : []
}
