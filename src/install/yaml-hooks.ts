import { isDeepStrictEqual } from 'node:util'
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Pair,
  parseDocument,
  Scalar,
  stringify,
  visit,
  type YAMLMap,
} from 'yaml'
import { type Fields, isFields } from '../base/event.ts'
import { Failure } from '../base/failure.ts'
import { attempt } from '../base/files.ts'
import { newlineOf } from './json-text.ts'
import { type HookFormat, type Wired, wired } from './setup.ts'
import { endOf, settingIn, startOf } from './yaml-text.ts'

export function parseYaml(text: string): Document {
  // The parser would take such a file for one line, and its first comment for all of it.
  if (/\r(?!\n)/.test(text)) throw new Failure('its lines end in a bare CR. Save it with LF or CRLF')
  const document = parseDocument(text, { merge: true })
  const [error] = document.errors
  if (error) throw new Failure(`it is not valid YAML (${error.message.split(':\n')[0]})`)
  if (!isFields(document.toJS() ?? {})) throw new Failure('it does not hold a YAML mapping')
  return document
}

const wiredOf = (event: string, { command, matcher }: Fields): Wired[] =>
  typeof command === 'string' ? [wired(event, command, matcher)] : []

/** The lines of the `hooks` entry, or the end of the text. Only they are rewritten, as the printer restyles what it prints. */
function sectionOf(text: string): [from: number, to: number] {
  const root = parseYaml(text).contents
  if (isMap(root) && root.flow) return [0, text.length]
  const pair = settingIn(root, 'hooks')
  if (!pair) return [text.length, text.length]
  const lineEnd = text.indexOf('\n', endOf(pair.value) - 1)
  return [startOf(pair.key), lineEnd < 0 ? text.length : lineEnd + 1]
}

/** Every scalar stays the text that it was, so that `010` or a long number is printed back unchanged. */
const parseVerbatim = (text: string): Document => parseDocument(text, { schema: 'failsafe' })

const isBlank = (node: unknown): node is Scalar =>
  isScalar(node) && node.type === 'PLAIN' && /^(|~|null|Null|NULL)$/.test(String(node.value))

const joinComments = (...comments: (string | null | undefined)[]) => comments.filter(Boolean).join('\n') || undefined

/** All the comments on and in a node. */
function commentsIn(root: unknown): string | undefined {
  const comments: (string | null | undefined)[] = []
  if (isNode(root)) visit(root, { Node: (_, node) => void comments.push(node.commentBefore, node.comment) })
  return joinComments(...comments)
}

/** No value, but comments. */
const blankWith = (commentBefore?: string): Scalar => Object.assign(new Scalar(''), { type: 'PLAIN', commentBefore })

/** Removes handlers from an event's list, and the event once it has none. Comments stay, and so their event does. */
function removeHandlers(hooks: YAMLMap, pair: Pair, isDropped: (item: YAMLMap, at: number) => boolean): void {
  const list = pair.value
  if (!isSeq(list)) return
  const dropped = list.items.filter((item, at) => isMap(item) && isDropped(item, at))
  if (dropped.length === 0) return
  list.items = list.items.filter((item) => !dropped.includes(item))
  list.comment = joinComments(...dropped.map(commentsIn), list.comment)
  if (list.items.length > 0) return
  const comments = commentsIn(list)
  if (comments || commentsIn(pair.key)) pair.value = blankWith(comments)
  else hooks.delete(pair.key)
}

/** The collection at a path, in block style, made if there is none. */
function collectionAt(document: Document, path: string[], empty: object) {
  const old = document.getIn(path, true)
  if (old === undefined || isBlank(old)) {
    const commentBefore = commentsIn(old)
    document.setIn(path, Object.assign(document.createNode(empty), { commentBefore }))
  }
  const node = document.getIn(path)
  if (!(Array.isArray(empty) ? isSeq(node) : isMap(node)))
    throw new Failure(`its "${path.join('.')}" is not a plain YAML ${Array.isArray(empty) ? 'list' : 'mapping'}`)
  const collection = node as YAMLMap
  if (collection.items.length === 0) collection.flow = false
  return collection
}

/** Hooks in a YAML file, as `hooks` → event → list of handlers. */
export function yamlHooks(handler: (hook: Wired) => Fields): HookFormat {
  const list = (text: string): Wired[] =>
    Object.entries(parseYaml(text).toJS()?.hooks ?? {}).flatMap(([event, handlers]) =>
      Array.isArray(handlers) ? handlers.filter(isFields).flatMap((fields) => wiredOf(event, fields)) : [],
    )

  function editSection(section: string, drop: (hook: Wired) => boolean, add: Wired[]): string {
    const document = parseVerbatim(section || 'hooks:')
    const hooks = collectionAt(document, ['hooks'], {})
    for (const hook of add) {
      collectionAt(document, ['hooks', hook.event], [])
      document.addIn(['hooks', hook.event], parseVerbatim(stringify(handler(hook), { lineWidth: 0 })).contents)
    }
    for (const pair of [...hooks.items]) {
      const event = String(pair.key)
      const count = isSeq(pair.value) ? pair.value.items.length : 0
      const old = count - add.filter((hook) => hook.event === event).length
      removeHandlers(hooks, pair, (item, at) => at < old && wiredOf(event, item.toJSON()).some(drop))
    }
    const comments = hooks.items.length === 0 ? commentsIn(hooks) : undefined
    if (comments) document.set('hooks', blankWith(comments))
    const indent = /^ +(?=[^\s#])/m.exec(section)?.[0].length ?? 2
    const indentSeq = !/^( +)\w+:\s*\n\1- /m.test(section)
    const printed = document.toString({
      indent,
      indentSeq,
      lineWidth: 0,
      verifyAliasOrder: false,
      flowCollectionPadding: false,
    })
    return printed === 'hooks: {}\n' ? '' : printed
  }

  return {
    list,
    edit(text, drop, add) {
      const [from, to] = sectionOf(text)
      // Hooks that are commented out keep their heading.
      const heading = /^ +#/.test(text.slice(to)) ? 'hooks:\n' : ''
      const section = editSection(text.slice(from, to).replaceAll('\r\n', '\n'), drop, add) || heading
      const gap = from > 0 && text[from - 1] !== '\n' ? '\n' : ''
      const edited = text.slice(0, from) + (gap + section).replaceAll('\n', newlineOf(text)) + text.slice(to)
      const rest = (yaml: string) => ({ ...parseYaml(yaml).toJS(), hooks: null })
      const expected = list(text).filter((hook) => !drop(hook)).length + add.length
      if (!attempt(() => isDeepStrictEqual(rest(edited), rest(text)) && list(edited).length === expected))
        throw new Failure(
          'its hooks cannot be edited without changing other settings, because of aliases or its layout',
        )
      return edited
    },
  }
}
