import { readStored, storePath, writeStored } from '../base/files.ts'

const pathIn = (home: string): string => storePath(home, 'pause.json')

/** When the current pause ends, if there is one. */
export function pausedUntil(home: string): number | undefined {
  const until = readStored<{ until: number }>(pathIn(home))?.until ?? 0
  return until > Date.now() ? until : undefined
}

export const pauseUntil = (home: string, until: number): void => writeStored(pathIn(home), { until })

export const clockTime = (time: number): string => new Date(time).toTimeString().slice(0, 5)
