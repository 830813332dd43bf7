import type { CommandLine } from './command-line.ts'
import { sqlStatements } from './sql.ts'
import { among } from './table.ts'

const valuesOf = ({ options }: CommandLine, name: string): string[] =>
  options.flatMap((option) => (option.names.includes(name) ? [option.value ?? ''] : []))

const hasOnly = ({ options }: CommandLine, allowed: string): boolean =>
  options.every(({ cluster, names }) => cluster || names.some((name) => among(allowed, name)))

let sedCommand: RegExp | undefined

/** Only commands that select, print or substitute: no `w`, `r` or `e`, as a command or as a flag. */
function isPlainSed(script: string): boolean {
  if (!sedCommand) {
    const bracket = String.raw`\[(?:\^|(?!\^))(?:\]|(?!\]))(?:[^\][\n]|\[(?![:.=])|\[:\w+:\])*\]`
    const address = String.raw`(?:[+~]?\d+(?:~\d+)?|\$|/(?:\\.|${bracket}|[^\\/[\n])*/I?)`
    const substitute = String.raw`s([/|#,@:!%])(?:\\.|${bracket}|(?!\1)[^\\[\n])*\1(?:\\.|(?!\1)[^\\\n])*\1[gpiI\d]*`
    const action = String.raw`(?:[{}]|(?:[pPdDqQnNgGhHxl=]|${substitute})(?= *(?:[;}\n]|$)))`
    sedCommand = new RegExp(String.raw`(?:${address}(?:, *${address})? *)?(?:! *)?${action}[\s;]*`, 'gy')
  }
  return script.trim().replace(sedCommand, '') === ''
}

function sed(line: CommandLine): boolean {
  const given = valuesOf(line, '-e')
  const scripts = given.length > 0 ? given : line.words.slice(0, 1).map((word) => word.text)
  return hasOnly(line, '-e -n -E -r -s -u -z -- --quiet --regexp-extended') && scripts.every(isPlainSed)
}

/** `>` and `|` redirect only in a print statement, so they are safe before the first one. */
function awk(line: CommandLine): boolean {
  const program = line.words.find((word) => word.role !== 'value')?.text ?? ''
  const printing = program.includes('print') ? program.slice(program.indexOf('print')) : ''
  return (
    hasOnly(line, '-F -v') &&
    !/system|getline|ENVIRON|ARGV|SYMTAB|@|\\\n/.test(program) &&
    !/[>|]/.test(printing.replace(/>=|\|\|/g, '')) &&
    !line.words.some((word) => word.text.startsWith('/inet'))
  )
}

/** A query that calls only well-known functions. Text that SQL dialects quote differently is refused. */
function isPlainQuery(sql: string): boolean {
  const changes = /\b(?:into|insert|update|delete|merge|analy[sz]e|lock|share|pg_shadow|pg_authid)\b/
  const harmless = /^(?:count|sum|avg|min|max|now|lower|upper|length|coalesce|in|as|from|join|and|or|on|where|exists)$/
  return (
    !/[\\$#`"[]|\/\*|--/.test(sql) &&
    sqlStatements(sql).every(
      (statement) =>
        /^(?:select|show|explain|describe|with) /.test(statement) &&
        !changes.test(statement) &&
        statement
          .split('(')
          .slice(0, -1)
          .every((before) => harmless.test(before.trimEnd().split(/[ ,]/).at(-1) as string)),
    )
  )
}

const queries =
  (option: string, allowed: string) =>
  (line: CommandLine): boolean => {
    const given = valuesOf(line, option)
    const named = line.words.every((word) => word.role === 'value' || /^[\w-]+$/.test(word.text))
    return named && given.length > 0 && hasOnly(line, `${option} ${allowed}`) && given.every(isPlainQuery)
  }

const noEnvironment = ({ words }: CommandLine): boolean =>
  !words.some(({ text }) => /\$ENV|(?<![.\w])(?:(?:str)?env|envsubst|load\w*|eval|import|include)\b/.test(text))

/** For programs that take a script in a language of their own: whether that script only reads. */
export const SCRIPT_CHECKS: Record<string, (line: CommandLine) => boolean> = {
  sed,
  awk,
  gawk: awk,
  mawk: awk,
  jq: noEnvironment,
  yq: noEnvironment,
  psql: queries('-c', '-d -U -p -t -A -x -q -X --csv'),
  mysql: queries('-e', '-D -u -P -N -B -t'),
}
