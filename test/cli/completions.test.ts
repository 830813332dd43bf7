import { spawnSync } from 'node:child_process'
import { mkdirSync, symlinkSync } from 'node:fs'
import { delimiter } from 'node:path'
import { expect, test } from 'vitest'
import { COMMANDS } from '../../src/cli/commands.ts'
import { BINARY, machine } from '../support/machine.ts'
import { prompt, stop } from '../support/rules.ts'

const RULES = `rules:
  - { id: no-friday-deploys, event: PreToolUse, runs: make deploy, then: deny, message: Not today. }
  - { id: "no-$(touch marker)", event: PreToolUse, runs: make x, then: deny, message: No. }
`

function project() {
  const it = machine({ '.xiangxin/hooks.yaml': RULES, 'notes.txt': '' })
  const complete = async (line: string) =>
    (await it.run(['completions', `--line=xiangxin-hook ${line}`])).stdout.split('\n').filter(Boolean)
  return { ...it, complete }
}

test('commands, options and operands are completed from the command table', async () => {
  const { complete } = project()
  const expected: Record<string, string[]> = {
    '': Object.keys(COMMANDS),
    'help unin': ['uninstall'],
    'install --dr': ['--dry-run'],
    'install gemini --project cod': expect.arrayContaining(['codex']),
    'log ': ['show', 'stats', 'label'],
    'log -n 5 label abc ': ['hit', 'miss'],
    'log --rule no-': ['no-friday-deploys'],
    'rules git-force-p': ['git-force-push'],
    'rules a b ': [],
    'test --pack approve-': ['approve-local', 'approve-readonly'],
    'check --config ': [],
    'completions ': ['bash', 'zsh', 'fish'],
    'constructor ': [],
  }
  const found = await Promise.all(Object.keys(expected).map(async (line) => [line, await complete(line)]))
  expect(Object.fromEntries(found)).toEqual(expected)
})

test('the id of a stop is completed', async () => {
  const { complete, verdict, run } = project()
  await verdict('make deploy')
  const [id = '', ...others] = await complete('why ')
  expect(others).toEqual([])
  expect((await run(['why', id])).stdout).toContain('no-friday-deploys')
})

test('approve offers only the calls that wait, and undo only what it can undo', async () => {
  const { complete, verdict, hook, write, run } = project()
  await hook(prompt('[xiangxin: away]'))
  for (const command of ['make deploy', 'npm publish', 'npx tidy']) await verdict(command)
  write('notes.txt', 'tidied')
  await hook(stop())
  const [waiting, turns] = [await complete('approve '), await complete('undo --turn ')]
  expect([waiting.length, turns.length]).toEqual([1, 1])
  expect(await run(['approve', ...waiting])).toMatchObject({ code: 0 })
  expect((await run(['undo', '--turn', ...turns])).stdout).toContain('notes.txt')
})

test('an unknown shell is refused', async () => {
  const { code, stderr } = await machine().run(['completions', 'tcsh'])
  expect([code, stderr]).toEqual([64, expect.stringContaining('bash, zsh, fish')])
})

/** How each shell is made to complete `rules no-` and then a file's name, with no terminal. */
const SESSIONS = {
  bash: `eval "$(xiangxin-hook completions bash)"
    COMP_WORDS=(xiangxin-hook rules no-) COMP_CWORD=2; _xiangxin_hook; echo "\${COMPREPLY[@]}"
    compgen -f not`,
  zsh: `zmodload zsh/zpty; zpty z zsh -fi
    zpty -w z 'eval "$(xiangxin-hook completions zsh)"'
    zpty -w z $'xiangxin-hook rules no-\\t\\C-aecho "<$?>" '; zpty -r z line '*<0> xiangxin-hook rules*\n'; echo $line
    zpty -w z $'xiangxin-hook check not\\t\\C-aecho "<$?>" '; zpty -r z line '*<0> xiangxin-hook check*\n'; echo $line`,
  fish: `xiangxin-hook completions fish | source
    complete -C 'xiangxin-hook rules no-'; complete -C 'xiangxin-hook check not'`,
}

test.for(Object.entries(SESSIONS))('%s completes with the script', ([shell, session], { skip }) => {
  skip(process.platform === 'win32' || Boolean(spawnSync(shell, ['-c', '']).error), `${shell} is not installed`)
  const { env, path, project: cwd } = project()
  mkdirSync(path('~/bin'))
  symlinkSync(BINARY, path('~/bin/xiangxin-hook'))
  const PATH = path('~/bin') + delimiter + env.PATH
  const { stdout } = spawnSync(shell, ['-c', session], {
    cwd,
    env: { ...env, PATH },
    encoding: 'utf8',
    timeout: 20_000,
  })
  expect(stdout).toMatch(/no-friday-deploys[\s\S]*notes\.txt/)
  expect(stdout).not.toContain('marker')
})
