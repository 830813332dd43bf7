import { join } from 'node:path'
import { isFolder, namesIn } from '../../base/disk.ts'
import { storePath } from '../../base/files.ts'
import { nearest } from '../../base/suggest.ts'
import { evaluateRules } from '../../engine/evaluate.ts'
import { diskContext } from '../../hook/context.ts'
import { neededEvents } from '../../hook/needed-events.ts'
import { unhookedEvents } from '../../hosts/on-demand.ts'
import { HOOK_NAMES } from '../../hosts/registry.ts'
import { withClaudeToolShape } from '../../hosts/tools.ts'
import { partsOf } from '../../rules/language/expression.ts'
import { loosens, type Rule } from '../../rules/language/rule.ts'
import { isBuiltIn } from '../../rules/load/groups.ts'
import type { Layers } from '../../rules/load/layers.ts'
import { COMMON_TOOLS } from '../../rules/validate/as-meant.ts'
import { groupedRules } from '../runner/run-case.ts'

/** Something valid that is unlikely to do what its author meant. */
export interface Note {
  file: string
  rule?: string
  message: string
}

const toolCall = (tool_name: string, tool_input = {}) =>
  withClaudeToolShape({ hook_event_name: 'PreToolUse', tool_name, tool_input })

function toolNotes({ tools = '' }: Rule): string[] {
  const names = tools.split('|')
  return names.flatMap((name) => {
    const meant = /^\w+$/.test(name) ? nearest(name, COMMON_TOOLS) : undefined
    if (!meant || names.includes(meant)) return []
    const isSomeHosts = toolCall(name).tool_aliases?.[0] !== name
    return [isSomeHosts ? `"${name}" is one host's tool; "${meant}" covers all` : `did you mean the tool "${meant}"?`]
  })
}

function globNotes({ reads = [], writes = [], deletes = [] }: Rule, root: string): string[] {
  return [...reads, ...writes, ...deletes].flatMap((glob) => {
    const top = /^!?(\/[^/]+)/.exec(glob)?.[1]
    const isProjects = top && !isFolder(top) && isFolder(join(root, top))
    return isProjects ? [`${glob} starts at the top of the disk. For the project's folder, drop the first /`] : []
  })
}

const contextNotes = ({ then, message, run }: Rule): string[] =>
  then === 'context' && !message && !run ? ['it has no "message", so it adds nothing'] : []

function contentNotes({ condition, adds }: Rule): string[] {
  const names = condition && !adds ? partsOf(condition).filter((part) => part.kind === 'name') : []
  const read = names
    .map(({ path }) => path.join('.'))
    .find((name) => /^(tool_)?input\.(new_string|content|edits)$/.test(name))
  return read ? [`${read} misses the shell, and also holds lines that were there already. "adds" has neither gap`] : []
}

function openOptionNotes({ then, runs = [] }: Rule): string[] {
  const open = then === 'allow' ? runs.filter((pattern) => !pattern.split(' ').includes('$')) : []
  if (open.length === 0) return []
  return [`it also approves any options after ${open.join(', ')}. End a pattern with $ to approve only that`]
}

/** The built-in rules that stop the very commands which an `allow` names. */
async function overruledNotes({ then, runs = [] }: Rule, { groups, place }: Layers): Promise<string[]> {
  if (then !== 'allow') return []
  const packs = groups.filter((group) => isBuiltIn(group) && !group.rules.some(loosens))
  const notes: string[] = []
  for (const command of runs.map((pattern) => pattern.replace(/ \$$/, '')).filter((it) => /^[\w ./:=@-]+$/.test(it))) {
    const { fired } = await evaluateRules(toolCall('Bash', { command }), packs, diskContext(place, {}))
    const [stricter] = fired
    if (!stricter) continue
    const entry = `{id: ${stricter.rule}, runs: ${JSON.stringify(command)}}`
    notes.push(`${command} still gets ${stricter.action}, as the strictest verdict wins. Add ${entry} under "disable"`)
  }
  return notes
}

function unusedFiles({ files, place }: Layers): Note[] {
  const stores = new Set([place.home, place.root].map((folder) => storePath(folder)))
  return [...stores]
    .flatMap((store) => namesIn(store).map((name) => join(store, name)))
    .filter((file) => /\.ya?ml(\.txt)?$/i.test(file) && !files.includes(file))
    .map((file) => ({ file, message: 'not in force: it is neither hooks.yaml nor named under "packs"' }))
}

/** The notes on the user's own rules. `isNamed` is for one file that is checked alone. */
export async function notesOn(layers: Layers, isNamed: boolean): Promise<Note[]> {
  const notes = isNamed ? [] : unusedFiles(layers)
  for (const host of HOOK_NAMES) {
    const message = (await unhookedEvents(host, neededEvents(layers), layers.place, process.env))?.warning
    if (message) notes.push({ file: layers.files.at(-1) ?? layers.place.root, message })
  }
  for (const { rule, group } of groupedRules(layers.groups.filter((it) => !isBuiltIn(it)))) {
    const messages = [
      ...toolNotes(rule),
      ...globNotes(rule, group.confinedTo ?? layers.place.root),
      ...contextNotes(rule),
      ...contentNotes(rule),
      ...openOptionNotes(rule),
      ...(await overruledNotes(rule, layers)),
    ]
    notes.push(...messages.map((message) => ({ file: group.source, rule: rule.id, message })))
  }
  return notes
}
