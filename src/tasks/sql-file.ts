// The statements of an SQL file, each with its line.
import { lineFinder } from './step.ts'

export interface Statement {
  text: string
  line: number
}

/** Strings, comments, the bodies of routines, the rows of a `COPY`, a client's own commands, and what ends a statement. */
const PIECE =
  /'[^']*'|"[^"\n]*"|--.*|\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))|\$(\w*)\$[\s\S]*?(?:\$\1\$|$(?![\s\S]))|(?<=stdin);\n[\s\S]*?(?:^\\\.$|$(?![\s\S]))|^[ \t]*(?:[\\.][a-z!].*|source [\w./~-]+;?$|go$)|;/gim

/** A routine's body runs only when it is called. */
const DEFINES_ROUTINE = /^\s*create\s+(or\s+replace\s+)?(function|procedure)\b/i

/** The statements without their comments, and without the rows of a `COPY`. */
export function statementsIn(sql: string): Statement[] {
  const lineAt = lineFinder(sql)
  const statements: Statement[] = []
  let open: Statement | undefined
  let from = 0
  const add = (text: string, at: number) => {
    if (open) open.text += text
    else if (text.trim()) {
      open = { text: text.trimStart(), line: lineAt(at + text.search(/\S/)) }
      statements.push(open)
    }
  }
  for (const { 0: piece, index } of sql.matchAll(PIECE)) {
    add(sql.slice(from, index), from)
    from = index + piece.length
    const first = piece[0] as string
    if (first === '-' || first === '/') add(' ', index)
    else if (first === '$' && DEFINES_ROUTINE.test(open?.text ?? '')) add("''", index)
    else if (`'"$`.includes(first)) add(piece, index)
    else if (open && /^\s*(source|\.)/i.test(piece) && !piece.endsWith(';')) add(piece, index)
    else {
      // A client's command is a statement of its own.
      open = undefined
      if (first !== ';' && !/^\s*go$/i.test(piece)) add(piece, index)
      open = undefined
    }
  }
  add(sql.slice(from), from)
  return statements
}

/** The file that a statement has the client read, and whether it is named from the folder of the file that says so. */
export function includedBy(statement: string): { name: string; isRelative: boolean } | undefined {
  const [, command, name] =
    /^(\\ir?|\\include(?:_relative)?|\.read|source|\\\.)\s+['"]?([^'";\n]+)/i.exec(statement) ?? []
  return name ? { name: name.trim(), isRelative: command === '\\ir' || command === '\\include_relative' } : undefined
}
