import { lazily, memoize } from '../base/cache.ts'
import { baseName } from '../base/paths.ts'
import { isWild } from '../base/wildcard.ts'
import type { Command } from '../match/command.ts'
import { inSet } from '../match/path-glob.ts'
import { generatedSecretsOn, secretsOn } from '../secrets/credentials.ts'
import { type Excerpt, linesOf } from '../secrets/excerpt.ts'
import { ENVIRONMENT } from '../secrets/filtering.ts'
import { isConfigName, isEnvFile, isPublicPem, mixesSettings } from '../secrets/settings.ts'
import type { Scope } from './scope.ts'

const MAX_BYTES = 2 ** 22
/** Of a file that only may be settings. */
const MAX_CONFIG_BYTES = 2 ** 17
const MAX_OPENED = 200
/** Their settings are other people's, or made up. */
const NOT_OWN = ['/node_modules/', '/site-packages/', '/testdata/', '/fixtures/', '.example', '.sample', '.template']

/** A read of one file that may hold secrets. */
export interface SecretRead extends Excerpt {
  /** It is one of the `<secrets>`, or of the settings that often hold a token. */
  set?: 'secrets' | 'secret-configs'
  /** The latest command at the time. */
  command?: Command
  /** A search came upon it. */
  isUnnamed?: boolean
  /** Whether that search passes over it after all, since git ignores it. */
  isSkipped?(): boolean
  /** Its content goes into variables, or back into the file, and nowhere else. */
  isUsed?: boolean
}

/** The reads of files that may hold secrets, and the variables that were loaded from them. */
export interface SecretReads {
  readings: SecretRead[]
  loaded: Map<string, { line: string; isSecret(): boolean }>
}

interface Opening {
  isSecret: boolean
  isUnnamed?: boolean
  fromHistory?: boolean
  skipsIgnored?: boolean
}

const none = (): string[] => []

/** The same judge, but it finds nothing if the test holds. That test starts git, so it waits until a secret is found. */
function unless(test: () => boolean, judge: Excerpt['secretsOn']): Excerpt['secretsOn'] {
  return (line) => (judge(line).length > 0 && !test() ? judge(line) : [])
}

function textOf(scope: Scope, path: string, { fromHistory }: Opening, maxBytes = MAX_BYTES): string | undefined {
  if (fromHistory || scope.machine.isRemote || scope.secrets.readings.length >= MAX_OPENED) return undefined
  const written = scope.files.contents.get(path)
  if (written && !written.unknown && !scope.disk.exists(path)) return written.text
  const text = scope.disk.readText(path, maxBytes + 1)
  return text !== undefined && Buffer.byteLength(text) <= maxBytes && !text.includes('\0') ? text : undefined
}

/** In a committed file, a plain word under a secret's name is a default that everyone has. */
function judgeOfSettings({ disk }: Scope, path: string): Excerpt['secretsOn'] {
  const isShared = lazily(() => disk.isCommitted(path))
  return memoize((line) => {
    const secrets = secretsOn(line)
    return secrets.length > 0 && isShared() ? generatedSecretsOn(line) : secrets
  })
}

function secretFile(scope: Scope, path: string, how: Opening): SecretRead {
  const { isUnnamed } = how
  const name = baseName(path)
  const isManifest = name.startsWith('secrets.') && scope.disk.isCommitted(path)
  const isSettings = mixesSettings(path) || isManifest
  const text = isSettings || isUnnamed || name.endsWith('.pem') ? textOf(scope, path, how) : undefined
  const byName: SecretRead = { path, set: 'secrets', secretsOn: none }
  if (text === undefined) return { ...byName, isUnseenEnv: isEnvFile(path) }
  if (isSettings) return { ...byName, lines: linesOf(text), secretsOn: judgeOfSettings(scope, path) }
  if (isPublicPem(text)) return { ...byName, lines: [] }
  // A word that a search looks for may well be in a key by chance, or in its armour.
  const secretsInKey = (line: string) => (/^[\w+/=]+$/.test(line) ? [line] : secretsOn(line))
  return isUnnamed ? { ...byName, lines: linesOf(text), secretsOn: secretsInKey } : byName
}

function configFile(scope: Scope, path: string, how: Opening): SecretRead | undefined {
  if (inSet('secret-configs', path, scope.place)) {
    const text = textOf(scope, path, how)
    const lines = text === undefined ? undefined : linesOf(text)
    return { path, set: 'secret-configs', lines, secretsOn: judgeOfSettings(scope, path) }
  }
  if (!isConfigName(baseName(path)) || isWild(baseName(path)) || NOT_OWN.some((part) => path.includes(part)))
    return undefined
  const isShared = lazily(() => scope.disk.isTracked(path))
  const text = textOf(scope, path, how, MAX_CONFIG_BYTES)
  if (!text) return undefined
  return { path, lines: linesOf(text), secretsOn: unless(isShared, memoize(generatedSecretsOn)) }
}

/** The reading of a file, if it may hold secrets. */
export function openSecretRead(scope: Scope, path: string, how: Opening): SecretRead | undefined {
  const reading = how.isSecret ? secretFile(scope, path, how) : configFile(scope, path, how)
  if (!reading) return undefined
  if (how.isUnnamed) Object.assign(reading, { isUnnamed: true, isUnsearched: true })
  if (how.skipsIgnored) {
    reading.isSkipped = lazily(() => scope.disk.isIgnored(path))
    reading.secretsOn = unless(reading.isSkipped, reading.secretsOn)
  }
  reading.command = scope.findings.commands.at(-1)
  scope.secrets.readings.push(reading)
  return reading
}

/** The variables that a command would list: those that can be seen, and whatever else the agent's shell has. */
export function environmentExcerpts(scope: Scope): Excerpt[] {
  const { place } = scope
  const { loaded } = scope.secrets
  const inherited = scope.machine.isRemote
    ? []
    : Object.entries(place.world.env).map(([name, value]) => `${name}=${value}`)
  const lines = linesOf([...inherited, ...[...loaded.values()].map(({ line }) => line)].join('\n'))
  return [
    { path: ENVIRONMENT, secretsOn: none, isUnseenEnv: true },
    { path: ENVIRONMENT, secretsOn: memoize(secretsOn), lines },
  ]
}
