// `requirements.toml`, the administrator's file. Its hooks need no trust, and no user can switch them off.
import { parse } from 'smol-toml'
import type { Fields } from '../../base/event.ts'
import { attempt } from '../../base/files.ts'
import { newlineOf } from '../../install/json-text.ts'
import { settingsIn } from '../../install/settings-file.ts'
import { type HookFormat, type Wired, wired } from '../../install/setup.ts'
import { parseToml } from '../../install/toml-hooks.ts'

interface Requirements {
  allow_managed_hooks_only?: boolean
  features?: { hooks?: boolean }
  hooks?: Record<string, { matcher?: string; hooks?: { command?: string }[] }[]>
}

export const REQUIREMENTS =
  process.platform === 'win32' ? 'C:\\ProgramData\\OpenAI\\Codex\\requirements.toml' : '/etc/codex/requirements.toml'

export const requirements = (): Requirements => settingsIn<Requirements>(REQUIREMENTS, parse)

/** Tells the lines that we added from the administrator's own. */
const MARK = '# for xiangxin-hook'
const OUR_TABLE = new RegExp(`(^\\r?\\n)?^\\[\\[hooks\\.\\w+\\]\\] ${MARK}\\r?\\nhooks = .*\\r?\\n`, 'gm')
const OUR_SWITCH = new RegExp(`^hooks = true ${MARK}\\r?\\n`, 'm')
const OUR_EMPTY_SECTION = new RegExp(`(^\\r?\\n)?^\\[features\\] ${MARK}\\r?\\n(?!\\s*[^\\s[])`, 'm')
const SECTION_HEAD = /^[ \t]*\[ *features *\].*\r?\n/m

function list(text: string): Wired[] {
  const events = Object.entries((parseToml(text) as Requirements).hooks ?? {})
  return events.flatMap(([event, groups]) =>
    (Array.isArray(groups) ? groups : []).flatMap(({ matcher, hooks = [] }) =>
      hooks.flatMap(({ command }) => (command ? wired(event, command, matcher !== '*' && matcher) : [])),
    ),
  )
}

/** Keeps hooks on for everyone, unless the file already says, or its layout takes no such line. `doctor` reports that. */
function withSwitch(text: string, newline: string): string {
  if ((parseToml(text) as Requirements).features?.hooks !== undefined) return text
  const line = `hooks = true ${MARK}${newline}`
  const edited = SECTION_HEAD.test(text)
    ? text.replace(SECTION_HEAD, (head) => head + line)
    : `${text}${newline}[features] ${MARK}${newline}${line}`
  return attempt(() => (parse(edited) as Requirements).features?.hooks) ? edited : text
}

export function requirementsFormat(handler: (hook: Wired) => Fields): HookFormat {
  function tableFor(hook: Wired, newline: string): string {
    const pairs = Object.entries(handler(hook)).map(([key, value]) => `${key} = ${JSON.stringify(value)}`)
    return ['', `[[hooks.${hook.event}]] ${MARK}`, `hooks = [{ ${pairs.join(', ')} }]`, ''].join(newline)
  }

  return {
    list,
    edit(original, drop, add) {
      const newline = newlineOf(original)
      const kept = original.replace(OUR_TABLE, (table) => (list(table).some(drop) ? '' : table))
      if (add.length === 0) return kept.replace(OUR_SWITCH, '').replace(OUR_EMPTY_SECTION, '')
      const ended = !kept || kept.endsWith('\n') ? kept : kept + newline
      return withSwitch(ended, newline) + add.map((hook) => tableFor(hook, newline)).join('')
    },
  }
}
