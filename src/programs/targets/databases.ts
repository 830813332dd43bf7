// Whether a database's client destroys only what is scratch.

import { isDestructiveSql, sqlStatements } from '../../match/sql.ts'
import { statementsIn } from '../../tasks/sql-file.ts'
import type { Call, Shell, Spec } from '../spec.ts'
import { listSqlFiles } from '../sql-files.ts'
import { textsOf, type Value } from '../value.ts'
import {
  addressIn,
  type DatabaseAddress,
  isLocalHost,
  isScratchAddress,
  isScratchFile,
  isTestName,
} from './addresses.ts'
import { hasHiddenSettings, resolved, settingOf, UNKNOWN_SETTING } from './settings.ts'

/** `texts` is all that the client is given to run, in order. */
export type ScratchTest = (shell: Shell, call: Call, texts: string[]) => boolean

const SWITCH = /^(?:\\c|\\connect|\\u|\\r|use|connect) (.*)/
const WHOLE_DATABASE = /^(?:drop|create or replace) (database|schema) (?:if exists )?["`]?([^\s"`]+)/
/** These reach past the database that is open. */
const SERVER_WIDE = /^((drop|alter) (user|role|owned|tablespace)|reset|purge|grant|select)\b/

const textOf = (shell: Shell, word?: Value): string | undefined => word && resolved(shell, word).text

/** The host that applies when the command names none. */
function defaultHost(shell: Shell, { command }: Call, variable: string): string | undefined {
  return settingOf(shell, command, variable)?.text ?? (hasHiddenSettings(shell) ? UNKNOWN_SETTING : undefined)
}

/** Reads `host=… dbname=…`. */
function connectionIn(text: string): DatabaseAddress | undefined {
  if (!text.includes('=')) return undefined
  const field = (name: string) => new RegExp(`\\b${name} *= *'?([^\\s']+)`).exec(text)?.[1]
  return { host: field('(?:service|hostaddr)') ? UNKNOWN_SETTING : field('host'), name: field('dbname') }
}

function postgresAddress(shell: Shell, call: Call): DatabaseAddress {
  const setting = (name: string) => settingOf(shell, call.command, name)?.text
  const given = textOf(shell, call.values('-d').at(-1) ?? call.operands[0]) ?? setting('PGDATABASE') ?? ''
  // An unknown word may be a whole URL.
  if (/^[$`]/.test(given) || call.has('--maintenance-db') || setting('PGSERVICE') || setting('PGHOSTADDR'))
    return { host: UNKNOWN_SETTING }
  const { host, name } = addressIn(given) ?? connectionIn(given) ?? { name: given }
  return { host: host ?? textOf(shell, call.values('-h').at(-1)) ?? defaultHost(shell, call, 'PGHOST'), name }
}

function mysqlAddress(shell: Shell, call: Call): DatabaseAddress {
  const given = textOf(shell, call.values('-D').at(-1) ?? call.operands.at(-1)) ?? ''
  if (call.has('--defaults-file --defaults-extra-file --defaults-group-suffix --login-path --uri'))
    return { host: UNKNOWN_SETTING }
  const stored = () => /^\s*host\s*=\s*(\S+)/m.exec(shell.disk.readText(`${shell.place.home}/.my.cnf`) ?? '')?.[1]
  const host = textOf(shell, call.values('-h').at(-1)) ?? stored() ?? defaultHost(shell, call, 'MYSQL_HOST')
  return addressIn(given) ?? { host, name: given }
}

/** In MySQL a schema is a database, and a table's name can start with that of any database. */
function staysInTests(statement: string, open: string | undefined, isMysql: boolean): boolean {
  const [, kind, name] = WHOLE_DATABASE.exec(statement) ?? []
  if (kind === 'database' || (kind && isMysql)) return isTestName(name)
  if (SERVER_WIDE.test(statement)) return false
  const qualified = isMysql ? [...statement.replaceAll('`', '').matchAll(/([a-z][\w-]*)\.\w/g)] : []
  return isTestName(open) && qualified.every(([, database]) => isTestName(database))
}

function destroysOnlyTests(shell: Shell, { host, name }: DatabaseAddress, texts: string[], isMysql: boolean): boolean {
  let open = name
  let destroys = false
  for (const statement of texts.flatMap(sqlStatements)) {
    const next = SWITCH.exec(statement)?.[1]?.replace(/["`]/g, '')
    if (next && !/^[\w-]+$/.test(next)) return false
    open = next ?? open
    if (!isDestructiveSql(statement)) continue
    if (!staysInTests(statement, open, isMysql)) return false
    destroys = true
  }
  return isLocalHost(shell, host) && (destroys || isTestName(name))
}

export const isScratchSqlite: ScratchTest = (shell, { operands }, texts) => {
  const opensAnother = texts.flatMap(sqlStatements).some((statement) => /^(attach|\.open)\b/.test(statement))
  return !opensAnother && isScratchFile(shell, textOf(shell, operands[0]) || ':memory:')
}

export const isScratchMongo: ScratchTest = (shell, call, texts) => {
  const given = textOf(shell, call.operands[0]) ?? ''
  const address = addressIn(given.includes('/') && !given.includes('://') ? `mongodb://${given}` : given)
  const others = [...texts.join('\n').matchAll(/\b(?:getSiblingDB\(|getDB\(|use )\s*(\S[\w-]*)/g)]
  const isServerWide = texts.some((text) => /shutdownServer|adminCommand|connect\(|Mongo\(/.test(text))
  const host = address?.host ?? textOf(shell, call.values('--host').at(-1))
  // With no database named, the shell opens one called `test`, and a script picks its own.
  const name = address ? address.name : given || others[0]?.[1]
  return !isServerWide && isScratchAddress(shell, { host, name }) && others.every(([, other]) => isTestName(other))
}

export const isScratchPostgres: ScratchTest = (shell, call, texts) =>
  destroysOnlyTests(shell, postgresAddress(shell, call), texts, false)

export const isScratchMysql: ScratchTest = (shell, call, texts) =>
  destroysOnlyTests(shell, mysqlAddress(shell, call), texts, true)

export const namesScratchPostgres: ScratchTest = (shell, call) =>
  !call.has('-C') && isScratchAddress(shell, postgresAddress(shell, call))

/** The `target` of a client that runs statements, also from files. One statement can switch the database for the next. */
export const statementsTarget =
  (isScratch?: ScratchTest, split = statementsIn): Spec['target'] =>
  (call, shell) => {
    const listed = [call.command, ...listSqlFiles(call, shell, split)]
    const given = [...call.options.flatMap(({ value }) => value ?? []), ...textsOf(call.operands)]
    if (isScratch?.(shell, call, [...given, ...listed.flatMap(({ stdin }) => stdin ?? [])]))
      for (const command of listed) command.scratch = true
  }

/** The `target` of a tool that acts on a database as a whole. */
export const databaseTarget =
  (isScratch: ScratchTest): Spec['target'] =>
  (call, shell) => {
    if (isScratch(shell, call, [])) call.command.scratch = true
  }
