// What a change would lose, as rules see it and the log keeps it.
import { say, type UserLanguage } from '../base/language.ts'
import { absolute, fewPaths, pathWithin } from '../base/paths.ts'

export interface Loss {
  /** The path that it changes, or the `commandKey` of its git command. */
  of: string
  unsaved: string[]
  /** Those of `unsaved` that hold somebody else's work, and go in bulk or with no copy. */
  atRisk: string[]
  /** How many commits of somebody else's nothing else holds, and how many stashes. */
  commits: number
  stashes: number
  /** The folders that could not be read, or not to the end. */
  unseen?: string[]
  /** No copy could be kept of some of `atRisk`. */
  isUncopied?: boolean
  /** What it deletes lies outside the project, and the conversation has made it. */
  isOwn?: boolean
  /** It may lose more than this. */
  isUnknown?: boolean
}

/** Whether a loss is known to be worth a question. */
export const isAtRisk = ({ atRisk, commits, stashes, unseen = [] }: Loss): boolean =>
  atRisk.length + commits + stashes + unseen.length > 0

/** The same losses, once it is known that these files of somebody else's have no copy. */
export function withUncopied(losses: Loss[], paths: Iterable<string>): Loss[] {
  const uncopied = new Set(paths)
  return losses.map((loss) => {
    const lost = loss.unsaved.filter((path) => uncopied.has(path))
    return lost.length > 0 ? { ...loss, atRisk: [...new Set([...lost, ...loss.atRisk])], isUncopied: true } : loss
  })
}

/** A few paths by name, as seen from a folder. */
export const someOf = (paths: string[], folder: string, language?: UserLanguage): string =>
  fewPaths(paths, (path) => pathWithin(path, absolute(folder, '/')), language)

const counted = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`

/** What is worth a question among some losses, in words. */
export function riskOf(losses: Loss[], root: string, language?: UserLanguage): string {
  const either = (english: string, chinese: string) => say(language, english, chinese)
  // A repository's own files say least to a reader.
  const isInGit = (path: string) => Number(path.includes('/.git/'))
  const files = [...new Set(losses.flatMap((loss) => loss.atRisk))].sort((a, b) => isInGit(a) - isInGit(b))
  const unseen = [...new Set(losses.flatMap((loss) => loss.unseen ?? []))]
  const total = (key: 'commits' | 'stashes') => losses.reduce((sum, loss) => sum + loss[key], 0)
  const [commits, stashes] = [total('commits'), total('stashes')]
  const isPartial = losses.some((loss) => (loss.isUnknown || loss.unseen) && loss.atRisk.length > 0)
  const least = isPartial ? either('at least ', '至少 ') : ''
  const parts = [
    files.length > 0 &&
      either(
        `${least}${counted(files.length, 'file')} with unsaved work that is not this conversation's (${someOf(files, root)})`,
        `${least}${files.length} 个文件里不属于本次对话的未保存工作（${someOf(files, root, language)}）`,
      ),
    commits > 0 &&
      either(
        `${counted(commits, 'commit')} that no other branch or tag holds`,
        `${commits} 个其他分支和标签都没有的提交`,
      ),
    stashes > 0 &&
      either(
        `${counted(stashes, 'stash', 'stashes')} whose changes are nowhere else`,
        `${stashes} 个改动别处都没有的 stash`,
      ),
    unseen.length > 0 &&
      either(
        `whatever is in ${someOf(unseen, root)}, which is unreadable or too large to search`,
        `${someOf(unseen, root, language)} 里的全部内容（无法读取，或大到查不完）`,
      ),
  ].filter(Boolean)
  if (parts.length === 0) return either('What it would lose cannot be told.', '无法判断它会丢失什么。')
  const isUncopied = losses.some((loss) => loss.isUncopied)
  const warning = isUncopied ? either(' No copy can be kept to undo that.', '无法留下用于撤销的副本。') : ''
  return either(`It would lose ${parts.join(', and ')}.`, `它会丢失：${parts.join('，以及 ')}。`) + warning
}
