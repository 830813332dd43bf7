// After changing a pack, run this with `-u` to write the manual's list anew.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { builtInPack } from '../../src/rules/load/groups.ts'
import { REPO } from '../support/machine.ts'

function rowFor(name: string): string {
  const { description } = parse(readFileSync(join(REPO, 'src/packs', `${name}.yaml`), 'utf8'))
  const ids = builtInPack(name).rules.map(({ id, then }) => (then === 'deny' ? `**\`${id}\`**` : `\`${id}\``))
  return `| \`${name}\` | ${description.replace(/^Stops |\.$/g, '')} | ${ids.join(', ')} |\n`
}

test('the manual lists every rule of recommended', async () => {
  const path = join(REPO, 'docs/packs.md')
  const manual = readFileSync(path, 'utf8')
  const generated = /(?<=<!-- generated from the packs -->\n).*(?=<!-- end -->)/s
  const rows = (builtInPack('recommended').packs ?? []).map(rowFor).join('')
  expect(manual).toMatch(generated)
  const table = `\n| Pack | Stops | Rules |\n| --- | --- | --- |\n${rows}\n`
  await expect(manual.replace(generated, table)).toMatchFileSnapshot(path)
})
