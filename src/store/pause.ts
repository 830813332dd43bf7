import { readStored, storePath, writeStored } from '../base/files.ts'

/** One asking rule that rests in one project. */
interface RulePause {
  rule: string
  project: string
  until: number
}

export interface Pauses {
  /** When the pause of all rules ends. */
  until?: number
  rules: RulePause[]
}

const pathIn = (home: string): string => storePath(home, 'pause.json')

/** The pauses that have not yet ended. */
export function readPauses(home: string): Pauses {
  const { until = 0, rules = [] } = readStored<Partial<Pauses>>(pathIn(home)) ?? {}
  return { until: until > Date.now() ? until : undefined, rules: rules.filter((pause) => pause.until > Date.now()) }
}

export const pausedUntil = (home: string): number | undefined => readPauses(home).until

export const writePauses = (home: string, pauses: Pauses): void => writeStored(pathIn(home), pauses)

export const clockTime = (time: number): string => new Date(time).toTimeString().slice(0, 5)
