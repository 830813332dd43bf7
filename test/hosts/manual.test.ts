// The files that restate the adapters. After changing an adapter, run this with `-u` to write them anew.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { EVENTS, type EventName } from '../../src/base/event.ts'
import { HOSTS } from '../../src/cli/hosts.ts'
import { SETUP_NAMES, SETUPS } from '../../src/cli/install/setups.ts'
import type { HostTraits } from '../../src/engine/outcome.ts'
import { REPO } from '../support/machine.ts'

const MAIN: EventName[] = ['PreToolUse', 'PermissionRequest', 'PostToolUse', 'UserPromptSubmit', 'Stop']

const actions = ({ can }: HostTraits, event: EventName) => (can[event] ? can[event].join(', ') || 'observe' : '–')

const nameOf = ({ name }: HostTraits) => `\`${name}\``

/** A row for each set of actions, with the events that take it. */
function otherEvents(host: HostTraits): string[][] {
  const events = EVENTS.filter((event) => host.can[event] && !MAIN.includes(event))
  const kinds = [...new Set(events.map((event) => actions(host, event)))]
  return kinds.map((kind) => [nameOf(host), kind, events.filter((it) => actions(host, it) === kind).join(', ')])
}

/** With no padding, since some cells are long. */
const table = (header: string[], rows: string[][]): string =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')

test('the manual shows what each adapter declares', async () => {
  const path = join(REPO, 'docs/hosts.md')
  const minimumOf = (host: HostTraits) => SETUPS.find(({ name }) => name === host.name)?.minVersion ?? 'not known'
  const tables = {
    versions: table(
      ['Host', 'Tested with', 'Oldest supported'],
      HOSTS.flatMap((host) => (host.testedWith ? [[nameOf(host), host.testedWith, minimumOf(host)]] : [])),
    ),
    actions: table(
      ['Host', ...MAIN],
      HOSTS.map((host) => [nameOf(host), ...MAIN.map((event) => actions(host, event))]),
    ),
    events: table(['Host', 'Actions', 'Events'], HOSTS.flatMap(otherEvents)),
  }
  let manual = readFileSync(path, 'utf8')
  for (const [name, text] of Object.entries(tables)) {
    const generated = new RegExp(`(?<=<!-- generated: ${name} -->\\n).*?(?=<!-- end -->)`, 's')
    expect(manual).toMatch(generated)
    manual = manual.replace(generated, `\n${text}\n\n`)
  }
  await expect(manual).toMatchFileSnapshot(path)
})

test.each([
  ['claude-code', 'claude-code/hooks/hooks.json'],
  ['codex', 'codex/hooks.json'],
  ['hermes', 'hermes/config.yaml'],
])('the ready-made hooks for %s are those that install writes', async (name, file) => {
  const wiring = SETUPS.find((setup) => setup.name === name)?.wiring
  const events = wiring?.events.filter((event) => !wiring.costly?.includes(event))
  const hooks = events?.map((event) => ({ event, command: `xiangxin-hook ${name}` })) ?? []
  await expect(wiring?.format.edit('', () => false, hooks)).toMatchFileSnapshot(join(REPO, 'integrations', file))
})

test('every host can be set up', () => {
  expect(SETUP_NAMES.toSorted()).toEqual(HOSTS.map(({ name }) => name).toSorted())
})

test('the plugin has the version of the package', () => {
  const versionIn = (file: string) => JSON.parse(readFileSync(join(REPO, file), 'utf8')).version
  expect(versionIn('integrations/claude-code/.claude-plugin/plugin.json')).toBe(versionIn('package.json'))
})
