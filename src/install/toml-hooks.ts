import { isDeepStrictEqual } from 'node:util'
import { parse, stringify } from 'smol-toml'
import { type Fields, isFields } from '../base/event.ts'
import { Failure, messageOf } from '../base/failure.ts'
import { attempt } from '../base/files.ts'
import { newlineOf } from './json-text.ts'
import { type HookFormat, type Wired, wired } from './setup.ts'

/** One table under `hooks`, with the space before it, up to its last key. Comments after that belong to what follows. */
const TABLE =
  /(?:^|(?<=\S)\s*\n)[ \t]*\[(?:\[ *hooks *\]\]| *hooks\.).*(?:(?:\r?\n[ \t]*(?:#.*)?)*\r?\n[ \t]*[^\s[#].*)*/g

/** TOML lets no table be added to a list that was written inline. */
const EMPTY_LIST = /^hooks *= *\[ *\][ \t]*(\r?\n)?/m

/** The text without the tables under `hooks` that `drop` picks. Their comment lines stay. */
function dropTables(text: string, drop: (table: string) => boolean): string {
  const commentsIn = (table: string) => table.match(/\r?\n[ \t]*#.*/g)?.join('') ?? ''
  return text.replace(TABLE, (table) => (attempt(() => drop(table)) ? commentsIn(table) : table))
}

export function parseToml(text: string): Fields {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' })
  } catch (error) {
    throw new Failure(`it is not valid TOML (${messageOf(error).split('\n')[0]} at line ${(error as Fields).line})`)
  }
}

function read(text: string): { hooks: Wired[]; rest: Fields } {
  const { hooks = [], ...rest } = parseToml(text)
  if (!Array.isArray(hooks)) throw new Failure('its "hooks" is not a list')
  return { hooks: hooks.filter(isFields).map((it) => wired(String(it.event), String(it.command), it.matcher)), rest }
}

/** Hooks in a TOML file, as `[[hooks]]` tables. `extra` are the keys beside `event` and `command`. */
export function tomlHooks(extra: Fields): HookFormat {
  return {
    list: (text) => read(text).hooks,

    edit(original, drop, add) {
      const newline = newlineOf(original)
      const kept = dropTables(original, (table) => read(table).hooks.some(drop))
      const body = add.length > 0 ? kept.replace(EMPTY_LIST, '') : kept
      const tables = add.map((hook) => stringify({ hooks: [{ ...hook, ...extra }] }).trim())
      const added = tables.map((table) => `\n\n${table}`.replaceAll('\n', newline)).join('')
      const end = body.trimEnd().length
      const whole = body.slice(0, end) + added + (body.slice(end) || (end ? '' : newline))
      const text = /^\s/.test(original) ? whole : whole.trimStart()
      // Tables are found by their lines, which a string or an inline list can fool.
      if (!isDeepStrictEqual(attempt(() => read(text))?.rest, read(original).rest))
        throw new Failure('its hooks are not written as [[hooks]] tables, so we cannot edit it safely')
      return text
    },
  }
}
