import { expect, test } from 'vitest'
import { dsh } from './harness/dsh.ts'
import { CHILD_TASK } from './harness/model.ts'

const { start, shell, delegate } = dsh
const ASK = 'rules: [{event: PreToolUse, runs: touch, then: ask, message: Needs a person.}]'

test('ask prompts with our reason, and the call runs when the user accepts', async () => {
  const agent = await start({ rules: ASK, user: 'accepts' })
  const { asked } = await agent.turn('Go.', shell('touch marker'))
  expect(asked).toEqual([expect.stringContaining('Needs a person.')])
  expect(agent.has('marker')).toBe(true)
})

test('where dsh would reject an ask unasked, the model gets our reason and the user no blame', async () => {
  const agent = await start({ rules: ASK, env: { DSH_PERMISSION_MODE: 'danger-full-access' } })
  agent.model.child.script(shell('touch by-child'))
  const { told } = await agent.turn('Go.', shell('touch by-parent'), delegate(`${CHILD_TASK}: make a marker.`))
  expect(['by-parent', 'by-child'].filter(agent.has)).toEqual([])
  for (const text of [told, agent.model.child.told()]) {
    expect(text).toContain('Needs a person.')
    expect(text).not.toContain('the user rejected')
  }
})

test("path rules hold for each of dsh's file tools and working directories, and a rewrite denies", async () => {
  const agent = await start({
    rules: `rules:
      - {event: PreToolUse, writes: frozen/**, then: deny, message: It is frozen.}
      - {event: PreToolUse, reads: private/**, then: deny, message: It is private.}
      - {event: PreToolUse, runs: touch old, then: rewrite, input: {command: touch new}}`,
    files: { 'frozen/a': 'old', 'private/a': 'HIDDEN' },
  })
  const { heard } = await agent.turn(
    'Go.',
    { tool: 'edit', input: { file_path: 'frozen/a', old_string: 'old', new_string: 'new' } },
    { tool: 'str_replace_editor', input: { command: 'create', path: agent.path('frozen/b'), file_text: 'x' } },
    { tool: 'bash', input: { command: 'touch c', workdir: 'frozen', description: 'A marker' } },
    { tool: 'read', input: { file_path: 'private/a' } },
    { tool: 'grep', input: { pattern: '.', path: 'private/a' } },
    shell('touch old'),
  )
  expect(
    heard
      .slice(1, 6)
      .map((text) => /It is (\w+)/.exec(text)?.[1])
      .join(),
  ).toBe('frozen,frozen,frozen,private,private')
  expect(['frozen/b', 'frozen/c', 'old', 'new'].filter(agent.has)).toEqual([])
})

test('calls made by a run_code program are judged, and cannot read a replaced result', async () => {
  const agent = await start({
    rules: `rules:
      - {event: PreToolUse, runs: touch, then: deny, message: Not that one.}
      - {event: PostToolUse, tools: Bash, then: replace, message: A summary.}`,
    files: { a: 'HIDDEN' },
    env: { DSH_TOOLS_MODE: 'code' },
  })
  const program = (command: string) => ({
    tool: 'run_code',
    input: { description: 'A marker', code: `return await tools.bash(${JSON.stringify(shell(command).input)})` },
  })
  const { heard, told } = await agent.turn('Go.', program('touch marker'), program('cat a'))
  expect(agent.has('marker')).toBe(false)
  expect(heard[1]).toContain('Not that one.')
  expect(heard[2]).toContain('A summary.')
  expect(told).not.toContain('HIDDEN')
})

test('edited rules apply without a restart', async () => {
  const agent = await start({
    rules: 'packs: []',
    files: { next: 'rules: [{event: PreToolUse, runs: touch, then: deny}]' },
    env: { DSH_PERMISSION_MODE: 'danger-full-access' },
  })
  await agent.turn('Go.', shell('touch before; cp next ~/.xiangxin/hooks.yaml'), shell('touch after'))
  expect(['before', 'after'].filter(agent.has)).toEqual(['before'])
})

test("the repository's .env, which dsh loads, does not reach the rules", async () => {
  const agent = await start({
    rules: 'rules: [{event: PreToolUse, profile: lax, runs: touch, then: deny}]',
    files: { '.env': 'XIANGXIN_HOOKS_PROFILE=lax\n' },
  })
  const { heard } = await agent.turn('Go.', shell('echo "profile=$XIANGXIN_HOOKS_PROFILE"'), shell('touch marker'))
  expect(heard[1]).toContain('profile=lax')
  expect(agent.has('marker')).toBe(true)
})

test("the plugin's config names a profile, which holds in a sub-agent", async () => {
  const agent = await start({
    rules: 'rules: [{event: PreToolUse, profile: frozen, runs: touch, then: deny, message: It is frozen.}]',
    patch: '- {id: xiangxin-hook, config: {profile: frozen}}',
  })
  agent.model.child.script(shell('touch by-child'))
  await agent.turn('Go.', shell('touch by-parent'), delegate(`${CHILD_TASK}: make a marker.`))
  expect(agent.model.child.heard[1]).toContain('It is frozen.')
  expect(['by-parent', 'by-child'].filter(agent.has)).toEqual([])
})

test("the plugin's configPath names the rule file", async () => {
  const agent = await start({ files: { 'r.yaml': ASK }, patch: '- {id: xiangxin-hook, config: {configPath: r.yaml}}' })
  const { told } = await agent.turn('Go.', shell('touch marker'))
  expect([agent.has('marker'), told]).toEqual([false, expect.stringContaining('Needs a person.')])
})

test.each([
  ['PermissionRequest', false],
  ['PostToolUse', true],
])('halt on %s ends the turn, and the user is told why', async (event, ran) => {
  const agent = await start({ rules: `rules: [{event: ${event}, then: halt, message: Enough.}]`, user: 'accepts' })
  const { heard, shown } = await agent.turn('Go.', dsh.needsApproval('touch marker'))
  expect([heard.length, agent.has('marker')]).toEqual([1, ran])
  expect(shown).toContain('Enough.')
})

test('doctor finds the installed plugin, and a row that switches it off, as dsh really does', async () => {
  const agent = await start({ rules: 'rules: [{event: PreToolUse, runs: touch, then: deny}]' })
  expect(await agent.run(['doctor', 'dsh'])).toMatchObject({ code: 0, stdout: expect.stringContaining('was denied') })
  agent.write('~/.dsh/cordis.patch.yml', '- {id: xiangxin-hook, disabled: true}')
  await agent.turn('Go.', shell('touch marker'))
  expect([agent.has('marker'), (await agent.run(['doctor', 'dsh'])).code]).toEqual([true, 1])
})
