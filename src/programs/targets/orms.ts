// Whether the database that an ORM or a migration tool is set up for is a scratch one.
import { readIfPresent } from '../../base/files.ts'
import { absolute, baseName } from '../../base/paths.ts'
import { table } from '../../base/table.ts'
import { isElsewhere, throughMounts } from '../../shell/machines.ts'
import { cwdOf, type Scope } from '../../shell/scope.ts'
import type { Call } from '../spec.ts'
import { textsOf } from '../value.ts'
import { isScratchAddress, isScratchFile, isScratchUrl } from './addresses.ts'
import { hasHiddenSettings, optionValue, settingOf, UNKNOWN } from './settings.ts'

type Judge = (scope: Scope, call: Call) => boolean

function fileText(scope: Scope, name: string): string | undefined {
  const path = throughMounts(scope, absolute(name, cwdOf(scope)))
  if (scope.findings.writes.has(path)) return UNKNOWN
  return isElsewhere(scope, path) ? undefined : readIfPresent(path)
}

function valueIn(text: string | undefined, name: string): string | undefined {
  if (text === UNKNOWN) return UNKNOWN
  const lines = text?.matchAll(new RegExp(`^[ \\t]*(?:export +)?${name} *= *["']?([^\\s"']*)`, 'gm')) ?? []
  return [...lines].at(-1)?.[1]
}

/** The files that `dotenv -e FILE --` loads for the command. */
function dotenvFiles({ via, findings }: Scope): string[] {
  const args = via.includes('dotenv') ? findings.commands.findLast((it) => it.program === 'dotenv')?.args : undefined
  return args?.filter((_, at) => args[at - 1] === '-e') ?? []
}

/** Looks variables up as the tool would: in its environment, and then in each of its files. */
function settingsFor(scope: Scope, { command }: Call, files: string[]): (name: string) => string | undefined {
  const texts = [...dotenvFiles(scope), ...files].map((name) => fileText(scope, name))
  return (name) => {
    if (command.env?.[name] === undefined && hasHiddenSettings(scope, 'dotenv')) return UNKNOWN
    const set = settingOf(scope, command, name)
    if (set) return set.unknown ? UNKNOWN : set.text
    return texts.map((text) => valueIn(text, name)).find((value) => value !== undefined)
  }
}

const URL_SETTING =
  /\b(?:url|directUrl|connectionString)\s*[=:]\s*(?:env\(["'](\w+)|process\.env\W+(\w+)|["']([^"']*)|\S)/g

/** For a tool that takes `DATABASE_URL`, unless one of its `configs` says otherwise. */
const byUrl =
  (files: string[], configs: string[] = []): Judge =>
  (scope, call) => {
    const given = optionValue(call, '--url --database-url -u -D')
    if (given) return isScratchUrl(scope, given)
    if (optionValue(call, '--env-file --env -e')) return false
    const setting = settingsFor(scope, call, files)
    const named = optionValue(call, '--schema --config')
    const texts = (named ? [named] : configs).flatMap((name) => fileText(scope, name) ?? [])
    const urls = [...texts.join('\n').matchAll(URL_SETTING)].map(([, a, b, text]) => text ?? setting(a ?? b ?? 'NONE'))
    if (urls.length === 0 && !texts.some((text) => /\bhost\s*:/.test(text))) urls.push(setting('DATABASE_URL'))
    return urls.length > 0 && urls.every((url) => isScratchUrl(scope, url ?? ''))
  }

/** With no file for the environment that is named, Laravel falls back to `.env`, and so to the real database. */
const laravel: Judge = (scope, call) => {
  if (optionValue(call, '--database') || fileText(scope, 'bootstrap/cache/config.php') !== undefined) return false
  const own = `.env.${optionValue(call, '--env') ?? settingOf(scope, call.command, 'APP_ENV')?.text}`
  const setting = settingsFor(scope, call, [fileText(scope, own) === undefined ? '.env' : own])
  const url = setting('DB_URL') || setting('DATABASE_URL')
  const name = setting('DB_DATABASE') ?? ''
  if (url) return isScratchUrl(scope, url)
  const isFile = name === ':memory:' || setting('DB_CONNECTION') === 'sqlite'
  return isFile
    ? name !== '' && isScratchFile(scope, name)
    : isScratchAddress(scope, { host: setting('DB_HOST'), name })
}

/** `DATABASE_URL` overrides the database of any environment. */
const rails: Judge = (scope, call) => {
  const given = (name: string) =>
    textsOf(call.args)
      .find((text) => text.startsWith(`${name}=`))
      ?.slice(name.length + 1) ?? settingOf(scope, call.command, name)?.text
  const url = given('DATABASE_URL')
  if (call.args.some(({ text }) => text.endsWith(':all'))) return false
  return url ? isScratchUrl(scope, url) : given('RAILS_ENV') === 'test'
}

export const ormJudge = table<Judge>(() => ({
  prisma: byUrl(['.env', 'prisma/.env'], ['prisma/schema.prisma', 'schema.prisma', 'prisma.config.ts']),
  'drizzle-kit': byUrl(['.env'], ['drizzle.config.ts', 'drizzle.config.js', 'drizzle.config.json']),
  'diesel sqlx dbmate sea-orm-cli': byUrl(['.env']),
  'artisan sail': laravel,
  php: (scope, call) => baseName(call.args[0]?.text ?? '') === 'artisan' && laravel(scope, call),
  'rails rake': rails,
}))
