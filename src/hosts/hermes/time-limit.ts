import { isDeepStrictEqual } from 'node:util'
import { attempt } from '../../base/files.ts'
import { newlineOf } from '../../install/json-text.ts'
import type { HookFormat } from '../../install/setup.ts'
import { parseYaml } from '../../install/yaml-hooks.ts'
import { MAX_SECONDS } from './adapter.ts'

/** Under `plugins`: the seconds after which hermes discards a hook's answer, whatever the hook's own `timeout`. */
export const TIME_LIMIT = 'hook_callback_timeout'
export const DEFAULT_TIME_LIMIT = 30

/** Tells the lines that we added from the user's own. */
const MARK = '# for xiangxin-hook'
const OUR_LINE = new RegExp(`^ +${TIME_LIMIT}: \\d+ ${MARK}\\r?\\n`, 'm')
const OUR_EMPTY_SECTION = new RegExp(`^plugins: ${MARK}\\r?\\n(?!\\s* \\S)`, 'm')
const SECTION_HEAD = /^plugins:.*\r?\n(?=(?:[ \t]*(?:#.*)?\r?\n)*( *))/m

/** Sets the limit, unless the user has, or a new line would change anything else. `doctor` reports either. */
function withLimit(text: string): string {
  const settings = parseYaml(text).toJS()
  if (settings.plugins?.[TIME_LIMIT] !== undefined) return text
  const newline = newlineOf(text)
  const line = (indent: string) => `${indent || '  '}${TIME_LIMIT}: ${MAX_SECONDS} ${MARK}${newline}`
  const gap = text.endsWith('\n') ? '' : newline
  const edited = SECTION_HEAD.test(text)
    ? text.replace(SECTION_HEAD, (head, indent) => head + line(indent))
    : `${text}${gap}plugins: ${MARK}${newline}${line('')}`
  const expected = { ...settings, plugins: { ...settings.plugins, [TIME_LIMIT]: MAX_SECONDS } }
  return attempt(() => isDeepStrictEqual(parseYaml(edited).toJS(), expected)) ? edited : text
}

const withoutLimit = (text: string): string => text.replace(OUR_LINE, '').replace(OUR_EMPTY_SECTION, '')

/** A format whose edits also raise the limit as our hooks come, and restore it as they go. */
export const withTimeLimit = (format: HookFormat): HookFormat => ({
  ...format,
  edit(text, drop, add) {
    const edited = format.edit(text, drop, add)
    return add.length > 0 ? withLimit(edited) : withoutLimit(edited)
  },
})
