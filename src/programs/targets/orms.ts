// Whether an ORM or a migration tool is aimed at a scratch database. Its own settings are not worked out.

import type { Shell } from '../spec.ts'
import { known, setting, textsOf } from '../value.ts'
import { isScratchAddress, isScratchFile, isScratchUrl } from './addresses.ts'
import type { ScratchTest } from './databases.ts'
import { hasHiddenSettings, optionValue, settingOf, UNKNOWN_SETTING } from './settings.ts'

const DATABASE_URL = /\b(?:postgres(?:ql)?|mysql|mariadb|mongodb[\w+]*|sqlserver|libsql|sqlite3?|file):[^\s"'`]+/g
/** Where such a tool may find a database's address. */
const SETTINGS_FILES = '.env* prisma/.env prisma/*.prisma *.prisma prisma.config.* drizzle.config.*'

/** A file's text. It is not known if the call has changed it. */
function textOf(shell: Shell, name: string): string | undefined {
  const { path, isHere, isWritten } = shell.locate(name)
  if (isWritten) return `file:${UNKNOWN_SETTING}`
  return isHere ? shell.disk.readText(path) : undefined
}

/** For a tool that takes `DATABASE_URL`. Which address it picks is not known, so all in sight must be scratch. */
export const hasOnlyScratchUrls: ScratchTest = (shell, call) => {
  if (call.has('--shadow-database-url --env-file --env -e --schema --config')) return false
  const given = optionValue(call, '--url --database-url -u -D')
  if (given) return isScratchUrl(shell, given)
  if (!call.command.env?.DATABASE_URL && hasHiddenSettings(shell)) return false
  const set = settingOf(shell, call.command, 'DATABASE_URL')
  const files = SETTINGS_FILES.split(' ').flatMap((glob) => textsOf(shell.matching(known(glob)) ?? []))
  const texts = files.filter((path) => !/\.(example|sample)$/.test(path)).map((path) => textOf(shell, path))
  const text = texts.join('\n').replace(set ? /^\s*(#|(export )?DATABASE_URL\b).*/gm : /^\s*#.*/gm, '')
  const urls = [...(text.match(DATABASE_URL) ?? []), ...textsOf(set ? [set] : [])]
  return urls.length > 0 && !/\bhost\s*:/.test(text) && urls.every((url) => isScratchUrl(shell, url))
}

/** With no file for the environment that is named, Laravel falls back to `.env`, and so to the real database. */
export const isScratchLaravel: ScratchTest = (shell, call) => {
  if (call.has('--database') || hasHiddenSettings(shell) || textOf(shell, 'bootstrap/cache/config.php')) return false
  const set = (name: string) => settingOf(shell, call.command, name)?.text
  const file = textOf(shell, `.env.${optionValue(call, '--env') ?? set('APP_ENV')}`) ?? textOf(shell, '.env') ?? ''
  const stored = (name: string) =>
    set(name) ?? file.match(new RegExp(`(?<=^${name}=["']?)[^\\s"']+`, 'gm'))?.at(-1) ?? ''
  const name = stored('DB_DATABASE')
  if (!name || stored('DB_URL') || stored('DATABASE_URL')) return false
  const isFile = name === ':memory:' || stored('DB_CONNECTION') === 'sqlite'
  return isFile ? isScratchFile(shell, name) : isScratchAddress(shell, { host: stored('DB_HOST'), name })
}

/** `DATABASE_URL` overrides the database of any environment. */
export const isScratchRails: ScratchTest = (shell, call) => {
  const given = (name: string) =>
    call.args.map(setting).find((pair) => pair?.[0] === name)?.[1].text ?? settingOf(shell, call.command, name)?.text
  const url = given('DATABASE_URL')
  if (call.args.some(({ text }) => text.endsWith(':all'))) return false
  return url ? isScratchUrl(shell, url) : given('RAILS_ENV') === 'test'
}
