// The company layer: rules for every user of a machine, which no other layer can switch off.
import { isAtOrInside } from '../../base/paths.ts'
import { DEFAULT_SETTINGS, type RuleGroup } from '../language/rule.ts'
import { groupsOf, isBuiltIn, type Layer, type Sources } from './groups.ts'

const FOLDERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['/Library/Application Support/xiangxin', '/etc/xiangxin'],
  win32: ['C:\\Program Files\\xiangxin'],
}

/** Only an administrator can write here, and no variable moves them. */
export const COMPANY_FOLDERS = FOLDERS[process.platform] ?? ['/etc/xiangxin']

export const isCompanyFile = (file: string): boolean => COMPANY_FOLDERS.some((folder) => isAtOrInside(file, folder))

const isEnforced = (group: RuleGroup): boolean => group.rules.every((rule) => !rule.shadow)

/** The other layers' groups and then the company's. A built-in pack that it enforces is in force once, as its own. */
export async function withCompany(others: RuleGroup[], layers: Layer[], sources: Sources): Promise<RuleGroup[]> {
  if (layers.length === 0) return others
  // An empty first layer keeps the user's settings, and `recommended`, out of it.
  const none: Layer = { config: { source: '', ...DEFAULT_SETTINGS, packs: [], rules: [] } }
  const [, ...groups] = await groupsOf([none, ...layers], sources)
  const company = groups.map(
    (group): RuleGroup => ({ ...group, origin: group.origin === 'pack' ? 'pack' : 'company', isCompany: true }),
  )
  const taken = company.filter((group) => isBuiltIn(group) && isEnforced(group)).map(({ source }) => source)
  return [...others.filter(({ source }) => !taken.includes(source)), ...company]
}
