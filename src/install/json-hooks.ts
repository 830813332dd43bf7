import { getNodeValue, type Node } from 'jsonc-parser'
import type { Fields } from '../base/event.ts'
import { singleQuoted } from '../base/quote.ts'
import { appendTo, holdsComment, member, parseJson, removeNode, replaceNode } from './json-text.ts'
import { type HookFormat, TIMEOUT_SECONDS, type Wired, wired } from './setup.ts'

interface JsonHooks {
  /** Our entry for one event. */
  handler(hook: Wired): Fields
  /** Handlers lie directly under the event, rather than in Claude Code's groups of `{matcher, hooks}`. */
  flat?: boolean
  /** The handler's key for its command line; `command` by default. */
  commandKey?: string
  /** What a new file starts with. */
  base?: Fields
  /** The host knows hooks by their position, so an emptied group stays if others follow it. */
  keepPlaces?: boolean
}

/** What keeps a handler from judging every call: a condition of its own, or running in the background or only once. */
const limitOf = (fields: Fields) => ['if', 'async', 'asyncRewake', 'once'].find((key) => fields[key])

/** A new handler, with what the user had added to the one that it replaces. */
function inheriting(handler: Fields, { statusMessage, timeout }: Fields): Fields {
  const ours = Number(handler.timeout)
  // A shorter timeout of ours is the most that the host takes.
  const isLonger = ours >= TIMEOUT_SECONDS && typeof timeout === 'number' && timeout > ours
  return { ...handler, ...(isLonger && { timeout }), statusMessage }
}

/** Hooks in a JSON file, as `hooks` → event → list. */
export function jsonHooks({ handler, flat, commandKey = 'command', base = {}, keepPlaces }: JsonHooks): HookFormat {
  const fresh = `${JSON.stringify(base, null, 2)}\n`
  const objects = (list?: Node) =>
    (list?.type === 'array' && list.children?.filter(({ type }) => type === 'object')) || []

  function located(text: string): { hook: Wired; node: Node }[] {
    const events = member(parseJson(text), 'hooks', 'object')?.children ?? []
    return events.flatMap(({ children: [key, list] = [] }) =>
      objects(list).flatMap((group) => {
        const { matcher } = getNodeValue(group)
        return (flat ? [group] : objects(member(group, 'hooks', 'array'))).flatMap((node) => {
          const { [commandKey]: program, args, ...fields } = getNodeValue(node)
          if (typeof program !== 'string') return []
          const command = Array.isArray(args) ? [program, ...args].map(String).map(singleQuoted).join(' ') : program
          const hook = wired(key?.value, command, limitOf(fields) ?? (matcher !== '*' && matcher))
          return { node, hook: Array.isArray(args) ? { ...hook, exec: true } : hook }
        })
      }),
    )
  }

  /** The handler, or the largest thing around it that holds nothing else, not even a comment. */
  function extentOf(text: string, node: Node): Node {
    const fills = (item: Node, around: Node) => item.parent?.children?.length === 1 && !holdsComment(text, around)
    const group = flat ? node : (node.parent?.parent?.parent as Node)
    if (!flat && (!fills(node, group) || (keepPlaces && group.parent?.children?.at(-1) !== group))) return node
    const event = group.parent?.parent as Node
    if (!fills(group, event)) return group
    const hooks = event.parent?.parent as Node
    return fills(event, hooks) ? hooks : event
  }

  function append(text: string, hook: Wired): string {
    const entry = flat ? handler(hook) : { hooks: [handler(hook)] }
    const root = parseJson(text)
    const events = member(root, 'hooks', 'object')
    const list = member(events, hook.event, 'array')
    if (list) return appendTo(text, list, entry)
    return events
      ? appendTo(text, events, [entry], hook.event)
      : appendTo(text, root, { [hook.event]: [entry] }, 'hooks')
  }

  return {
    list: (text) => (text.trim() ? located(text).map(({ hook }) => hook) : []),

    edit(original, drop, add) {
      let text = /^\s*(\{\s*\}\s*)?$/.test(original) ? fresh : original
      let pending = add
      // From the last hook back, so that each edit leaves the earlier ones where they are.
      for (let at = located(text).length - 1; at >= 0; at--) {
        const { hook, node } = located(text)[at] as { hook: Wired; node: Node }
        if (!drop(hook)) continue
        const successor = pending.find(({ event }) => event === hook.event && !hook.matcher)
        pending = pending.filter((other) => other !== successor)
        if (successor) text = replaceNode(text, node, inheriting(handler(successor), getNodeValue(node)))
        else text = removeNode(text, extentOf(text, node))
      }
      text = pending.reduce(append, text)
      return text.replace(/\s/g, '') === fresh.replace(/\s/g, '') ? '' : text
    },
  }
}
