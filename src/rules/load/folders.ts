import { statSync } from 'node:fs'
import { attempt } from '../../base/files.ts'
import type { Place } from '../../base/world.ts'
import type { Rule, RuleGroup } from '../language/rule.ts'
import { isBuiltIn, pathFrom } from './groups.ts'

const isLiteral = (glob: string): boolean => !glob.endsWith('/') && ![...'*?[{<'].some((mark) => glob.includes(mark))

export const isFolder = (path: string): boolean =>
  attempt(() => statSync(path, { throwIfNoEntry: false })?.isDirectory()) ?? false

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

/** In a user's `reads` and `writes`, a folder's bare name stands for all that it holds. Only the disk can tell. */
export function withFolderContents(groups: RuleGroup[], { root, home }: Place): RuleGroup[] {
  return groups.map((group) =>
    isBuiltIn(group)
      ? group
      : { ...group, rules: group.rules.map((rule) => withContents(rule, group.confinedTo ?? root, home)) },
  )
}
