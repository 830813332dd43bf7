import { followCode } from './code.ts'
import { GUARD } from './guard-calls.ts'
import { has, parseOptions, valuesOf } from './options.ts'
import { absolute } from './paths.ts'
import { runCommand } from './run.ts'
import { cwdOf, type Handler, type Run } from './scope.ts'
import { execute } from './shell.ts'
import { runScript } from './shells.ts'
import { among, table } from './table.ts'
import { read, write } from './trace.ts'
import { bits, joined, known, retext, unknown, type Value } from './value.ts'
import { wrapped } from './wrappers.ts'

/** The options that give each interpreter its code, and the others that take a value. */
const interpreters = table<{ code: string; takes: string }>(() => ({
  'python pypy py': { code: '-c', takes: '-m -W -X' },
  'node nodejs bun deno tsx ts-node': {
    code: '-e --eval -p --print -pe',
    takes: '-r --require --import --loader --title --env-file',
  },
  ruby: { code: '-e', takes: '-r -I' },
  perl: { code: '-e -E', takes: '-M -I' },
  php: { code: '-r', takes: '-d -c' },
  'lua luajit rscript julia osascript': { code: '-e', takes: '-l' },
}))

function interpret(run: Run, language: { code: string; takes: string }): Value | undefined {
  const { program, args, scope } = run
  const options = parseOptions(args, `${language.code} ${language.takes}`, 0)
  const subcommand = among('deno bun', program) && among('run eval x', args[0]?.text ?? '') ? args[0]?.text : undefined
  const [first, ...rest] = subcommand ? parseOptions(args.slice(1), '', 0).operands : options.operands
  const codes = subcommand === 'eval' && first ? [first] : valuesOf(options, language.code)
  const inner = wrapped(run)
  if (codes.length > 0) {
    const files = has(options, '-n -p -i') && among('perl ruby', program) ? options.operands : []
    const code = joined(codes, '\n')
    const shown = valuesOf(options, '-p --print -pe').length > 0
    if (has(options, '-i')) for (const file of files) write(scope, file)
    const output = followCode(inner, shown ? retext(code, `print(${code.text})`) : code)
    return joined([output, ...files.map((file) => unknown(read(scope, file).from))])
  }
  const [module] = valuesOf(options, '-m')
  if (module || subcommand === 'x')
    return runCommand({ ...inner, implied: true }, module ? args.slice(args.indexOf(module)) : args.slice(1))
  if (first && /^https?:/.test(first.text)) execute(scope, unknown(bits('download')))
  const script = first ? absolute(first.text, cwdOf(scope)) : ''
  if (/(xiangxin[^/]*|agent-hooks)\/(dist\/cli\.js|src\/main\.ts)$/.test(script))
    return runCommand({ ...inner, indirect: true }, [known(GUARD), ...rest])
  if (first) return runScript({ ...run, scope: inner }, first, rest, followCode)
  return has(options, '-V -v --version -h --help --test') ? undefined : followCode(inner, scope.stdin)
}

/** The interpreters of scripting languages, whatever their version. */
export function interpreterHandler(program: string): Handler | undefined {
  const isVersioned = (program.at(-1) ?? '') <= '9'
  const language = interpreters(isVersioned ? program.replace(/[\d.]{1,8}$/, '') : program)
  return language && ((run) => interpret(run, language))
}
