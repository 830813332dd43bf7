// Whether a database's client destroys only what is scratch.
import { readIfPresent } from '../../base/files.ts'
import { table } from '../../base/table.ts'
import { isDestructiveSql, sqlStatements } from '../../match/sql.ts'
import type { Scope } from '../../shell/scope.ts'
import type { Call } from '../spec.ts'
import type { Value } from '../value.ts'
import { type Address, addressIn, isLocalHost, isScratchAddress, isScratchFile, isTestName } from './addresses.ts'
import { hasHiddenSettings, optionValue, resolved, settingOf, UNKNOWN } from './settings.ts'

/** `texts` is all that the client is given to run, in order. */
type Judge = (scope: Scope, call: Call, texts: string[]) => boolean

const SWITCH = /^(?:\\c|\\connect|\\u|\\r|use|connect) (.*)/
const WHOLE_DATABASE = /^(?:drop|create or replace) (database|schema) (?:if exists )?["`]?([^\s"`]+)/
/** These reach past the database that is open. */
const SERVER_WIDE = /^((drop|alter) (user|role|owned|tablespace)|reset|purge|grant|select)\b/

const textOf = (scope: Scope, word?: Value): string | undefined => word && resolved(scope, word).text

/** The host that applies when the command names none. */
function defaultHost(scope: Scope, { command }: Call, variable: string): string | undefined {
  return settingOf(scope, command, variable)?.text ?? (hasHiddenSettings(scope) ? UNKNOWN : undefined)
}

/** Reads `host=… dbname=…`. */
function connectionIn(text: string): Address | undefined {
  if (!text.includes('=')) return undefined
  const field = (name: string) => new RegExp(`\\b${name} *= *'?([^\\s']+)`).exec(text)?.[1]
  return { host: field('(?:service|hostaddr)') ? UNKNOWN : field('host'), name: field('dbname') }
}

function postgresAddress(scope: Scope, call: Call): Address {
  const setting = (name: string) => settingOf(scope, call.command, name)?.text
  const given = textOf(scope, call.values('-d').at(-1) ?? call.operands[0]) ?? setting('PGDATABASE') ?? ''
  // An unknown word may be a whole URL.
  if (/^[$`]/.test(given) || setting('PGSERVICE') || setting('PGHOSTADDR')) return { host: UNKNOWN }
  const { host, name } = addressIn(given) ?? connectionIn(given) ?? { name: given }
  return { host: host ?? textOf(scope, call.values('-h').at(-1)) ?? defaultHost(scope, call, 'PGHOST'), name }
}

function mysqlAddress(scope: Scope, call: Call): Address {
  const given = textOf(scope, call.values('-D').at(-1) ?? call.operands.at(-1)) ?? ''
  if (call.has('--defaults-file --defaults-extra-file --defaults-group-suffix --login-path --uri'))
    return { host: UNKNOWN }
  const stored = () => /^\s*host\s*=\s*(\S+)/m.exec(readIfPresent(`${scope.findings.place.home}/.my.cnf`) ?? '')?.[1]
  const host = textOf(scope, call.values('-h').at(-1)) ?? stored() ?? defaultHost(scope, call, 'MYSQL_HOST')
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

function destroysOnlyTests(scope: Scope, { host, name }: Address, texts: string[], isMysql: boolean): boolean {
  // Sessions on a database are often ended just before it is dropped.
  const withoutKicks = (text: string) =>
    text.replace(/select pg_terminate_backend[^;]{0,200}?datname *= *'(\w+)'/gi, (all, database) =>
      isTestName(database) ? 'select 1' : all,
    )
  let open = name
  let destroys = false
  for (const statement of texts.map(withoutKicks).flatMap(sqlStatements)) {
    const next = SWITCH.exec(statement)?.[1]?.replace(/["`]/g, '')
    if (next && !/^[\w-]+$/.test(next)) return false
    open = next ?? open
    if (!isDestructiveSql(statement)) continue
    if (!staysInTests(statement, open, isMysql)) return false
    destroys = true
  }
  return isLocalHost(scope, host) && (destroys || isTestName(name))
}

/** As in MySQL, a table's name can start with that of any database. */
const sqlcmd: Judge = (scope, call, texts) => {
  const host = optionValue(call, '-S')?.replace(/,\d+$/, '') ?? defaultHost(scope, call, 'SQLCMDSERVER')
  const statements = texts.map((text) => text.replace(/[[\]]|(?<![.\]])\[?\bdbo\]?\./g, ''))
  return (
    !/\w\.\.\w/.test(statements.join()) &&
    destroysOnlyTests(scope, { host, name: optionValue(call, '-d') }, statements, true)
  )
}

const sqlite: Judge = (scope, { operands }, texts) => {
  const opensAnother = texts.flatMap(sqlStatements).some((statement) => /^(attach|\.open)\b/.test(statement))
  return !opensAnother && isScratchFile(scope, textOf(scope, operands[0]) || ':memory:')
}

const mongo: Judge = (scope, call, texts) => {
  const given = textOf(scope, call.operands[0]) ?? ''
  const address = addressIn(given.includes('/') && !given.includes('://') ? `mongodb://${given}` : given)
  const others = [...texts.join('\n').matchAll(/\b(?:getSiblingDB\(|getDB\(|use )\s*(\S[\w-]*)/g)]
  const isServerWide = texts.some((text) => /shutdownServer|adminCommand|connect\(|Mongo\(/.test(text))
  const host = address?.host ?? textOf(scope, call.values('--host').at(-1))
  // With no database named, the shell opens one called `test`, and a script picks its own.
  const name = address ? address.name : given || others[0]?.[1]
  return !isServerWide && isScratchAddress(scope, { host, name }) && others.every(([, other]) => isTestName(other))
}

export const clientJudge = table<Judge>(() => ({
  'psql pgcli': (scope, call, texts) => destroysOnlyTests(scope, postgresAddress(scope, call), texts, false),
  'dropdb pg_restore': (scope, call) => !call.has('-C') && isScratchAddress(scope, postgresAddress(scope, call)),
  'mysql mariadb mycli': (scope, call, texts) => destroysOnlyTests(scope, mysqlAddress(scope, call), texts, true),
  'mysqladmin mariadb-admin': (scope, call) =>
    call.operands.length === 2 &&
    call.operands[0]?.text === 'drop' &&
    isScratchAddress(scope, mysqlAddress(scope, call)),
  'sqlite3 sqlite litecli duckdb': sqlite,
  'mongosh mongo': mongo,
  'sqlite-utils': (scope, { operands: [, file] }) => file !== undefined && isScratchFile(scope, file.text),
  sqlcmd,
  mongorestore: (scope, call) =>
    !call.args.some(({ text }) => /:\/\/|^--(ns|config)/.test(text)) &&
    isScratchAddress(scope, { host: optionValue(call, '-h --host'), name: optionValue(call, '-d --db') }),
}))
