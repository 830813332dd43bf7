// What only the disk can tell of the folders that rules name.
import { isFolder } from '../../base/disk.ts'
import type { Place } from '../../base/world.ts'
import type { Rule, RuleGroup } from '../language/rule.ts'
import { isBuiltIn, pathFrom } from './groups.ts'

const isLiteral = (glob: string): boolean => !glob.endsWith('/') && ![...'*?[{<'].some((mark) => glob.includes(mark))

/** In a user's `reads` and `writes`, a folder's bare name stands for all that it holds. */
function withContents(rule: Rule, root: string, home: string): Rule {
  const widened = (glob: string): string => {
    const excludes = glob[0] === '!'
    // An approval is never widened by a guess.
    if (!isLiteral(glob) || (rule.then === 'allow' && !excludes)) return glob
    return isFolder(pathFrom(root, excludes ? glob.slice(1) : glob, home)) ? `${glob}/**` : glob
  }
  return rule.reads || rule.writes
    ? { ...rule, reads: rule.reads?.map(widened), writes: rule.writes?.map(widened) }
    : rule
}

export function fittedToDisk(groups: RuleGroup[], { root, home }: Place): RuleGroup[] {
  return groups.map((group) =>
    isBuiltIn(group)
      ? group
      : { ...group, rules: group.rules.map((rule) => withContents(rule, group.confinedTo ?? root, home)) },
  )
}
