// The interpreters of scripting languages.

import { absolute, baseName } from '../base/paths.ts'
import { among } from '../base/table.ts'
import { operandsIn } from '../match/command-line.ts'
import { type Arguments, splitAtOperand } from './arguments.ts'
import { unshown } from './filtered.ts'
import { GUARD } from './index.ts'
import { NODE_INSTALLS } from './installers.ts'
import { packageSteps, runNamedScripts } from './package-scripts.ts'
import { sedEdits } from './sed.ts'
import type { Call, CodeLanguage, Handler, Language, Shell, Spec } from './spec.ts'
import { databaseTarget } from './targets/databases.ts'
import { isScratchLaravel } from './targets/orms.ts'
import { runSteps } from './task-runners.ts'
import { runInitializer } from './toolchains.ts'
import { fromAll, joined, known, originMask, unknown, type Value, withText } from './value.ts'

/** An interpreter's language, and the options that give it its code, that print the code's value, and that loop over files. */
interface Options {
  language: CodeLanguage
  code: string
  prints?: string
  loops?: string
  module?: string
}

function runInline(codes: Value[], own: Arguments, files: Value[], inner: Shell, options: Options): Value {
  const code = joined(codes, '\n')
  const looped = own.has(options.loops) ? files : []
  if (own.has('-i')) for (const file of looped) inner.edit(file, sedEdits(code.text))
  const output = inner.run(own.has(options.prints) ? withText(code, `print(${code.text})`) : code, options.language)
  const inputs = looped.map((file) => inner.read(file))
  const staysInFiles = own.has('-i') && !/STD(?:OUT|ERR)|warn|die|system|open/i.test(code.text)
  if (staysInFiles) return joined([output, unshown(inputs)])
  const streams = looped.length === 0 && own.has(options.loops) ? [inner.stdin] : inputs
  return joined([output, unknown(fromAll(streams))])
}

function runScript([file, ...args]: Value[], inner: Shell, language: Language): Value | undefined {
  if (!file) return inner.run(inner.stdin, language)
  if (/^https?:/.test(file.text)) inner.runUnknown(unknown(originMask('download')))
  const isGuard = /(xiangxin[^/]*|agent-hooks)\/(dist\/cli\.js|src\/main\.ts)$/.test(absolute(file.text, inner.cwd))
  return isGuard ? inner.inner({ indirect: true }).exec([known(GUARD), ...args]) : inner.runFile(file, args, language)
}

function interpret(call: Call, shell: Shell, options: Options): Value | undefined {
  const { own, rest } = splitAtOperand(call)
  const inner = shell.inner({ via: call.program })
  const codes = own.values(options.code)
  if (codes.length > 0) return runInline(codes, own, rest, inner, options)
  if (own.has('--run')) return runNamedScripts(own.values('--run'), shell)
  const module = own.options.find(({ names }) => names[0] === options.module)
  if (module?.value !== undefined) {
    const next = module.at + (call.args[module.at + 1]?.text === module.value ? 2 : 1)
    const file = `${module.value.replaceAll('.', '/')}.py`
    if (shell.disk.isFile(absolute(file, shell.cwd)))
      inner.runFile(known(file), call.args.slice(next), options.language)
    return inner.inner({ implied: true }).exec([...own.values(options.module).slice(0, 1), ...call.args.slice(next)])
  }
  return rest.length === 0 && own.has('-V -v --version -h --help --test')
    ? undefined
    : runScript(rest, inner, options.language)
}

const NODE: Options = { language: 'javascript', code: '-e -p', prints: '-p' }
const NODE_OPTIONS =
  '-e/--eval= -p/--print/-pe= -r/--require= --import= --loader= --title= --env-file= --run= -F/--filter= --cwd='

/** Bun and Deno also have subcommands. */
const runtime: Handler = (call, shell) => {
  const steps = call.program === 'bun' && !call.has('-e -p') ? packageSteps(call, shell) : []
  if (steps.length > 0) return runSteps(steps, shell)
  const verb = call.args[0]?.text ?? ''
  if (verb === 'create' && call.operands[1]) return runInitializer(call, shell)
  if (!among('run eval x', verb)) return interpret(call, shell, NODE)
  const inner = shell.inner({ via: call.program })
  const rest = call.args.slice(operandsIn(call)[1]?.at ?? call.args.length)
  if (verb === 'x') return inner.inner({ implied: true }).exec(rest)
  return verb === 'eval' && rest[0] ? inner.run(rest[0], 'javascript') : runScript(rest, inner, 'javascript')
}

const interpreter = (options: string, roles: Options): Spec => ({
  family: 'interpreter',
  language: roles.language,
  options,
  describesItself: true,
  runsTasks: true,
  follow: (call, shell) => interpret(call, shell, roles),
})

export const interpreters = (): Record<string, Spec> => ({
  python: { ...interpreter('-c= -m= -W= -X=', { language: 'python', code: '-c', module: '-m' }), aliases: 'pypy py' },
  node: { ...interpreter(NODE_OPTIONS, NODE), aliases: 'nodejs tsx ts-node' },
  'bun deno': { ...interpreter(NODE_OPTIONS, NODE), installs: NODE_INSTALLS, follow: runtime },
  ruby: interpreter('-e= -r= -I=', { language: 'perl', code: '-e', loops: '-n -p -i' }),
  perl: interpreter('-e/-E= -M= -I=', { language: 'perl', code: '-e', loops: '-n -p -i' }),
  php: {
    ...interpreter('-r= -d= -c=', { language: 'perl', code: '-r' }),
    target: databaseTarget(
      (shell, call) => baseName(call.args[0]?.text ?? '') === 'artisan' && isScratchLaravel(shell, call, []),
    ),
  },
  'lua luajit rscript julia osascript': {
    ...interpreter('-e= -l=', { language: 'code', code: '-e' }),
    describesItself: false,
  },
})
