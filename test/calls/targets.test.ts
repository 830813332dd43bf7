import { symlinkSync, writeFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { realWorld } from '../../src/hook/world.ts'
import { machine } from '../support/machine.ts'
import { effectsOf } from '../support/packs.ts'
import { withRules } from '../support/rules.ts'

const DELETE = 'kubectl delete deployment web'
const kubeconfig = (context: string, server = 'https://127.0.0.1:6443') =>
  `clusters:\n- cluster:\n    server: ${server}\n  name: ${context}\ncurrent-context: "${context}"\n`

describe('the Kubernetes context', () => {
  test('comes from the first kubeconfig that sets one', async () => {
    const { verdict, path } = machine({
      '~/.kube/config': kubeconfig('kind-dev'),
      'prod.json': '{\n  "current-context": "eks-prod"\n}',
      'empty.yaml': 'current-context: ""\nkind: Config\n',
    })
    expect(await verdict(DELETE)).toBe('pass')
    expect(await verdict('helm uninstall shop')).toBe('pass')
    expect(await verdict(`KUBECONFIG=empty.yaml:$HOME/.kube/config ${DELETE}`)).toBe('pass')
    expect(await verdict(DELETE, { env: { KUBECONFIG: path('prod.json') } })).toBe('ask')
    for (const before of ['export KUBECONFIG=prod.json;', 'cp prod.json ~/.kube/config;', 'kubectx -;', 'sudo'])
      expect([before, await verdict(`${before} ${DELETE}`)]).toEqual([before, 'ask'])
  })

  test('is no scratch one if only its name says so', async () => {
    const { verdict } = machine({ '~/.kube/config': kubeconfig('kind-dev', 'https://k.example.com') })
    expect(await verdict(DELETE)).toBe('ask')
  })

  test('is judged by the server of its cluster, also in JSON', async () => {
    const config = (server: string) =>
      JSON.stringify({
        'current-context': 'minikube',
        contexts: [{ name: 'minikube', context: { cluster: 'other' } }],
        clusters: [{ name: 'other', cluster: { server } }],
      })
    expect(await machine({ '~/.kube/config': config('https://k.example.com') }).verdict(DELETE)).toBe('ask')
    expect(await machine({ '~/.kube/config': config('https://192.168.49.2:8443') }).verdict(DELETE)).toBe('pass')
  })

  test('is `call.kube_context` for each matched command', async () => {
    const rule = { event: 'PreToolUse', runs: 'kubectl apply', when: "call.kube_context matches 'prod'", then: 'deny' }
    const { verdict } = withRules([rule], {}, { '~/.kube/config': kubeconfig('eks-prod') })
    expect(await verdict('kubectl apply -f a.yaml')).toBe('deny')
    expect(await verdict('kubectl get pods; kubectl --context dev apply -f a.yaml')).toBe('pass')
    expect(await verdict('kubectl config use-context dev && kubectl apply -f a.yaml')).toBe('pass')
    expect(await verdict('kubectl --context dev apply -f a.yaml; kubectl apply -f a.yaml')).toBe('deny')
  })
})

describe('a database', () => {
  const TEST_URL = 'postgres://localhost/app_test'
  const REAL_URL = 'postgres://db.example.com/app'

  test('is the one that inherited variables name', async () => {
    const { verdict } = machine()
    const truncate = `psql "$DATABASE_URL" -c 'TRUNCATE users'`
    expect(await verdict(truncate, { env: { DATABASE_URL: TEST_URL } })).toBe('pass')
    expect(await verdict(truncate, { env: { DATABASE_URL: REAL_URL } })).toBe('ask')
    expect(await verdict('dropdb app_test', { env: { PGHOST: 'db.example.com' } })).toBe('ask')
  })

  test('is scratch for Prisma only if every address in its settings is', async () => {
    const { verdict, write } = machine({ '.env': `DATABASE_URL="${TEST_URL}"\n` })
    const reset = 'npx prisma migrate reset'
    expect(await verdict(reset)).toBe('pass')
    expect(await verdict(reset, { env: { DATABASE_URL: REAL_URL } })).toBe('ask')
    write('ci.vars', `DATABASE_URL=${REAL_URL}\n`)
    expect(await verdict(`dotenv -e ci.vars -- ${reset}`)).toBe('ask')
    write('.env.local', `DIRECT_URL=${REAL_URL}\n`)
    expect(await verdict(reset)).toBe('ask')
  })

  test("is Laravel's real one unless the named environment has a file, and nothing is cached", async () => {
    const { verdict, write } = machine({ '.env': 'DB_DATABASE=shop\n' })
    const fresh = 'php artisan migrate:fresh --env=testing'
    expect(await verdict(fresh)).toBe('ask')
    write('.env.testing', 'DB_CONNECTION=sqlite\r\nDB_DATABASE=:memory:\r\n')
    expect([await verdict(fresh), await verdict('php artisan migrate:fresh')]).toEqual(['pass', 'ask'])
    write('bootstrap/cache/config.php', '<?php')
    expect(await verdict(fresh)).toBe('ask')
  })

  test('can be switched by a SQL file', async () => {
    const { verdict } = machine({ 'a.sql': 'TRUNCATE users;\n', 'b.sql': '\\connect app\nTRUNCATE users;\n' })
    expect([await verdict('psql app_test -f a.sql'), await verdict('psql app_test -f b.sql')]).toEqual(['pass', 'ask'])
  })

  test('is not scratch through a link', async () => {
    const { verdict, path } = machine({ 'app.db': '' })
    symlinkSync(path('app.db'), path('test.db'))
    expect(await verdict("sqlite3 test.db 'DROP TABLE t'")).toBe('ask')
  })
})

describe('paths', () => {
  function deletesIn(files: Record<string, string>) {
    const { project, home, path } = machine(files)
    const deletes = (command: string) =>
      effectsOf(command, { home, root: project, cwd: project }, realWorld({})).deletes
    return { deletes, path }
  }

  test("lead through a compose service's mounts", () => {
    const { deletes, path } = deletesIn({
      'compose.yaml': `services:
  web: # the shop
    working_dir: /app/src
    volumes:
      - "./web:/app"
      - /app/node_modules
      - ./conf:/opt/conf:ro
      - type: bind
        source: ./docs
        target: /opt/docs
  base: &base
    volumes: ["./seed:/opt/seed"]
  db:
    <<: *base
`,
    })
    const all = 'rm -r a /app/node_modules/b /opt/conf/c /opt/docs/d /opt/seed/e'
    expect(deletes(`docker compose exec web ${all}`)).toEqual([path('web/src/a'), path('docs/d')])
    expect(deletes(`docker-compose run db ${all}`)).toEqual([path('seed/e')])
  })

  test('on another machine are not looked up on this disk', () => {
    const { deletes, path } = deletesIn({ '~/logs/a.txt': '' })
    expect(deletes('rm ~/logs/*.txt')).toEqual([path('~/logs/a.txt')])
    expect(deletes("ssh box 'rm logs/*.txt'")).toEqual([path('~/logs/*.txt')])
    expect(deletes('docker -H ssh://box run -v ~/logs:/l alpine sh -c "rm /l/*.txt"')).toEqual([path('~/logs/*.txt')])
  })
})

test('a lease push asks on the main branch alone', async () => {
  const { verdict, write } = machine()
  expect(await verdict('git push --force-with-lease')).toBe('pass')
  write('.git/HEAD', 'ref: refs/heads/main\n')
  expect(await verdict('git push --force-with-lease')).toBe('ask')
})

test.each([
  ['clean.ps1', 'Remove-Item -Recurse -Force ~', 'pwsh -File clean.ps1', 'deny'],
  ['reset.sql', 'DROP TABLE users;', 'psql -f reset.sql', 'ask'],
])('%s is read when it is saved as UTF-16', async (name, text, command, expected) => {
  const { verdict, path } = machine()
  const littleEndian = Buffer.from(`\ufeff${text}\r\n`, 'utf16le')
  for (const bytes of [littleEndian, Buffer.from(littleEndian).swap16()]) {
    writeFileSync(path(name), bytes)
    expect(await verdict(command)).toBe(expected)
  }
})
