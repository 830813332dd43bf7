// Shells that are started as programs.
import { among } from '../base/table.ts'
import { listAsWrapper, restate, splitAtOperand } from './arguments.ts'
import type { Handler, Spec } from './spec.ts'
import { joined, known, originMask, unknown, withText } from './value.ts'

const posixShell: Handler = (call, shell) => {
  const { own, rest } = splitAtOperand(call)
  const [first, ...args] = rest
  // `+x` switches an option off. `+n` undoes `-n`, and the others change nothing that is followed here.
  if (first && /^\+[a-zA-Z]$/.test(first.text)) {
    const before = call.args.slice(0, -rest.length).filter(({ text }) => text !== `-${first.text[1]}`)
    return restate(shell, [known(call.program), ...before, ...args.slice(among('+o +O', first.text) ? 1 : 0)])
  }
  if (own.has('-n --version --help')) return undefined
  const startup = [...own.values('--rcfile'), shell.assigned('BASH_ENV') ?? []].flat()
  for (const file of startup) shell.runFile(file, [], 'sh')
  const isInline = own.has('-c --command')
  if (!isInline && first && !own.has('-s') && first.text !== '-') return shell.runFile(first, args, 'sh')
  if (startup.length === 0) listAsWrapper(call, call.args.length - rest.length)
  if (!isInline) return shell.inner({ via: call.program, stdin: unknown(), args: rest }).run(shell.stdin)
  const code = own.values('--command')[0] ?? first ?? unknown(originMask('input'))
  return shell.inner({ via: call.program, name: args[0], args: args.slice(1) }).run(code)
}

/** Its parameters have one dash and may be cut short, so it reads them itself. */
const powershell: Handler = (call, shell) => {
  const { args } = call
  const inner = shell.inner({ via: call.program })
  for (let at = 0; at < args.length; at++) {
    const [arg = unknown(), ...rest] = args.slice(at)
    const name = arg.text.toLowerCase().replace(/^(--|\/(?=\w+$))/, '-')
    const is = (parameter: string) => name.length > 1 && parameter.startsWith(name)
    if (is('-version') || is('-help')) return undefined
    if (is('-file')) return shell.runFile(rest[0] ?? unknown(), [], 'powershell')
    if (name.endsWith('.ps1')) return shell.runFile(arg, [], 'powershell')
    if (is('-encodedcommand') || name === '-ec') {
      const code = Buffer.from(rest[0]?.text ?? '', 'base64').toString('utf16le')
      return inner.run(known(code, originMask('decoded')), 'powershell')
    }
    if (is('-executionpolicy') || is('-windowstyle') || is('-workingdirectory') || among('-ep -wd', name)) at++
    else if (name[0] !== '-' || (is('-command') && rest[0]?.text !== '-')) {
      listAsWrapper(call, 0)
      return inner.run(joined(name[0] === '-' ? rest : [arg, ...rest], ' '), 'powershell')
    }
  }
  return inner.inner({ stdin: unknown() }).run(shell.stdin, 'powershell')
}

const cmd: Handler = (call, shell) => {
  const start = call.args.findIndex(({ text }) => /^\/\/?[ck]$/i.test(text))
  listAsWrapper(call, 0)
  return shell.inner({ via: 'cmd' }).run(start < 0 ? shell.stdin : joined(call.args.slice(start + 1), ' '), 'cmd')
}

/** Behind a POSIX wrapper, or in a shell that is not known to be Windows's. */
const removeItem: Handler = ({ args }, shell) => {
  const quoted = args.map((arg) => (arg.text.includes(' ') ? withText(arg, `'${arg.text}'`) : arg))
  return shell.inner({ implied: true }).run(joined([known('ri'), ...quoted], ' '), 'powershell')
}

const OPTIONS = '-o= -O= --rcfile/--init-file='

export const shells = (): Record<string, Spec> => ({
  'sh bash zsh': {
    aliases: 'dash ash ksh ksh93 mksh rbash yash',
    options: OPTIONS,
    language: 'sh',
    describesItself: true,
    runsTasks: true,
    follow: posixShell,
  },
  'fish csh tcsh': {
    options: OPTIONS,
    runsTasks: true,
    follow(call, shell) {
      // Their syntax only resembles what is parsed here.
      shell.runUnknown()
      return posixShell(call, shell)
    },
  },
  'pwsh powershell': { language: 'powershell', describesItself: true, runsTasks: true, follow: powershell },
  cmd: { follow: cmd },
  'remove-item rd del': { follow: removeItem },
  'get-childitem get-command get-content get-date get-item get-location get-process get-service': { readonly: true },
  'dir findstr resolve-path select-string set-location test-path write-host write-output': { readonly: true },
})
