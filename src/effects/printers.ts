import { matchesCommand } from '../rules/command-pattern.ts'
import type { Command } from './effects.ts'
import { has, parseOptions, valuesOf } from './options.ts'
import { absolute, baseName } from './paths.ts'
import { cwdOf, type Handler, type Run } from './scope.ts'
import { table } from './table.ts'
import { spendText } from './trace.ts'
import { bits, joined, known, retext, unescaped, unknown, type Value } from './value.ts'
import { setVariable, variable } from './variables.ts'

const line = (value: Value): Value => retext(value, `${value.text}\n`)

function echo({ args }: Run): Value {
  const start = args.findIndex(({ text }) => text[0] !== '-' || !/^-[neE]+$/.test(text))
  const flags = joined(start < 0 ? args : args.slice(0, start)).text
  const words = joined(start < 0 ? [] : args.slice(start), ' ')
  const output = flags.includes('e') ? retext(words, unescaped(words.text)) : words
  // Shells disagree on backslashes.
  const result = words.text.includes('\\') ? { ...output, unknown: true } : output
  return flags.includes('n') ? result : line(result)
}

function printf({ args, scope }: Run): Value {
  const options = parseOptions(args, '-v', 0)
  const [format = known(''), ...rest] = options.operands
  const template = unescaped(format.text)
  let text = ''
  for (let used = 0, before = -1; used > before && (before < 0 || used < rest.length); ) {
    before = used
    spendText(scope, template.length)
    text += template.replace(/%[-+ #\d.]{0,12}([a-zA-Z%])/g, (_, kind) => {
      if (kind === '%') return '%'
      const argument = rest[used++]?.text ?? ''
      return kind === 'b' ? unescaped(argument) : argument
    })
  }
  const output = retext(joined(options.operands), text)
  // Widths, conversions and rare escapes are only approximated.
  output.unknown ||= /%[^s%]|\\[^nt]/.test(format.text)
  const [name] = valuesOf(options, '-v')
  if (name) setVariable(scope, name.text, output)
  return name ? known('') : output
}

/** A command that prints something made from its one operand. */
const derived =
  (make: (text: string, run: Run) => string): Handler =>
  (run) => {
    const [operand, another] = parseOptions(run.args).operands
    if (!operand || another || operand.unknown) return undefined
    const isPlain = run.args.length === 1 && run.program !== 'readlink' && !operand.text.endsWith('/')
    return { ...line(retext(operand, make(operand.text, run))), unknown: !isPlain }
  }

/** Commands whose output follows from their arguments. */
export const printerHandler = table<Handler>(() => ({
  echo,
  printf,
  yes: echo,
  ': true false sleep exit return wait': () => known(''),
  'test ['({ args, scope }) {
    // The subscript in `-v 'a[…]'` is evaluated.
    if (args.some(({ text }) => text === '-v')) scope.trace.opaque = true
    return known('')
  },
  pwd: ({ scope }) => line(known(cwdOf(scope))),
  history: () => unknown(bits('input')),
  whoami: ({ scope }) => line(variable(scope, 'USER', '')),
  basename: derived(baseName),
  dirname: derived((text) => (text.includes('/') ? text.slice(0, text.lastIndexOf('/')) || '/' : '.')),
  'realpath readlink': derived((text, { scope }) => absolute(text, cwdOf(scope))),
  which: ({ args }) => args[0] && line(unknown(0, `/usr/local/bin/${args.at(-1)?.text}`)),
  mktemp({ args }) {
    const options = parseOptions(args, '-p')
    const folder = valuesOf(options, '-p --tmpdir')[0]?.text ?? '/tmp'
    const [template] = options.operands
    return line(template && !has(options, '-t -p --tmpdir') ? template : known(`${folder}/tmp.XXXXXX`))
  },
  printenv({ args, scope }) {
    const { operands } = parseOptions(args)
    return operands.length > 0
      ? joined(operands.map(({ text }) => line(variable(scope, text, ''))))
      : unknown(bits('environment'))
  },
}))

/** The arguments with which a program prints a credential. */
const secretPrinters = table<string[]>(() => ({
  'gh glab': ['auth token', 'auth status --show-token|-t'],
  git: ['credential fill', 'credential-* get'],
  aws: [
    'secretsmanager get-secret-value|batch-get-secret-value',
    'ssm get-parameter* --with-decryption',
    'configure export-credentials',
    'configure get *secret*|*token*',
    'ecr|sts|kms get-login-password|get-session-token|decrypt',
  ],
  gcloud: ['auth print-*-token', 'secrets versions access'],
  az: ['account get-access-token', 'keyvault secret show|download', 'keys|credential list|show|reset'],
  'kubectl oc': ['get secret|secrets|secret/* -o|--output !-o=name|wide', 'config view --raw', '^create ^token'],
  'vault bao': ['kv get', 'read secret/*', 'print token'],
  op: ['read', 'item get --reveal'],
  bw: ['get password|item|totp', 'export'],
  'pass gopass lpass': ['show'],
  'doppler infisical': ['secrets get|download', '^secrets|export $ !--only-names'],
  'heroku railway fly flyctl': ['auth:token', 'auth token', '^config|variables $'],
  'terraform tofu pulumi': ['^state ^pull', '--show-secrets'],
  'rails ansible-vault': ['^credentials:show|view'],
  'curl wget': ['*/iam/security-credentials*|*/service-accounts/*/token|*/identity/oauth2/token*'],
  npm: ['config get *_auth*', '^token ^create'],
  security: ['find-*-password -w|-g', 'dump-keychain', 'export'],
  'secret-tool': ['lookup|search'],
  'gpg gpg2': ['--export-secret-keys|--export-secret-subkeys'],
  sops: ['-d|--decrypt', 'decrypt'],
}))

/** The arguments with which a toolchain prints one of its own folders. */
const folderPrinters = table<string[]>(() => ({
  go: ['^env ^GOPATH|GOROOT|GOMODCACHE|GOCACHE $ !-w|-u', '^list -f={{.Dir}}'],
  'npm pnpm': ['^root|prefix -g|--global $'],
  brew: ['--prefix|--cellar|--repository'],
  rustc: ['--print=sysroot'],
}))

/** What a command is known to print although it cannot be worked out: a credential, or some absolute path. */
export function knownOutput(command: Command): Value | undefined {
  const { program } = command
  const fits = (patterns?: string[]) => patterns?.some((args) => matchesCommand(`${program} ${args}`, command))
  if (fits(secretPrinters(program))) return unknown(bits('secret-value'))
  return fits(folderPrinters(program)) ? known(`/<${program}>\n`) : undefined
}
