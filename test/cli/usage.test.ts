import { expect, test } from 'vitest'
import { machine } from '../support/machine.ts'

const COMMANDS =
  'audit install uninstall doctor init login why exempt report rules explain check test undo trust approve pause log replay tune review import completions'.split(
    ' ',
  )

const tooWide = (text: string) => text.split('\n').filter((line) => line.length > 80)

test.each(COMMANDS)('%s has help that fits a terminal, and refuses an unknown option', async (command) => {
  const { run } = machine()
  const help = await run([command, '--help'])
  expect(help).toMatchObject({ code: 0, stdout: expect.stringContaining(`xiangxin-hook ${command}`) })
  expect(tooWide(help.stdout)).toEqual([])
  expect(await run(['help', command])).toEqual(help)
  expect(await run([command, '--bogus'])).toMatchObject({
    code: 64,
    stderr: expect.stringContaining('unknown option "--bogus"'),
  })
})

test('the list of commands is whole, and fits a terminal', async () => {
  const { stdout } = await machine().run(['help'])
  expect(stdout.match(/(?<=^ {2})[a-z]+(?= )/gm)).toEqual(COMMANDS)
  expect(tooWide(stdout)).toEqual([])
})

test('a misspelt option gets a suggestion', async () => {
  expect((await machine().run(['install', '--projct'])).stderr).toContain('Did you mean "--project"?')
})

test('`last` in an empty log says that the log is empty', async () => {
  const { run } = machine({ '~/.xiangxin/hooks.yaml': 'log: log.jsonl' })
  expect(await run(['log', 'show', 'last'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no event in .* yet/),
  })
})
