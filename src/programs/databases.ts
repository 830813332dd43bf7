// Clients of databases.

import { type CommandLine, valuesIn } from '../match/command-line.ts'
import { isReadonlySql } from '../match/sql.ts'
import { doubtIfExpanded } from './arguments.ts'
import { type Handler, LITTLE_KNOWN, type Spec } from './spec.ts'
import { commandLines, mysqlStatements } from './sql-files.ts'
import { onlyReadsDatabase, opensHarmlessly } from './sqlite.ts'
import {
  databaseTarget,
  isScratchMongo,
  isScratchMysql,
  isScratchPostgres,
  isScratchSqlite,
  namesScratchPostgres,
  statementsTarget,
} from './targets/databases.ts'
import { hasOnlyScratchUrls } from './targets/orms.ts'

const client: Handler = ({ args, values }, shell) => {
  for (const query of values('-c -e')) doubtIfExpanded(query, shell)
  shell.readSecrets(args)
  return undefined
}

const sqlite: Handler = (call, shell) => {
  const [database, request] = call.operands
  if (database && request && database.text !== ':memory:') shell.read(database)
  doubtIfExpanded(request, shell)
  if (!opensHarmlessly(call, shell)) call.command.mayChange = true
  return client(call, shell)
}

/** Whether the option gives only queries, and no other word can be the address of a server. */
const onlyQueries =
  (option: string) =>
  (line: CommandLine): boolean => {
    const queries = valuesIn(line, option)
    const isHarmless = ({ text }: { text: string }) => queries.includes(text) || /^([\w-]+|127\.0\.0\.1)$/.test(text)
    const named = [...line.words, ...line.options.map(({ value = '-' }) => ({ text: value }))]
    return queries.every(isReadonlySql) && named.every(isHarmless)
  }

const serversIn: Spec['addresses'] = (line) => [
  ...valuesIn(line, '-h --host').filter((host) => host[0] !== '/'),
  ...line.command.args.filter((arg) => /^[\w+]+:\/\/[^/]/.test(arg)),
]

const MYSQL = '-h/--host= -P/--port= -u/--user= -p/--password? -S/--socket='
const POSTGRES = '-h/--host= -p/--port= -U/--username= --if-exists'

const SQL: Spec = { family: 'sql', target: statementsTarget() }

export const databases = (): Record<string, Spec> => ({
  psql: {
    aliases: 'pgcli ysqlsh',
    family: 'sql',
    options: `-c/--command= -d/--dbname= -h/--host= -p/--port= -U/--username= -f/--file= -F= -P= -v/--set/--variable=
      -o/--output= -q/--quiet -t/--tuples-only -A/--no-align -X/--no-psqlrc -w/--no-password -1/--single-transaction`,
    readonly: ['-c only:-d|-U|-p|-t|-A|-x|-q|-X|--csv|-h=localhost|127.0.0.1'],
    readonlyIf: onlyQueries('-c'),
    addresses: serversIn,
    target: statementsTarget(isScratchPostgres),
    follow: client,
  },
  mysql: {
    aliases: 'mariadb mysqlsh mycli',
    family: 'sql',
    options: `-e/--execute= -D/--database= ${MYSQL}`,
    readonly: ['-e only:-D|-u|-P|-N|-B|-t|-h=localhost|127.0.0.1 !mysql'],
    readonlyIf: onlyQueries('-e'),
    addresses: serversIn,
    target: statementsTarget(isScratchMysql, mysqlStatements),
    follow: client,
  },
  sqlite3: {
    aliases: 'sqlite litecli duckdb',
    family: 'sql',
    options: `-c= -s= -cmd= -init= -separator= -nullvalue= -readonly/--readonly -safe -batch -bail -header/--header/-headers
      -noheader -json/--json -csv/--csv -column/--column -line -list -table -box -markdown`,
    singleDash: true,
    readonly: [
      '* * $ only:-readonly|-safe|-batch|-bail|-header|-noheader|-json|-csv|-column|-line|-list|-table|-box|-markdown',
    ],
    readonlyIf: onlyReadsDatabase,
    target: statementsTarget(isScratchSqlite),
    follow: sqlite,
  },
  'sqlcmd osql isql invoke-sqlcmd sqlplus usql db2 vsql cqlsh snowsql snow dbsqlcli': { ...SQL, follow: client },
  'sql clickhouse clickhouse-client cockroach trino presto beeline hive spark-sql impala-shell dolt hbase': SQL,
  'sqlite-utils': SQL,
  'mongosh mongo': {
    options: '--eval= --host= --port= -u/--username= -p/--password= --authenticationDatabase=',
    addresses: serversIn,
    target: statementsTarget(isScratchMongo, commandLines),
    follow: client,
  },
  'redis-cli': {
    aliases: 'valkey-cli keydb-cli',
    options: '-h= -p= -a= -n= -u= -s= --user= --pass=',
    readonly: ['ping|info|dbsize|type|ttl|exists|PING|INFO|DBSIZE|TYPE|TTL|EXISTS only:-p|-n'],
    addresses: serversIn,
    target: statementsTarget(undefined, commandLines),
    consequential: true,
  },
  dropdb: {
    options: `${POSTGRES} -f/--force --maintenance-db=`,
    target: databaseTarget(namesScratchPostgres),
    consequential: true,
  },
  pg_restore: {
    options: `${POSTGRES} -d/--dbname= -C/--create`,
    addresses: serversIn,
    target: databaseTarget(namesScratchPostgres),
  },
  'pg_dump mysqldump': { options: '-h/--host=', addresses: serversIn },
  'mysqladmin mariadb-admin': { options: `${MYSQL} -f/--force` },
  prisma: { target: statementsTarget(hasOnlyScratchUrls), consequential: true },
  'drizzle-kit diesel sqlx dbmate sea-orm-cli': { ...LITTLE_KNOWN, target: databaseTarget(hasOnlyScratchUrls) },
  'turso supabase': { ...LITTLE_KNOWN, printsSecret: ['api-keys', 'tokens create'], target: statementsTarget() },
})
