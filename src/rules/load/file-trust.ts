import { type Fields, isFields } from '../../base/event.ts'
import { attempt } from '../../base/files.ts'
import { type Action, restricts } from '../language/rule.ts'
import { addTrust, type Trust, type TrustedVersion, trustFor } from './trust-store.ts'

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
