import { groupBy } from '../../base/lists.ts'
import { shortPath } from '../../base/paths.ts'
import type { Example, RuleGroup } from '../../rules/language/rule.ts'
import { isBuiltIn } from '../../rules/load/groups.ts'
import { mask } from '../../secrets/mask.ts'
import { answersView } from '../runner/answers-view.ts'
import { FAILED, PASSED, WARNED } from '../runner/summary.ts'
import { paragraph } from '../terminal/table.ts'
import { bold, clip, count, dim, grouped, screenWidth, styled, type Text } from '../terminal/text.ts'
import type { Result } from './suite.ts'

export function totalsOf(results: Result[]): Record<Result['status'], number> {
  const totals = { passed: 0, failed: 0, unjudged: 0, skipped: 0 }
  for (const { status } of results) totals[status]++
  return totals
}

export const exampleText = (example: Example): string =>
  mask(typeof example === 'string' ? example : JSON.stringify(example))

const isWrong = ({ status }: Result): boolean => status === 'failed' || status === 'unjudged'

function complaint({ status, expect, failsHere, finding: { why, trace } }: Result): string {
  if (failsHere) {
    const fix = 'To see a call only as typed, add `scripts: false`'
    return `should not fire, but does in this project, on a script that the command runs. ${fix}`
  }
  if (status === 'failed' && expect === 'miss') return 'should not fire, but does'
  if (status === 'failed') return `should fire, but ${why ?? `this is false: ${trace?.when}`}`
  const remedy = trace && !trace.problem ? '. Add --run, or state a result in the example: run: {code: 0}' : ''
  return `could not be judged: ${why}${remedy}`
}

/** The examples of one rule that went wrong, under each distinct complaint. */
function wrongView(wrong: Result[]): Text[] {
  return groupBy(wrong, complaint).flatMap(([text, results]) => [
    ...paragraph(styled('red', text), 4),
    ...results.flatMap(({ example, finding: { trace } }) => [
      clip(['      ', exampleText(example)], screenWidth()),
      ...(trace?.absent ? paragraph(styled('yellow', `the example has no ${trace.absent.join(', ')}`), 8) : []),
      ...(trace ? answersView(trace, 8) : []),
    ]),
  ])
}

function line(name: string, results: Result[], where = ''): Text {
  const { passed, skipped } = totalsOf(results)
  const unrun = results.some(({ status, finding }) => status === 'passed' && finding.fires === undefined)
  const notes = [skipped > 0 ? `, ${skipped} skipped` : '', unrun ? ', program not run' : '', where].join('')
  const mark = skipped > 0 ? WARNED : PASSED
  return [results.some(isWrong) ? FAILED : mark, name, dim(`  ${passed} of ${results.length}${notes}`)]
}

/** Each of a file's rules, or a pack as one line with only its failures under it. */
function groupView(group: RuleGroup, results: Result[], home: string): Text[] {
  const rules = groupBy(results, ({ rule }) => rule).flatMap(([rule, tried]) => {
    const wrong = tried.filter(isWrong)
    if (isBuiltIn(group) && wrong.length === 0) return []
    return [['  ', line(rule.id, tried, wrong.length > 0 ? `, line ${rule.line}` : '')], ...wrongView(wrong)]
  })
  if (isBuiltIn(group)) return [line(`pack ${group.source}`, results), ...rules]
  const bare = group.rules.filter((rule) => !rule.examples).map(({ id }) => id)
  const note = bare.length > 0 ? paragraph(dim(`without examples: ${bare.join(', ')}`), 2) : []
  return [bold(shortPath(group.source, home)), ...rules, ...note]
}

/** The screen of `test`. */
export function suiteView(results: Result[], recorded: string[], home: string): Text[] {
  if (results.length === 0) return paragraph('No rule has `examples`. To test the built-in packs, add --packs.')
  const { passed, failed, unjudged, skipped } = totalsOf(results)
  return [
    ...groupBy(results, ({ group }) => group).flatMap(([group, own]) => groupView(group, own, home)),
    '',
    ...recorded.map((path) => `Recorded the answers in ${shortPath(path, home)}. Commit it with the rules.`),
    [
      `${count(results.length, 'example')}: `,
      styled('green', `${grouped(passed)} passed`),
      failed > 0 ? [', ', styled('red', `${failed} failed`)] : '',
      unjudged > 0 ? [', ', styled('red', `${unjudged} could not be judged`)] : '',
      skipped > 0 ? [', ', styled('yellow', `${skipped} skipped for want of the model`)] : '',
    ],
  ]
}
