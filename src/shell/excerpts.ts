// Opens the files that may hold secrets, so that a read is judged by the values that it would show.
import { attempt, readStart } from '../base/files.ts'
import { baseName } from '../base/paths.ts'
import { among } from '../base/table.ts'
import { isWild } from '../base/wildcard.ts'
import type { Command } from '../match/command.ts'
import { inSet } from '../match/path-glob.ts'
import { generatedSecretsOn, secretsOn } from '../secrets/credentials.ts'
import { type Excerpt, linesOf } from '../secrets/excerpt.ts'
import { ENVIRONMENT } from '../secrets/filtering.ts'
import { isConfigName, isEnvFile, isPublicPem, mixesSettings } from '../secrets/settings.ts'
import { isCommittedUnchanged, isTracked } from '../unsaved/tracked.ts'
import { isRemote } from './machines.ts'
import type { Scope } from './scope.ts'

const MAX_BYTES = 2 ** 22
/** Of a file that only may be settings. */
const MAX_CONFIG_BYTES = 2 ** 17
const MAX_OPENED = 200
/** Their settings are other people's, or made up. */
const NOT_OWN = ['/node_modules/', '/site-packages/', '/testdata/', '/fixtures/', '.example', '.sample', '.template']

/** A read of one file that may hold secrets. */
export interface Reading extends Excerpt {
  /** It is one of the `<secrets>`, or of the settings that often hold a token. */
  set?: 'secrets' | 'secret-configs'
  /** The latest command at the time. */
  command?: Command
  /** A search came upon it. */
  isUnnamed?: boolean
  /** Its content goes into variables, or back into the file, and nowhere else. */
  isUsed?: boolean
}

const none = (): string[] => []

/** Judges each line once. */
function remembered(judge: (line: string) => string[]): Excerpt['secretsOn'] {
  const answers = new Map<string, string[]>()
  return (line) => {
    if (!answers.has(line)) answers.set(line, judge(line))
    return answers.get(line) as string[]
  }
}

/** A test that is made at most once, and fails if the disk does. */
function lazily(test: () => boolean): () => boolean {
  let answer: boolean | undefined
  return () => {
    answer ??= attempt(test) ?? false
    return answer
  }
}

/** Whether the command at hand reads the file on this disk, and not one elsewhere or in git's history. */
function readsDisk(scope: Scope): boolean {
  const command = scope.findings.commands.at(-1)
  return (
    !isRemote(scope) && !(command?.program === 'git' && command.args.some((arg) => among('show log cat-file', arg)))
  )
}

function textOf(scope: Scope, path: string, maxBytes = MAX_BYTES): string | undefined {
  if (!readsDisk(scope) || scope.findings.readings.length >= MAX_OPENED) return undefined
  const text = readStart(path, maxBytes + 1)
  const isWhole = text !== undefined && Buffer.byteLength(text) <= maxBytes && !text.includes('\0')
  return isWhole ? text.replace('\uFEFF', '') : undefined
}

/** In a committed file, a plain word under a secret's name is a default that everyone has. */
function judgeOfSettings(path: string): Excerpt['secretsOn'] {
  const isShared = lazily(() => isCommittedUnchanged(path))
  return remembered((line) => {
    const secrets = secretsOn(line)
    return secrets.length > 0 && isShared() ? generatedSecretsOn(line) : secrets
  })
}

function secretFile(scope: Scope, path: string, isUnnamed: boolean): Reading {
  const name = baseName(path)
  const isManifest = name.startsWith('secrets.') && attempt(() => isCommittedUnchanged(path))
  const isSettings = mixesSettings(path) || isManifest
  const text = isSettings || isUnnamed || name.endsWith('.pem') ? textOf(scope, path) : undefined
  const byName: Reading = { path, set: 'secrets', secretsOn: none }
  if (text === undefined) return { ...byName, isUnseenEnv: isEnvFile(path) }
  if (isSettings) return { ...byName, lines: linesOf(text), secretsOn: judgeOfSettings(path) }
  if (isPublicPem(text)) return { ...byName, lines: [] }
  // A word that a search looks for may well be in a key by chance, or in its armour.
  const secretsInKey = (line: string) => (/^[\w+/=]+$/.test(line) ? [line] : secretsOn(line))
  return isUnnamed ? { ...byName, lines: linesOf(text), secretsOn: secretsInKey } : byName
}

function configFile(scope: Scope, path: string, isUnnamed: boolean): Reading | undefined {
  if (inSet('secret-configs', path, scope.findings.place)) {
    const text = textOf(scope, path)
    const lines = text === undefined ? undefined : linesOf(text)
    return { path, set: 'secret-configs', lines, secretsOn: judgeOfSettings(path) }
  }
  if (!isConfigName(baseName(path)) || isWild(baseName(path)) || NOT_OWN.some((part) => path.includes(part)))
    return undefined
  const isShared = lazily(() => isTracked(path))
  // A search mostly finds nothing in a file, and then git need not be asked.
  const text = isUnnamed || !isShared() ? textOf(scope, path, MAX_CONFIG_BYTES) : undefined
  if (!text) return undefined
  return { path, lines: linesOf(text), secretsOn: remembered((line) => (isShared() ? [] : generatedSecretsOn(line))) }
}

/** The reading of a file, if it may hold secrets. */
export function openReading(scope: Scope, path: string, isSecret: boolean, isUnnamed = false): Reading | undefined {
  const reading = isSecret ? secretFile(scope, path, isUnnamed) : configFile(scope, path, isUnnamed)
  if (!reading) return undefined
  if (isUnnamed) Object.assign(reading, { isUnnamed, isUnsearched: true })
  reading.command = scope.findings.commands.at(-1)
  scope.findings.readings.push(reading)
  return reading
}

/** The variables that a command would list: those that can be seen, and whatever else the agent's shell has. */
export function environmentExcerpts(scope: Scope): Excerpt[] {
  const { place, loaded } = scope.findings
  const inherited = isRemote(scope) ? [] : Object.entries(place.world.env).map(([name, value]) => `${name}=${value}`)
  const lines = linesOf([...inherited, ...[...loaded.values()].map(({ line }) => line)].join('\n'))
  return [
    { path: ENVIRONMENT, secretsOn: none, isUnseenEnv: true },
    { path: ENVIRONMENT, secretsOn: remembered(secretsOn), lines },
  ]
}
