import { rmSync } from 'node:fs'
import { type Fields, isFields } from '../../base/event.ts'
import { attempt, readStored, shortHash, storePath, writeStored } from '../../base/files.ts'
import { type Action, restricts } from '../language/rule.ts'

/** A part of a project's file, as it once read. */
export interface TrustedVersion {
  pin: string
  value: unknown
}

/** What the user has trusted in one project file. */
interface Trust {
  /** The hashes of all the parts ever trusted. */
  pins: string[]
  /** The latest trusted parts, by name. Several `disable` entries can share one. */
  latest: Record<string, TrustedVersion[]>
}

const pathFor = (home: string, file: string): string => storePath(home, 'trust', `${shortHash(file)}.json`)

function trustFor(home: string, file: string): Trust {
  const stored = readStored<Partial<Trust> & { file: string }>(pathFor(home, file))
  if (stored?.file !== file || !Array.isArray(stored.pins)) return { pins: [], latest: {} }
  return { pins: stored.pins, latest: stored.latest ?? {} }
}

/** Earlier pins stay, since another branch or worktree may still hold those parts. */
export function addTrust(home: string, file: string, pins: string[], latest: Trust['latest'] = {}): void {
  const known = trustFor(home, file)
  writeStored(pathFor(home, file), {
    file,
    pins: [...new Set([...known.pins, ...pins])],
    latest: { ...known.latest, ...latest },
  })
}

export function removeTrust(home: string, file: string): void {
  rmSync(pathFor(home, file), { force: true })
}

/** A part of a project's file that could loosen, run or send something. */
export interface Part extends TrustedVersion {
  /** Such as `rule lint` or `log`. */
  name: string
  sendsPrompts?: boolean
}

/** A refusal's content without its message, for comparing. Nothing for any other part. */
function unworded(value: unknown): string | undefined {
  if (!isFields(value) || !restricts(value.then as Action)) return undefined
  const { message: _, advice: __, ...rest }: Fields = value
  return JSON.stringify(rest)
}

const pinsOf = (versions: TrustedVersion[] = []): string => versions.map(({ pin }) => pin).join()

/** The user's trust in one project file. */
export function fileTrust(home: string, identity: string) {
  const { pins, latest } = trustFor(home, identity)
  const trusted = new Set(pins)
  let refusals: Set<string | undefined> | undefined

  function isRewording({ value }: Part): boolean {
    refusals ??= new Set(Object.values(latest).flatMap((versions) => versions.map((it) => unworded(it.value))))
    const content = unworded(value)
    return content !== undefined && refusals.has(content)
  }

  /** Notes the parts that are in force, so that they can stand in after their next change. */
  function remember(parts: Part[]): void {
    const byName: Trust['latest'] = {}
    for (const { name, pin, value } of parts) {
      byName[name] ??= []
      byName[name].push({ pin, value })
    }
    if (Object.keys(byName).every((name) => pinsOf(byName[name]) === pinsOf(latest[name]))) return
    const added = parts.map(({ pin }) => pin)
    attempt(() => addTrust(home, identity, added, byName))
  }

  return {
    identity,
    trusts: (part: Part): boolean => trusted.has(part.pin) || isRewording(part),
    latestOf: (name: string): TrustedVersion[] => latest[name] ?? [],
    remember,
  }
}
