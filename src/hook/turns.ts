// Checkpoints within a conversation: one is started at a prompt, awaited by a call, and compared with another at Stop.
import { dirname } from 'node:path'
import { startInBackground } from '../base/background.ts'
import { exists } from '../base/disk.ts'
import { isGate, withInput } from '../base/event.ts'
import { messageOf } from '../base/failure.ts'
import { attempt, readStored, writeStored } from '../base/files.ts'
import { say } from '../base/language.ts'
import { isAtOrInside, isInside, portable } from '../base/paths.ts'
import type { Environment } from '../base/world.ts'
import type { Effects } from '../calls/effects.ts'
import type { Outcome } from '../engine/outcome.ts'
import { checkoutAround } from '../git/checkout.ts'
import { gitWith } from '../git/run.ts'
import { someOf } from '../losses/loss.ts'
import { extentsOf, topOfExtent } from '../match/glob-extent.ts'
import type { Layers } from '../rules/load/layers.ts'
import { mask } from '../secrets/mask.ts'
import { CALL_MS } from '../undo/calls.ts'
import { isWorktree } from '../undo/checkpoint.ts'
import { checkpointRoot } from '../undo/choose.ts'
import { announce, type CallNote, type Journal, openJournal, startPath } from '../undo/journal.ts'
import { ownershipOf, turnStartOf } from '../undo/ownership.ts'
import { pruneIfDue } from '../undo/prune.ts'
import { newRecord, readRecord, recordName, repositoryAt, type UndoRecord } from '../undo/records.ts'
import { newId } from '../undo/store.ts'
import { awaitStart, beginTurn, endTurns } from '../undo/turns.ts'
import { versionAt } from '../undo/versions.ts'
import type { Delivery } from './delivery.ts'
import { tellOnce } from './notices.ts'
import type { Opened } from './open.ts'

const PROMPT_CHARS = 80
const MAX_FOLLOWED = 50
const MAX_ROOTS = 4
/** The host is busy sending the prompt for about this long, and no model answers sooner. */
const START_DELAY_MS = 250
/** A hook that is installed twice gets each prompt twice. */
const SAME_PROMPT_MS = 2000

/** The prompt that the conversation is working on. */
interface Prompt {
  turn: string
  summary: string
}

export const journalOf = ({ conversation }: Delivery): Journal => openJournal(conversation.home, conversation.session)

/** The folder whose checkpoint covers an event: the project's, unless the agent has gone into another checkout. */
export function rootOf({ place: given }: Layers): string | undefined {
  const { cwd, root, home } = portable(given)
  const project = checkpointRoot(root, home)
  const nearest = cwd === root ? undefined : checkoutAround(cwd)?.root
  if (!nearest || nearest === project) return project
  return project && isInside(nearest, project) && !isWorktree(nearest)
    ? project
    : (checkpointRoot(nearest, home) ?? project)
}

/** That folder first, and then the repository's other checkouts in which a call runs a command or writes a file. */
function rootsOf(layers: Layers, { commands, writes }: Effects): string[] {
  const root = rootOf(layers)
  if (!root) return ['']
  const folders = new Set([...commands.map(({ cwd }) => cwd), ...writes.slice(0, MAX_FOLLOWED).map(dirname)])
  const others = [...folders]
    .flatMap((folder) => (folder !== root && checkoutAround(folder)?.root) || [])
    .filter((other) => other !== root && repositoryAt(other) === repositoryAt(root))
    .filter((other) => checkpointRoot(other, portable(layers.place).home) === other)
  return [root, ...new Set(others)].slice(0, MAX_ROOTS)
}

/** The files and folders that Stop rules watch. A checkpoint takes them in, even if they look like build output. */
function watchedIn({ groups, place }: Layers): string[] {
  return groups.flatMap(({ rules, confinedTo: root = place.root }) =>
    rules
      .filter(({ event }) => event.includes('Stop') || event.includes('SubagentStop'))
      .flatMap(({ writes }) => (writes ? extentsOf(writes, portable({ ...place, root })).map(topOfExtent) : [])),
  )
}

function begin(delivery: Delivery, layers: Layers, { turn, summary }: Prompt, root = rootOf(layers)) {
  const watched = watchedIn(layers)
  if (!root || (!layers.keepsCopies && watched.length === 0)) return undefined
  const { host, conversation } = delivery
  const record = newRecord({ kind: 'turn', root, summary, session: conversation.session, host: host.name })
  return beginTurn(journalOf(delivery), { ...record, turn, watched, isListOnly: !layers.keepsCopies })
}

/** Takes a turn's first checkpoint while the model thinks, unless a call has needed it sooner. */
export async function checkpointLater(home: string, name: string, env: Environment): Promise<void> {
  const wait = Number.parseInt(name, 10) + START_DELAY_MS - Date.now()
  await new Promise((resolve) => setTimeout(resolve, Math.min(wait, START_DELAY_MS)))
  const turn = readRecord(home, name)
  if (!turn || turn.changed !== undefined || turn.activeUntil !== undefined || exists(startPath(home, turn))) return
  const { id } = await awaitStart(openJournal(home, turn.session ?? ''), turn, gitWith(env))
  if (id) pruneIfDue(home)
}

async function atPrompt(delivery: Delivery, { layers, isOwnProcess }: Opened): Promise<void> {
  const { event, env } = delivery
  const journal = journalOf(delivery)
  // A secret is masked only if it is seen whole.
  const text = layers.keepsCopies ? mask((event.prompt ?? '').slice(0, PROMPT_CHARS * 25)) : ''
  const prompt = { turn: newId(), summary: text.trim().replace(/\s+/g, ' ').slice(0, PROMPT_CHARS).toWellFormed() }
  const isRepeat = ({ summary, time }: UndoRecord) => summary === prompt.summary && Date.now() - time < SAME_PROMPT_MS
  if (journal.lastBusy() === 0 && journal.openTurns().some(isRepeat)) return
  endTurns(journal, 'prompt', gitWith(env))
  journal.add('spans', { from: Date.now() })
  // If this fails, so does the turn's first call that needs it, and that tells the user.
  const turn = attempt(() => {
    writeStored(journal.path('prompt'), prompt)
    return begin(delivery, layers, prompt)
  })
  if (!turn) return
  const name = recordName(turn)
  if (isOwnProcess) await startInBackground(startPath(journal.home, turn), ['checkpoint', name], env)
  else checkpointLater(journal.home, name, env).catch(() => {})
}

/** Tells the agent, with a prompt, what the user has undone. */
export function tellAboutUndo(delivery: Delivery, { place }: Layers): void {
  const paths = journalOf(delivery)
    .take('undone')
    .flatMap((entry) => entry.paths)
  if (paths.length === 0) return
  const files = someOf([...new Set(paths)], place.root, delivery.language)
  delivery.contexts.push(
    `"xiangxin-hook undo" has undone earlier changes to ${files}. Read such files again before you rely on them, and do not redo those changes unless the user asks.`,
  )
}

function tellAboutFailure(delivery: Delivery, cause: string): void {
  const english = `this turn has no checkpoint, so "undo --turn" cannot undo it: ${cause}`
  tellOnce(
    delivery,
    say(delivery.language, english, `这一轮没有检查点，因此无法用 undo --turn 撤销：${cause}`),
    'no checkpoint',
  )
}

/** Holds a call that may change something until its turn has a checkpoint. A turn with no prompt begins here. */
export async function awaitCheckpoint(delivery: Delivery, layers: Layers, effects: Effects): Promise<void> {
  for (const root of effects.readonly ? [] : rootsOf(layers, effects)) await awaitCheckpointOf(root, delivery, layers)
}

async function awaitCheckpointOf(root: string, delivery: Delivery, layers: Layers): Promise<void> {
  const journal = journalOf(delivery)
  if (journal.busyUntil(root) !== undefined) return
  const { from } = journal.list('spans').at(-1) ?? {}
  if (!from) journal.add('spans', { from: Date.now() })
  try {
    const prompt = () => readStored<Prompt>(journal.path('prompt')) ?? { turn: newId(), summary: '' }
    const turn = journal.openTurn(root) ?? begin(delivery, layers, prompt(), root)
    const failure = turn && (await awaitStart(journal, turn, gitWith(delivery.env))).failure
    if (failure && layers.keepsCopies) tellAboutFailure(delivery, failure)
  } catch (error) {
    if (layers.keepsCopies) tellAboutFailure(delivery, messageOf(error))
  }
}

function atCall(delivery: Delivery, { layers, context }: Opened, { action, input }: Outcome, kept: CallNote): void {
  const effects = context.effects(withInput(delivery.event, input))
  if (effects.readonly) return
  const { writes } = effects
  const [journal, roots] = [journalOf(delivery), rootsOf(layers, effects)]
  // At a question the user may say No, which ends the turn with no Stop.
  for (const root of roots) journal.markBusy(root, Date.now() + (action === 'ask' ? 0 : CALL_MS))
  if (kept.call) journal.add('calls', { name: kept.call })
  if (writes.length === 0 && Object.keys(kept).length === 0) return
  if (writes.length > 0) announce(journal.home, journal.session, writes)

  const turns = roots.flatMap((root) => journal.openTurn(root) ?? [])
  const covered = turns.filter((turn) => turnStartOf(journal.home, turn)?.id)
  // Without a checkpoint, file times tell whose a file is. This write may replace the file, and make it look new.
  const { isOwnOutside } = ownershipOf(journal, gitWith(delivery.env))
  const outside = writes.filter((path) => !covered.some(({ root }) => isAtOrInside(path, root)))
  const held = outside.filter((path) => versionAt(path)?.size && !isOwnOutside(path))
  if (held.length > 0) journal.add('held', { paths: held, isOutside: true })

  for (const turn of turns) journal.add(`notes-${turn.id}`, { ...kept, named: action === 'ask' ? [] : writes })
}

function atStop(delivery: Delivery): string[] {
  const { language, env } = delivery
  const journal = journalOf(delivery)
  endTurns(journal, 'stop', gitWith(env))
  const losses = journal.take('vanished')
  pruneIfDue(journal.home)
  return losses.flatMap(({ name, paths }) => {
    const turn = readRecord(journal.home, name)
    if (!turn || turn.isListOnly || turn.isUndone) return []
    const [files, command] = [someOf(paths, turn.root, delivery.language), `xiangxin-hook undo --turn ${turn.id}`]
    return say(
      language,
      `unsaved work that was not this conversation's is gone from ${files}. To bring it back: ${command}`,
      `${files} 里不属于本次对话的未保存工作不见了。要恢复，请运行：${command}`,
    )
  })
}

/** Keeps the conversation's turns in step with an event that goes ahead. Gives what to tell the user. */
export async function followTurn(
  delivery: Delivery,
  opened: Opened,
  outcome: Outcome,
  kept: CallNote = {},
): Promise<string[]> {
  const { event, env } = delivery
  const name = event.hook_event_name
  // If a rule sends the agent back to work, its next call begins another part of the same turn.
  if (name === 'Stop') return atStop(delivery)
  if (outcome.action === 'deny' || outcome.action === 'halt') return []
  if (isGate(name)) atCall(delivery, opened, outcome, kept)
  if (name === 'UserPromptSubmit' && !event.prompt_origin) await atPrompt(delivery, opened)
  if (name === 'SessionStart' && event.source === 'resume') endTurns(journalOf(delivery), 'resume', gitWith(env))
  return []
}
