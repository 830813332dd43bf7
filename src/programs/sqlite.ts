// When the SQLite shell only reads.

import { absolute } from '../base/paths.ts'
import { operandsIn } from '../match/command-line.ts'
import type { Subject } from '../match/pattern.ts'
import { isReadonlySql, sqlStatements } from '../match/sql.ts'
import type { Call, Shell } from './spec.ts'
import { textsOf } from './value.ts'

/** The shell's own functions and tables, which run programs or reach other files. A table needs no brackets. */
const REACHES_OUT = /\b(?:edit|fsdir|zipfile|readfile|writefile|load_extension|pragma_optimize)\b/i

const describesSchema = (text: string): boolean =>
  /^\.(?:tables|schema|indexes|indices)(?: [\w%]+)?$/.test(text) ||
  /^pragma (?:table_x?info|index_list|index_x?info|foreign_key_list) ?\((?:\w+|'\w+')\);?$/i.test(text)

const isOneQuery = (text: string): boolean =>
  isReadonlySql(text) &&
  sqlStatements(text).length === 1 &&
  !REACHES_OUT.test(text) &&
  !/\bpragma\b|^\s*\./im.test(text)

/** No URI, which can carry options, and no wildcard or `..`, which may lead to another file than the one looked at. */
const isPlainPath = (text: string): boolean => !/^file:|^~|[*?[]|(?:^|[\\/])\.\.[\\/]/i.test(text)

/** Whether it is given a database, and one query or one request for the schema. */
export function onlyReadsDatabase(line: Subject): boolean {
  const [database = '', request = ''] = operandsIn(line).map(({ text }) => text)
  return isPlainPath(database) && (isOneQuery(request) || describesSchema(request))
}

/** Whether even such a request leaves the disk as it is, given what is at the database's path. */
export function opensHarmlessly({ operands, has }: Call, shell: Shell): boolean {
  const [database = '', request = ''] = textsOf(operands)
  if (database === ':memory:') return true
  const path = absolute(database, shell.cwd)
  // Without `-readonly` it would be created. In another folder, such as /dev/fd, it may be missing only for us.
  if (!shell.disk.exists(path)) return has('-readonly') && !/[\\/]/.test(database)
  const start = shell.disk.readText(path, 1)
  // A view in the database can call `edit()`, which runs a program even with `-readonly`.
  return start !== undefined && (start === '' || describesSchema(request) || has('-safe'))
}
