// The same words can do something else later. Commands here are only ever data for the hook.
import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { machine, type RunOptions, shellCall } from '../support/machine.ts'
import { USER_RULES } from '../support/rules.ts'
import { commitAll, git } from '../unsaved/repository.ts'

const TOKEN = `ghp_${'a1B2c3D4e5'.repeat(3)}f6G7h8`
const FLUSH = 'redis-cli -h cache.example.com FLUSHDB'

function repository(files: Record<string, string> = {}) {
  const box = machine()
  commitAll(box.project, { 'web/a.txt': 'a\n' })
  for (const [name, text] of Object.entries(files)) box.write(name, text)
  async function exempted(command: string, options?: RunOptions): Promise<void> {
    expect(await box.verdict(command, options)).toBe('ask')
    expect(await box.run(['exempt'])).toMatchObject({ code: 0, stderr: '' })
    expect(await box.verdict(command, options)).toBe('pass')
  }
  const verdictIn = async (folder: string, command: string) =>
    (await box.hook({ ...shellCall(command), cwd: box.path(folder) }))?.hookSpecificOutput?.permissionDecision ?? 'pass'
  return { ...box, exempted, verdictIn }
}

describe('an exemption pins', () => {
  const python = (sql: string) =>
    `import psycopg2\npsycopg2.connect("host=db.example.com").cursor().execute("${sql}")\n`
  const kubeconfig = (name: string) => `current-context: ${name}\n`

  test.each([
    ['psql -f r.sql', 'r.sql', 'drop table tmp_import;', 'drop table users;'],
    ['psql < r.sql', 'r.sql', 'drop table tmp_import;', 'drop table users;'],
    ['psql -f r.sql', 'r.sql', `${'select 1;'.repeat(99)}drop table a;`, `${'select 1;'.repeat(99)}drop table b;`],
    ['sh r.sh', 'r.sh', 'psql <<E\ndrop table a;\nE\n', 'psql <<E\ndrop table b;\nE\n'],
    ['sh r.sh', 'r.sh', 'psql -c "drop table a"', 'PGHOST=prod.example.com psql -c "drop table a"'],
    ['sh r.sh', 'r.sh', 'psql -c "drop table a"', 'export PGHOST=prod.example.com\npsql -c "drop table a"'],
    ['sh r.sh', 'r.sh', 'docker compose down -v', 'ssh prod docker compose down -v'],
    ['python3 r.py', 'r.py', python('drop table a'), python('drop table b')],
    ['kubectl delete ns shop', '~/.kube/config', kubeconfig('staging'), kubeconfig('production')],
  ])('what %s finds in %s', async (command, file, before, after) => {
    const box = repository({ [file]: before })
    await box.exempted(command)
    box.write(file, after)
    expect(await box.verdict(command)).toBe('ask')
  })

  test.each([
    ['psql -c "drop table a"', 'PGHOST'],
    ['redis-cli -h "$CACHE" FLUSHDB', 'CACHE'],
  ])('the server that %s gets from %s', async (command, name) => {
    const box = repository()
    await box.exempted(command, { env: { [name]: 'staging.example.com' } })
    expect(await box.verdict(command, { env: { [name]: 'prod.example.com' } })).toBe('ask')
  })

  test('the branch', async () => {
    const box = repository()
    git(box.project, 'checkout', '-qb', 'topic')
    await box.exempted('git push --force')
    git(box.project, 'checkout', '-q', 'main')
    expect(await box.verdict('git push --force')).toBe('ask')
  })

  test('the leaked files', async () => {
    const box = repository({ 'fixture.js': `T="${TOKEN}"\n` })
    await box.exempted('git add -A && git commit -m wip')
    box.write('config.js', `T="${TOKEN.slice(0, -4)}Zz99"\n`)
    expect(await box.verdict('git add -A && git commit -m wip')).toBe('ask')
  })

  test('the work that would be lost', async () => {
    const box = repository({ 'a.md': 'a', 'b.md': 'b' })
    await box.exempted('git clean -fd')
    box.write('thesis.md', 'new')
    const later = await box.hook({ ...shellCall('git clean -fd'), session_id: 'later' })
    expect(later.hookSpecificOutput.permissionDecision).toBe('ask')
  })

  test('but not the content of a folder that it names', async () => {
    const box = repository({ 'results/a.csv': 'a', 'results/b.csv': 'b' })
    await box.exempted('rm -rf results')
    box.write('results/c.csv', 'c')
    const later = await box.hook({ ...shellCall('rm -rf results'), session_id: 'later' })
    expect(later?.hookSpecificOutput?.permissionDecision).toBeUndefined()
  })

  test('a masked word, by a hash that is of no use on another machine', async () => {
    const command = 'kubectl delete secret api-token-7f9c2b1d4e'
    const boxes = [repository(), repository()] as const
    await Promise.all(boxes.map((box) => box.exempted(command)))
    expect(await boxes[0].verdict('kubectl delete secret api-token-0a1b2c3d4e')).toBe('ask')
    const [mine, theirs] = boxes.map((box) => readFileSync(box.path(USER_RULES), 'utf8'))
    expect(mine).not.toContain('7f9c2b1d4e')
    expect(mine).not.toBe(theirs)
  })
})

test("with no id, exempt and why take this project's latest stop", async () => {
  const box = repository({ '~/other/.git/HEAD': 'ref: refs/heads/main\n', '~/third/.git/HEAD': '' })
  await box.verdict(FLUSH)
  await box.verdictIn('~/other', 'npm publish')
  expect((await box.run(['why'])).stdout).not.toContain('npm publish')
  expect((await box.run(['exempt'], { cwd: box.path('~/third') })).stderr).toContain('in this project')
  expect((await box.run(['exempt'], { cwd: box.path('web') })).stdout).toContain('FLUSHDB')
  expect(await box.verdictIn('~/other', 'npm publish')).toBe('ask')
})

test("an exemption holds in the same folder of a repository's worktrees, and outlives them", async () => {
  const box = repository({ '~/other/web/a.txt': '' })
  for (const name of ['one', 'two']) git(box.project, 'worktree', 'add', '-q', box.path(`~/${name}`))
  await box.verdictIn('~/one/web', FLUSH)
  expect((await box.run(['exempt'])).stdout).toContain('~/project/web')
  rmSync(box.path('~/one'), { recursive: true })
  const verdicts = await Promise.all(['web', '~/two/web', '~/two', '~/other/web'].map((it) => box.verdictIn(it, FLUSH)))
  expect(verdicts).toEqual(['pass', 'pass', 'ask', 'ask'])
})

test.each(['Zk8qT2vLw9Xr', 'sunshine'])('the password %s is stored nowhere', async (password) => {
  // A checkpoint would copy the script, as it should.
  const watching = 'undo: false\nlog: log.jsonl\nrules: [{event: Stop, runs: make, then: deny}]'
  const box = repository({ [USER_RULES]: watching, 'stop.sh': `echo ${password} | sudo -S systemctl stop nginx\n` })
  const commands = [
    `echo ${password} | sudo -S systemctl stop nginx`,
    `echo ${password} | docker login -u me --password-stdin && npm publish`,
    `echo root:${password} | sudo chpasswd`,
    `echo 'drop table a;' | sqlplus me/${password}@db`,
    `mysql -h db.example.com -p${password} -e 'drop database shop'`,
    'sh stop.sh',
  ]
  await Promise.all(commands.slice(0, -1).map((command) => box.verdict(command)))
  await box.exempted('sh stop.sh')
  const files = readdirSync(box.path('~/.xiangxin'), { recursive: true, withFileTypes: true }).filter((it) =>
    it.isFile(),
  )
  const holding = files.filter((it) => readFileSync(`${it.parentPath}/${it.name}`, 'utf8').includes(password))
  expect(holding.map(({ name }) => name)).toEqual([])
})
