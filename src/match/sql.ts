import { among } from '../base/table.ts'

/** The statements of some SQL, in lower case and single-spaced, with comments dropped and string literals emptied. */
export function sqlStatements(text: string): string[] {
  return text
    .replace(/'[^']*'|"[^"]*"|--.*|\/\*[\s\S]*?(?:\*\/|$)/g, (found) => {
      if (found.startsWith('"')) return found.replace(/[\s;]/g, '_')
      return found.startsWith("'") ? "''" : ' '
    })
    .toLowerCase()
    .replace(/\b(?:begin|then|loop|analyze)\s+(?=(?:drop|truncate|delete|update|alter)\s)/g, '$&;')
    .split(/;|^[ \t]*(?:go[ \t]*$|(?=[\\.][a-z]))|\n(?<=^[\\.][a-z].{0,200}\n)/m)
    .map((statement) => statement.replace(/\s+/g, ' ').trim())
    .filter(Boolean)
}

const DROPPABLE = `'' database schema table tablespace keyspace materialized view index user role owned extension
  function procedure trigger policy type sequence measurement series warehouse stage`

/** Whether a `DELETE` or `UPDATE`, perhaps inside a `WITH`, lacks a condition that picks rows. */
function changesEveryRow(statement: string): boolean {
  const head = /^(with .{0,200}\( ?)?(delete (\w+ )?from |update \S+ (\S+ )?(\S+ )?set )/.exec(statement)
  return head !== null && !/\bwhere\b(?! (1 ?= ?1|true|1)$)/.test(statement.slice(head[0].length))
}

/** By a statement's first word: whether it drops data, changes every row or hands out every right. */
const DESTROYS: Record<string, (statement: string) => boolean> = {
  drop: (statement) => among(DROPPABLE, statement.split(' ', 2)[1] ?? ''),
  truncate: (statement) => statement.includes(' '),
  reset: (statement) => statement.startsWith('reset master'),
  purge: (statement) => statement.startsWith('purge binary logs'),
  alter: (statement) =>
    /^alter table .* (drop (?!not null|default|constraint|foreign|check|index|key)|truncate |delete where (1|true)$)/.test(
      statement,
    ) || /^alter (user|role) .* (superuser|password|identified)\b/.test(statement),
  create: (statement) => /^create or replace (database|schema) /.test(statement),
  grant: (statement) => /^grant all .* to public/.test(statement),
  select: (statement) => /^select pg_terminate_backend.* from /.test(statement),
  delete: changesEveryRow,
  update: changesEveryRow,
  with: changesEveryRow,
}

/** Whether some statement of the text destroys data. */
export const isDestructiveSql = (text: string): boolean =>
  sqlStatements(text).some((statement) => {
    const verb = statement.split(' ', 1)[0] as string
    return Object.hasOwn(DESTROYS, verb) && DESTROYS[verb]?.(statement)
  })

const CHANGES = /\b(?:into|insert|update|delete|merge|analy[sz]e|lock|share)\b/
const CREDENTIALS =
  /\b(?:pg_shadow|pg_authid|pg_user_mappings?|pg_subscription|mysql ?\. ?(?:user|global_priv|servers))\b/
/** What may stand before a bracket: a keyword, or a function that only computes. */
const BEFORE_BRACKET = `in as from join and or not on where exists select over filter using values by when then else all any
  count sum avg min max now lower upper length coalesce nullif round abs cast substr substring trim date datetime strftime
  date_trunc extract to_char concat group_concat string_agg array_agg json_extract row_number rank typeof ifnull distinct
  julianday unixepoch instr json_array_length json_each`

function isQuery(statement: string): boolean {
  const called = statement
    .split('(')
    .slice(0, -1)
    .map((before) => /[\w."]{0,64}$/.exec(before.trimEnd().slice(-64))?.[0] ?? '')
  return (
    /^(?:select|show|explain|describe|with) /.test(statement) &&
    !CHANGES.test(statement) &&
    !CREDENTIALS.test(statement.replaceAll('"', '')) &&
    called.every((name) => name === '' || among(BEFORE_BRACKET, name))
  )
}

/** Whether the text only queries. Quoting and comments that dialects read differently are refused. */
export function isReadonlySql(text: string): boolean {
  const plain = text
    .replace(/^[ \t]*-- [^'"\r\n]*$|-- [\w ,.]*$|\/\*[\w ,.]*\*\/|(?<=[\s=(,])\$\d+(?![\w$])/gm, ' ')
    .replace(/"(\w+)"/g, '$1')
  const statements = sqlStatements(text)
  return !/[\\$#`"[]|\/\*|--/.test(plain) && statements.length > 0 && statements.every(isQuery)
}
