// The scripts of a package.json.
import { singleQuoted } from '../base/quote.ts'
import { matchesName } from '../base/wildcard.ts'
import { folderOf, lineFinder, type Step, type TextFile } from './step.ts'

export interface Package extends TextFile {
  name: string
  scripts: Map<string, string>
  /** Globs for the folders of its workspaces. */
  workspaces: string[]
}

const isText = (value: unknown): value is string => typeof value === 'string'

/** Gives nothing for a file that no package manager would accept either. */
export function parsePackage(file: TextFile): Package | undefined {
  try {
    const { name, scripts, workspaces } = JSON.parse(file.text)
    const entries = Object.entries(scripts ?? {}).filter((entry): entry is [string, string] => isText(entry[1]))
    const globs = [workspaces?.packages ?? workspaces].flat().filter(isText)
    return { ...file, name: isText(name) ? name : '', scripts: new Map(entries), workspaces: globs }
  } catch {
    return undefined
  }
}

function lineOf({ text }: Package, name: string): number {
  const start = Math.max(0, text.indexOf('"scripts"'))
  const key = JSON.stringify(name)
  const tight = text.indexOf(`${key}:`, start)
  return lineFinder(text)(Math.max(start, tight < 0 ? text.indexOf(key, start) : tight))
}

/** What one script runs, with the arguments that are added to it. */
export function scriptStep(found: Package, name: string, args: string[] = []): Step[] {
  const script = found.scripts.get(name)
  if (script === undefined) return []
  const text = [script, ...args.map(singleQuoted)].join(' ')
  return [{ path: found.path, line: lineOf(found, name), text, cwd: folderOf(found.path) }]
}

/** What a script runs, with its `pre` and `post`. */
export function scriptSteps(found: Package, name: string, args: string[] = []): Step[] {
  if (!found.scripts.has(name)) return []
  return [...scriptStep(found, `pre${name}`), ...scriptStep(found, name, args), ...scriptStep(found, `post${name}`)]
}

/** The scripts that a pattern names, as in `build:*`. Only `**` takes in further colons. */
export function scriptsMatching({ scripts }: Package, pattern: string): string[] {
  const isAsDeep = (name: string) => pattern.includes('**') || name.split(':').length === pattern.split(':').length
  return [...scripts.keys()].filter((name) => isAsDeep(name) && matchesName(pattern, name))
}
