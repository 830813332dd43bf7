import { existsSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Fields } from '../base/event.ts'
import { append, attempt, claim, entriesIn, readStored, shortHash, storePath, writeStored } from '../base/files.ts'
import type { Effects } from '../calls/effects.ts'
import { RESIDENT_FOLDER, SKIP_FOLDER } from '../install/hook-arguments.ts'
import { NAMED_FOLDER } from '../undo/journal.ts'

const DAY_MS = 86_400_000
const KEPT_DAYS = {
  conversations: 14,
  approvals: 8,
  [SKIP_FOLDER]: 1,
  [RESIDENT_FOLDER]: 1,
  [NAMED_FOLDER]: 14,
  'cache/parsed': 90,
}

/** What holds from one prompt of the user's to the next. */
export interface Turn {
  id: string
  /** Where the conversation started. */
  start: string
  /** Named by markers in the prompt. */
  profiles: string[]
}

/** A refused call that waits for the user's word. */
export interface ApprovalRequest {
  session: string
  /** The hash of the call's tool, input and directory. */
  call: string
  /** The call as the user is shown it, masked. */
  summary: string
  /** Names the record of its id. */
  key: string
  at: number
  /** Nobody was there, so it waits longer. */
  isUnwatched?: boolean
}

/** What we have seen become of a stop. */
export type Ending = 'approved' | 'ran' | 'exempted'

export interface RecordedCall {
  agent?: string
  tools: string[]
  effects: Effects
}

/** What one installation of the hook did for an event, so that another need not do it again. */
export interface SharedStep {
  value: unknown
  at: number
  stamp?: unknown
  /** The installations that have had this value. */
  routes: string[]
}

type Flag = Record<string, never>

/** The conversation's single values. Those that say nothing else last until they are replaced. */
interface Records {
  turn: Turn
  /** The user's latest prompt and those before it, masked, if some rule or log reads them. */
  request: { text: string; earlier?: string[] }
  /** The events that were last looked for in the host's settings, the state of those files, and their last reload. */
  hooked: { needed: string[]; versions: Record<string, string> }
  reloaded: { at: number }
  /** Where the last call left the shell of a host that stays there. */
  directory: { path: string }
  /** The turn has had its Stop, and how that sent the agent back. Both go at the next prompt. */
  stopped: Flag
  'stop-reason': { text?: string }
  /** The rules that would have sent the agent back at its latest Stop, had they not used up their `max_blocks`. */
  failing: { rules: string[] }
  /** Written at a sub-agent's Stop, only to learn whether its calls could be recorded. */
  writable: Flag
  /** A call could be approved; the id of each stopped call; and the latest call that an approval let through. */
  offered: Flag
  [call: `id-${string}`]: { id: string }
  approved: { id?: string }
  [call: `granted-${string}`]: ApprovalRequest & { id: string }
  /** The files in which a call was about to add or remove a line that some rule watches. */
  [call: `lines/${string}`]: { facts?: Fields }
  [step: `once/${string}`]: SharedStep
}

/** Its lists, by the type of an entry. */
interface Lists {
  /** What an event could not carry, until one can. */
  held: { context?: string; notice?: string }
  /** The calls that we had the host prompt for, until the next prompt. */
  asked: { id: string; call: string; advice?: string }
  /** The rules behind each question that was put to the user. */
  questions: { rules: string[] }
  /** Each prompt that a person sent, without its text. */
  prompts: { at: number; id?: unknown; session: string; host: string; root: string; profiles: string[] }
  endings: { id: string; ending: Ending; at: number }
  /** The turn's calls, and each time that rules sent the agent back, until the first prompt after a Stop. */
  calls: RecordedCall
  blocks: { turn: string; agent?: string; rules: string[] }
}

type Stored = Records & Lists

export type Conversation = ReturnType<typeof openConversation>

export const conversationFolder = (home: string, session: string): string =>
  storePath(home, 'conversations', shortHash(session))

export const recordIn = <Name extends keyof Records>(folder: string, name: Name) =>
  readStored<Records[Name]>(`${folder}/${name}`)

export const listIn = <Name extends keyof Lists>(folder: string, name: Name) =>
  entriesIn<Lists[Name]>(`${folder}/${name}`)

/** One conversation's state. Each file is replaced whole, appended to or claimed, so parallel hooks need no lock. */
export function openConversation(home: string, session: string) {
  const folder = conversationFolder(home, session)
  const path = (name: string) => `${folder}/${name}`

  return {
    session,
    home,
    folder,
    path,
    turn: readStored<Turn>(path('turn')),
    read: <Name extends keyof Records>(name: Name) => recordIn(folder, name),
    write: <Name extends keyof Records>(name: Name, value: Records[Name]) => writeStored(path(name), value),
    remove: (name: keyof Stored | `outages-${string}`) =>
      attempt(() => rmSync(path(name), { force: true, recursive: true })),
    /** The line break comes first, so that a line cut short by a kill spoils no other. */
    add: <Name extends keyof Lists>(name: Name, entry: Lists[Name]) =>
      append(path(name), () => `\n${JSON.stringify({ version: 1, ...entry })}`),
    list: <Name extends keyof Lists>(name: Name) => listIn(folder, name),

    /** Notes what became of a stop, for `report`. */
    end(id: string, ending: Ending): void {
      attempt(() => this.add('endings', { id, ending, at: Date.now() }))
    },

    /** Empties a list, or removes a value. Of racing hooks, one gets the entries. */
    take<Name extends keyof Stored>(name: Name): Stored[Name][] {
      if (!existsSync(path(name))) return []
      const taken = path(`${name}.${process.pid}`)
      attempt(() => renameSync(path(name), taken))
      const entries = entriesIn<Stored[Name]>(taken)
      attempt(() => rmSync(taken))
      return entries
    },

    /** True the first time, and whenever that cannot be recorded. Removing `folder` makes its topics new again. */
    isFirst(topic: string, folder = '.'): boolean {
      const marker = path(`${folder}/told-${shortHash(topic)}`)
      return !existsSync(marker) && (attempt(() => claim(marker)) ?? true)
    },
  }
}

/** The user's latest prompts, oldest first. */
export function requestsIn(conversation: Conversation): string[] {
  const stored = conversation.read('request')
  return stored ? [...(stored.earlier ?? []), stored.text] : []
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
