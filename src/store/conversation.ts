import { existsSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { append, attempt, claim, nameFor, readIfPresent, readStored, storePath, writeStored } from './files.ts'

const DAY_MS = 86_400_000
const KEPT_DAYS = { conversations: 14, approvals: 1, 'cache/parsed': 90 }

/** What holds from one prompt of the user's to the next. */
export interface Turn {
  id: string
  /** Where the conversation started. */
  start: string
  /** Named by markers in the prompt. */
  profiles: string[]
}

export type Conversation = ReturnType<typeof openConversation>

/** One conversation's state. Each file is replaced whole, appended to or claimed, so parallel hooks need no lock. */
export function openConversation(home: string, session: string) {
  const folder = storePath(home, 'conversations', nameFor(session))
  const path = (name: string) => `${folder}/${name}`
  const entriesIn = <T>(file: string): T[] =>
    (readIfPresent(file) ?? '').split('\n').flatMap((line) => (line && attempt<T>(() => JSON.parse(line))) || [])

  return {
    session,
    home,
    path,
    turn: readStored<Turn>(path('turn')),
    read: <T>(name: string) => readStored<T>(path(name)),
    write: (name: string, value: object) => writeStored(path(name), value),
    remove: (name: string) => attempt(() => rmSync(path(name), { force: true, recursive: true })),
    /** The line break comes first, so that a line cut short by a kill spoils no other. */
    add: (name: string, entry: object) => append(path(name), () => `\n${JSON.stringify({ version: 1, ...entry })}`),
    list: <T>(name: string) => entriesIn<T>(path(name)),

    /** Empties a list. Of racing hooks, one gets the entries. */
    take<T>(name: string): T[] {
      if (!existsSync(path(name))) return []
      const taken = path(`${name}.${process.pid}`)
      attempt(() => renameSync(path(name), taken))
      const entries = entriesIn<T>(taken)
      attempt(() => rmSync(taken))
      return entries
    },

    /** True the first time, and whenever that cannot be recorded. Removing `folder` makes its topics new again. */
    isFirst(topic: string, folder = '.'): boolean {
      const marker = path(`${folder}/told-${nameFor(topic)}`)
      return !existsSync(marker) && (attempt(() => claim(marker)) ?? true)
    },
  }
}

/** Removes state that has long been untouched. Called when a conversation starts, it looks at most once a day. */
export function removeOldState(home: string): void {
  const ageInDays = (path: string) => (Date.now() - (attempt(() => statSync(path).mtimeMs) ?? 0)) / DAY_MS
  const marker = storePath(home, 'cache', 'swept')
  if (ageInDays(marker) < 1) return
  attempt(() => writeStored(marker, {}))
  for (const [name, days] of Object.entries(KEPT_DAYS)) {
    for (const entry of attempt(() => readdirSync(storePath(home, name))) ?? []) {
      const path = join(storePath(home, name), entry)
      if (ageInDays(path) > days) attempt(() => rmSync(path, { recursive: true }))
    }
  }
}
