import { isDeepStrictEqual } from 'node:util'
import { type Document, isMap, isScalar, isSeq, type Node, parseDocument, type YAMLMap } from 'yaml'
import { type Fields, isFields } from '../../event.ts'
import { Failure } from '../../failure.ts'
import { attempt } from '../../store/files.ts'
import { newlineOf } from './json-text.ts'
import { type HookFormat, type Wired, wired } from './setup.ts'

function parseYaml(text: string): Document {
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
  const pair = isMap(root) ? root.items.find(({ key }) => isScalar(key) && key.value === 'hooks') : undefined
  if (!pair) return [text.length, text.length]
  const lineEnd = text.indexOf('\n', ((pair.value as Node).range?.[1] ?? 0) - 1)
  return [(pair.key as Node).range?.[0] ?? 0, lineEnd < 0 ? text.length : lineEnd + 1]
}

/** The collection at a path, in block style, made if there is none. */
function collectionAt(document: Document, path: string[], empty: object) {
  const old = document.getIn(path, true)
  if (old === undefined || (isScalar(old) && old.value === null)) {
    const commentBefore = [old?.commentBefore, old?.comment].filter(Boolean).join('\n') || undefined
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
    const document: Document = parseDocument(section || 'hooks:')
    const hooks = collectionAt(document, ['hooks'], {})
    for (const hook of add) {
      collectionAt(document, ['hooks', hook.event], [])
      document.addIn(['hooks', hook.event], document.createNode(handler(hook)))
    }
    for (const { key, value } of [...hooks.items]) {
      if (!isSeq(value) || value.items.length === 0) continue
      const old = value.items.length - add.filter(({ event }) => event === String(key)).length
      value.items = value.items.filter(
        (item, at) => !(at < old && isMap(item) && wiredOf(String(key), item.toJSON()).some(drop)),
      )
      if (value.items.length === 0) hooks.delete(key)
    }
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
      const section = editSection(text.slice(from, to).replaceAll('\r\n', '\n'), drop, add)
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
