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
