import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { parse } from 'unbash'
import { describe, expect, test } from 'vitest'
import { machine, REPO, shellCall } from '../support/machine.ts'
import { standIn } from '../support/model.ts'
import { PROJECT_RULES } from '../support/rules.ts'

const PAGES = [
  'README.md',
  'README.zh.md',
  'CHANGELOG.md',
  ...readdirSync(join(REPO, 'docs')).map((name) => `docs/${name}`),
]
const textOf = (page: string) => readFileSync(join(REPO, page), 'utf8')

const blocksIn = (page: string, language: string): string[] =>
  [...textOf(page).matchAll(/^( *)```(\w*)\n(.*?)^\1```/gms)]
    .filter((found) => found[2] === language)
    .map(([, indent, , body]) => (body as string).replace(new RegExp(`^${indent}`, 'gm'), ''))

/** The arguments of each `xiangxin-hook` command in a piece of shell. Nothing else in it is run. */
const commandsIn = (shell: string): string[][] =>
  parse(shell).commands.flatMap(({ command }) =>
    (command.type === 'Pipeline' ? command.commands : [command]).flatMap((it) =>
      it.type === 'Command' && it.name?.value.endsWith('xiangxin-hook')
        ? [it.args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text))]
        : [],
    ),
  )

describe.each(PAGES)('%s', (page) => {
  const ruleFiles = blocksIn(page, 'yaml').filter((text) => /^(rules|packs|disable|base_url):/m.test(text))
  test.each(ruleFiles.map((text, index) => [index + 1, text] as const))(
    'rule file %i loads, and passes its examples',
    async (_, text) => {
      const { run } = machine({ [PROJECT_RULES]: text })
      expect(await run(['check'])).toMatchObject({ code: 0 })
      if (text.includes('examples:')) expect(await run(['test', '--local'])).toMatchObject({ code: 0 })
    },
  )

  test.each(
    blocksIn(page, 'sh')
      .flatMap(commandsIn)
      .map((args) => [args.join(' '), args] as const),
  )('xiangxin-hook %s is understood', async (_, args) => {
    const { run } = machine()
    const { env } = await standIn()
    const { code, stdout, stderr } = await run(args, {
      env: { ...env, PATH: '' },
      stdin: args[0] === 'login' ? 'dummy-key' : JSON.stringify(shellCall('ls')),
    })
    // In an empty home some have nothing to work on, and must say so.
    expect([0, 1]).toContain(code)
    expect(stdout + stderr).toMatch(/\w/)
    expect(stderr).not.toContain('unexpected error')
  })

  test('links lead somewhere', () => {
    const anchorsOf = (file: string) =>
      [...readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
        (title as string)
          .toLowerCase()
          .replace(/[^\p{L}\p{N} _-]/gu, '')
          .replaceAll(' ', '-'),
      )
    const broken = [...textOf(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].filter(
      ([, path, anchor]) => {
        const file = path ? join(REPO, dirname(page), path) : join(REPO, page)
        return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor))
      },
    )
    expect(broken.map(([link]) => link)).toEqual([])
  })
})

test("the README's rule does what the README shows", async () => {
  const [command = '', ...shown] = (blocksIn('README.md', 'console')[0] as string).trimEnd().split('\n')
  const { run } = machine({ [PROJECT_RULES]: blocksIn('README.md', 'yaml')[0] as string })
  const { stdout } = await run(commandsIn(command.slice(2))[0] as string[])
  for (const line of shown.filter((it) => it !== '…')) expect(stdout).toContain(line)
})

test("the library page's program runs", () => {
  const { write, path, env, project } = machine()
  mkdirSync(path('node_modules/@xiangxinai'), { recursive: true })
  symlinkSync(REPO, path('node_modules/@xiangxinai/agent-hooks'), 'junction')
  const program = write('main.mjs', blocksIn('docs/library.md', 'js')[0] as string)
  expect(execFileSync(process.execPath, [program], { cwd: project, env, encoding: 'utf8' })).toMatch(
    /^ask .*xiangxin rule: git-/s,
  )
})

test("the README's first screen is what the demonstration prints", () => {
  const comparable = (text: string) => text.replace(/\s+/g, ' ').replace(/(exempt|undo|--turn) \w{6}\b/g, '$1 ID')
  const printed = execFileSync(process.execPath, ['build/run.mjs', 'build/demo.ts'], { cwd: REPO, encoding: 'utf8' })
  for (const call of (blocksIn('README.md', 'text')[0] as string).split(/\n(?=\S)/))
    expect(comparable(printed)).toContain(comparable(call).trim())
})
