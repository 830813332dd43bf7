// The packages that a call brings into a project, by a command or by editing a manifest.

import { readIfPresent } from '../base/files.ts'
import { among } from '../base/table.ts'
import type { Command } from '../match/command.ts'
import { operandsIn, parseCommandLine, valuesIn } from '../match/command-line.ts'
import { programNamed } from '../programs/index.ts'
import { matchesCommand } from '../programs/matching.ts'
import type { Effects } from './effects.ts'
import { dependenciesIn, isManifest, packageName } from './manifests.ts'

/** A path or an archive on this machine. */
const isNoPackage = (word: string): boolean =>
  /^[.~/]|\.(?:whl|tgz|gz)$|(?:^|@)(?:workspace|file|link):|@none$/.test(word) && !word.includes('://')

const withoutVersion = (word: string): string =>
  word.includes('://') ? word : word.replace(/^\w*ependencies\.|(?<=.)[@<>=~![:].*/g, '')

function installedBy(command: Command): string[] {
  const manager = programNamed(command.program.replace(/^pip[\d.]+$/, 'pip'))?.spec.installs
  if (!manager || ['<preview>', 'pnpm --workspace'].some((pattern) => matchesCommand(pattern, command))) return []
  const line = parseCommandLine(command.args, manager)
  const fetched = valuesIn(line, '-e').filter((source) => source.includes('://'))
  const words = [...operandsIn(line).map(({ text }) => text), ...fetched]
  const verb = manager.adds.exec(words.join(' '))?.[0]
  if (!verb) return []
  const paths = manager.manifests?.split(' ').map((name) => `${command.cwd}/${name}`) ?? []
  const present = paths.flatMap((path) => dependenciesIn(path, readIfPresent(path) ?? ''))
  return words
    .slice(verb.split(' ').length - 1)
    .filter((word) => !isNoPackage(word))
    .map(withoutVersion)
    .filter((name) => !among('pip setuptools wheel all', name) && !present.includes(packageName(name)))
}

function listedBy({ writes, lines }: Effects): string[] {
  const manifests = writes.some(isManifest) ? (lines?.() ?? []).filter(({ path }) => isManifest(path)) : []
  return manifests.flatMap(({ path, before, after }) => {
    const present = new Set(dependenciesIn(path, before))
    return dependenciesIn(path, after).filter((name) => !present.has(name))
  })
}

/** Installing what a manifest or a lock file lists adds none, and nor does changing a version. */
export const newDependencies = (effects: Effects): string[] => [
  ...new Set([...effects.commands.flatMap(installedBy), ...listedBy(effects)]),
]
