import { readStored, storePath, writeStored } from '../base/files.ts'
import { projectOf } from '../rules/load/project.ts'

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

/** The pauses that hold in one project. */
export function pausesAt({ home, root }: { home: string; root: string }): Pauses {
  const { until, rules } = readPauses(home)
  return { until, rules: rules.filter(({ project }) => project === projectOf(root, home)) }
}

export const pausedUntil = (home: string): number | undefined => readPauses(home).until

export const writePauses = (home: string, pauses: Pauses): void => writeStored(pathIn(home), pauses)

export const clockTime = (time: number): string => new Date(time).toTimeString().slice(0, 5)
