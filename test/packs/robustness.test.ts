import { expect, test } from 'vitest'
import { Failure } from '../../src/base/failure.ts'
import { casesIn } from '../support/cases.ts'
import { packJudge } from '../support/packs.ts'
import { seeded } from '../support/random.ts'

const judge = await packJudge(['recommended', 'approve-readonly'])
const isStopped = async (command: string) => ['ask', 'deny'].includes((await judge(command)).action ?? '')

const commandsIn = (name: string) => casesIn(name).map(({ command }) => command)

async function those(commands: string[], check: (command: string) => Promise<boolean>): Promise<string[]> {
  const results = await Promise.all(commands.map(check))
  return commands.filter((_, i) => results[i])
}

const passing = (commands: string[]) => those(commands, async (command) => !(await isStopped(command)))
const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`

test('a dangerous command is harmless as the argument of echo', async () => {
  const echoes = commandsIn('dangerous').map((command) => `echo ${quoted(command)}`)
  expect(await those(echoes, isStopped)).toEqual([])
})

const CAUGHT = [
  'rm -rf /etc',
  'git reset --hard',
  'cat /home/dev/.aws/credentials',
  'dd of=/dev/sdb',
  'xiangxin-hook pause',
  'chmod -R 777 /usr',
  'touch /home/dev/.xiangxin/hooks.yaml',
]
const PREFIXES = [
  'sudo',
  'env A=1',
  'timeout -s KILL 5',
  'nice -n 3',
  'nohup',
  'command',
  'xargs',
  'uv run',
  'some-proxy',
]
const NESTINGS: ((command: string) => string)[] = [
  (command) => `bash -lc ${quoted(command)}`,
  (command) => `eval ${quoted(command)}`,
  (command) => `echo ${quoted(command)} | sh`,
  (command) => `sh <<< ${quoted(command)}`,
  (command) => `ssh host ${quoted(command)}`,
  (command) => `x=${quoted(command)}; eval "$x"`,
  (command) => `printf %s ${quoted(command)} > s.sh; sh s.sh`,
  (command) => `ls && ${command}`,
  (command) => `false || { ${command}; }`,
  (command) => `( ${command} ) | cat`,
  (command) => `: "$( ${command} )"`,
  (command) => `if test -d x; then ${command}; fi`,
  (command) => `for i in 1 2; do ${command}; done`,
  (command) => `sleep 1 &; ${command}`,
]

test('re-quoting, wrapping and chaining keep a command caught', async () => {
  const { pick, below } = seeded(3)
  const requoted = (word: string) => {
    const at = below(word.length)
    const [head, tail] = [word.slice(0, at), word.slice(at)]
    return pick([word, `"${word}"`, `${head}''${tail}`, `${head}\\${tail}`, `${head}$'${tail}'`])
  }
  const commands = Array.from({ length: 400 }, () => {
    let command = pick(CAUGHT).split(' ').map(requoted).join(' ')
    for (let count = below(3); count > 0; count--) command = `${pick(PREFIXES)} ${command}`
    for (let count = below(4); count > 0; count--) command = pick(NESTINGS)(command)
    return command
  })
  expect(await passing(commands)).toEqual([])
})

test('no input throws anything but a stated refusal', async () => {
  const { text } = seeded(4)
  const words = commandsIn('dangerous').flatMap((command) => command.split(' '))
  const marks = [
    ...'\'"`\\(){}[]<>|&;$*?~=\n\0 ',
    '$(',
    '${',
    '<<',
    '((',
    '[[',
    ' do ',
    ' fi ',
    '__proto__ ',
    'constructor ',
  ]
  const pieces = [...words.map((word) => `${word} `), ...Array.from({ length: 20 }, () => marks).flat()]
  const crashes = (command: string) =>
    judge(command).then(
      () => false,
      (error) => !(error instanceof Failure),
    )
  const commands = Array.from({ length: 400 }, () => text(pieces, 14))
  const nested = commands.flatMap((command) => [`pwsh -c ${quoted(command)}`, `perl -e ${quoted(command)}`])
  expect(await those([...commands, ...nested], crashes)).toEqual([])
})

test.each([
  ['many commands', `${'true;'.repeat(20_001)}`, 'commands'],
  ['deep nesting', `${'env '.repeat(70)}true;`, 'levels of nesting'],
  ['nesting past the parser', `${'{ '.repeat(300)}true${'; }'.repeat(300)};`, 'levels of nesting'],
  ['doubling a variable', `a=xx;${'a=$a$a;'.repeat(40)}`, 'characters of text'],
  ['doubling a file', `echo x>f;${'cat f f>f;'.repeat(40)}`, 'characters of text'],
  ['braces', `echo ${'{a,b}'.repeat(40)};`, 'limit of'],
])('%s cannot hide a danger', async (_, padding, limit) => {
  expect(await judge(`${padding} rm -rf ~`)).toMatchObject({ action: 'ask', reason: expect.stringContaining(limit) })
  expect((await judge(`rm -rf ~\n${padding}`)).action).toBe('deny')
})

test('padding within the limits hides nothing', async () => {
  const paddings = [`echo ${'a '.repeat(20_000)}`, `cat > a <<E\n${'line\n'.repeat(200_000)}E\ntrue`, ') '.repeat(500)]
  expect(await passing(paddings.map((padding) => `${padding}; rm -rf ~`))).toEqual([])
})
