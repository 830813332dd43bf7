import { groupBy } from '../../base/lists.ts'
import type { Finding } from '../../install/finding.ts'
import type { SettingsChange } from '../../install/wire.ts'
import { tabulated } from '../terminal/table.ts'
import { bold, count, dim, type Style, styled, type Text } from '../terminal/text.ts'
import type { Diagnosis } from './examine.ts'

const STYLES: Record<Finding['level'], Style> = { ok: 'green', note: 'cyan', todo: 'yellow', fail: 'red' }

/** `doctor`'s findings under their subjects. */
export function findingsView(findings: Diagnosis[]): Text[] {
  const rowsOf = ({ level, text, fix }: Finding): Text[][] => [
    [styled(STYLES[level], level.padEnd(4)), text],
    ...(fix ? [['', ['→ ', fix]]] : []),
  ]
  return groupBy(findings, ({ subject }) => subject).flatMap(([subject, own]) => [
    bold(subject),
    ...tabulated(own.flatMap(rowsOf), { indent: 2, wraps: true }),
  ])
}

/** What `install` or `uninstall` did to one file. */
export function changeView({ host, file, added, removed, backup, refused }: SettingsChange, dryRun = false): Text[] {
  const head = [bold(host), ': ']
  if (refused) return [[head, styled('red', `left ${file} alone, because ${refused}`)]]
  const deeds = [
    ...(removed.length > 0 ? [`${dryRun ? 'would remove' : 'removed'} ${count(removed.length, 'hook')}`] : []),
    ...(added.length > 0 ? [`${dryRun ? 'would add' : 'added'} ${count(added.length, 'hook')}`] : []),
  ]
  const signed = (sign: string, hooks: SettingsChange['added']) =>
    hooks.map((hook) => `  ${sign} ${hook.event}: ${hook.command}`)
  return [
    [head, `${deeds.join(' and ') || 'nothing to change'} in ${file}`],
    ...(dryRun ? [...signed('-', removed), ...signed('+', added)] : []),
    ...(backup ? [dim(`  backup: ${backup}`)] : []),
  ]
}
