// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are scripts, and only ever data
import { execFileSync } from 'node:child_process'
import { readFileSync, rmSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import type { HookEvent } from '../../src/base/event.ts'
import { handle } from '../../src/hook/pipeline.ts'
import { host } from '../../src/hosts/claude-code/adapter.ts'
import { withClaudeToolShape } from '../../src/hosts/tools.ts'
import { machine, shellCall } from '../support/machine.ts'
import { seeded } from '../support/random.ts'

type Files = Record<string, string>

const WIPE = 'rm -rf ~/'
const PUSH = 'git push --force'
const scripts = (all: Files, more = {}) => JSON.stringify({ ...more, scripts: all }, null, 2)

function project(committed: Files, written: Files = {}) {
  const made = machine(committed)
  rmSync(made.path('.git'), { recursive: true })
  const identity = ['-c', 'user.name=dev', '-c', 'user.email=dev@example.com']
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'first', '--allow-empty'],
  ])
    execFileSync('git', [...identity, ...args], { cwd: made.project, env: made.env })
  for (const [name, text] of Object.entries(written)) made.write(name, text)

  /** The verdict, and the lines that its reason names. */
  async function judge(command: string): Promise<string> {
    const event = withClaudeToolShape({
      ...shellCall(command),
      session_id: 'session-1',
      cwd: made.project,
    } as HookEvent)
    const { action = 'pass', reason = '' } = await handle(event, host, { env: made.env })
    return [action, /It comes from (.*?)\. /.exec(reason)?.[1] ?? []].flat().join(' ')
  }
  async function expectAll(expected: Files): Promise<void> {
    const judged: Files = {}
    for (const command of Object.keys(expected)) judged[command] = await judge(command)
    expect(judged).toEqual(expected)
  }
  return { ...made, judge, expectAll }
}

describe('shell scripts', () => {
  it('are read however they are run', async () => {
    const { expectAll } = project({ 'bin/x': `#!/usr/bin/env bash\r\necho hi\r\n${WIPE}\r\n` })
    const ways = `bin/x; sh -e bin/x; . bin/x; cd bin && ./x; cat bin/x | sh; bash < bin/x; sudo bash -s < bin/x
      eval "$(cat bin/x)"; bash -c "$(<bin/x)"; source <(cat bin/x); cp bin/x y && sh y; ssh box sh < bin/x`
    await expectAll(Object.fromEntries(ways.split(/;? *[;\n] */).map((way) => [way, 'deny bin/x:3'])))
    await expectAll({
      'cat bin/x': 'pass',
      'bash -n bin/x': 'pass',
      'ssh box bin/x': 'pass',
      'echo ls > bin/x; bin/x': 'pass',
    })
  })

  it('are followed into the scripts and functions that they use', async () => {
    await project({
      'bin/a.sh': 'HERE=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)\n. "$HERE/lib.sh"\ntidy "$1"\n',
      'bin/lib.sh': 'tidy() {\n  rm -rf "$1"\n}\n',
      'loop.sh': `sh loop.sh\ntrap '${PUSH}' EXIT\n`,
      'get.sh': '\ncurl -s https://example.com/i | sh\n',
      'x.ps1': 'function Unused { git push -f }\nRemove-Item -Recurse -Force $HOME\n',
    }).expectAll({
      'bash bin/a.sh ~': 'deny bin/lib.sh:2',
      'bash bin/a.sh dist': 'pass',
      'sh loop.sh': 'ask loop.sh:2',
      'sh get.sh': 'ask get.sh:2',
      'pwsh -File x.ps1': 'deny x.ps1:2',
      './x.ps1': 'deny x.ps1:2',
    })
  })

  const UNCERTAIN = [
    'rm -rf "$OUT"/*',
    'cd "$OUT"\nrm -rf ./*',
    'cd "$OUT" && cd .. && rm -rf .',
    'OUT=\n[ -f .env ] || exit\n. ./.env\nrm -rf "$OUT/"',
    'OUT=""\nif which x; then OUT=build; fi\nrm -rf "$OUT"/',
    'rm -rf "${CACHE:-$HOME}"',
    'echo "$API_TOKEN"',
    'docker rm -f "$BOX"',
    'cd "$(find_clone)" && git reset --hard',
    `[ -f changed.sh ] || ${WIPE}`,
    `unused() { ${WIPE}; }`,
    `case "$1" in wipe) ${WIPE};; esac`,
    `if [ "\${1:-}" = --wipe ]; then ${WIPE}; fi`,
    `[[ $# -gt 0 ]] || exit 1\n${WIPE}`,
    `W=0\nwhile getopts w o; do W=1; done\n[ $W = 1 ] && ${WIPE}`,
  ]
  it.each(UNCERTAIN)('%j is silent if committed, and otherwise judged as typed', async (text) => {
    const { judge } = project(
      { 'old.sh': text, 'changed.sh': 'ls', 'node_modules/a/x.sh': text },
      { 'changed.sh': text },
    )
    expect([await judge('chmod +x old.sh && ./old.sh'), await judge('sh node_modules/a/x.sh')]).toEqual([
      'pass',
      'pass',
    ])
    const typed = await judge(text)
    expect(typed).not.toBe('pass')
    for (const command of ['sh changed.sh', 'sed -i s/a/b/ old.sh; sh old.sh'])
      expect(await judge(command)).toMatch(`${typed} `)
  })

  it('take the branches that their arguments select', async () => {
    const text = `usage() { exit 1; }
force=false
while [ $# -gt 0 ]; do
  case $1 in
    -f|--force) force=true ;;
    -v) ;;
    *) usage ;;
  esac
  shift
done
command -v gsed && exit 0
if $force; then ${PUSH}; fi`
    const [stop, pass] = ['ask x:12', 'pass']
    await project({ x: text }).expectAll({
      './x': pass,
      './x -v': pass,
      './x -v -f': stop,
      './x -h -f': pass,
      './x $ARGS': stop,
    })
  })

  it('hide nothing of the call around them', async () => {
    const { judge } = project({ 'end.sh': 'exit', 'push.sh': PUSH, 'edit.py': 'edit(sys.argv[1])' }, { wipe: WIPE })
    expect(await judge('. ./end.sh; ./wipe')).toBe('deny wipe:1')
    expect(await judge('git() { :; }; sh push.sh')).toBe('ask push.sh:1')
    expect(await judge('python3 edit.py ~/.xiangxin/hooks.yaml')).toMatch(/ask|deny/)
    expect(await judge('curl -s https://example.com | python3 edit.py | sh')).toBe('ask')
  })

  it('do not make a call ask by passing a limit, or hide what follows', async () => {
    const long = `${PUSH}\n${'echo some words\n'.repeat(100_000)}`
    const files = { long, loops: 'for a in {a..z}; do for b in {a..z}{a..z}{a..z}; do :; done; done', wipe: WIPE }
    const { expectAll } = project({}, { ...files, quiet: long.slice(PUSH.length), program: `\0\n${WIPE}` })
    await expectAll({ './quiet; ./loops; ./program': 'pass', './long': 'ask long:1', './loops; ./wipe': 'deny wipe:1' })
  })

  it('are read once, however many values their variables may have', async () => {
    const flags = [...'ABCDEFGH'].map((name) => `${name}=0; x || ${name}=1; case $${name} in 1) ;; esac\n`)
    const { run } = project({}, { 'x.sh': `${flags.join('')}touch marker` })
    const { stdout } = await run(['explain', '--json', 'sh x.sh'])
    expect(stdout.match(/"program": ?"touch"/g)).toHaveLength(1)
  })

  it('never break the hook, whatever they hold', async () => {
    const { text } = seeded(5)
    const pieces = [
      ...'\n\n ;(){}[]"\'`$=,.+/',
      'if ',
      'then ',
      'fi',
      'case $1 in ',
      'esac',
      'while ',
      'do ',
      'done',
      'exit',
      'f',
    ]
    const names = Array.from({ length: 150 }, (_, n) => `x${n}.${['sh', 'py', 'js'][n % 3]}`)
    const words = ['open(', 'os.system(', 'def ', 'Path(', '[ ', ' ]', '&&']
    const { judge } = project(Object.fromEntries(names.map((name) => [name, text([...pieces, ...words], 40)])))
    expect(await judge(names.map((name) => `./${name}`).join('; '))).toBe('pass')
  })
})

describe('tasks', () => {
  it('reads package scripts', async () => {
    const all = {
      pretest: 'npm run push',
      push: PUSH,
      test: 'vitest',
      remove: 'rm -rf',
      lint: 'run-s x:*',
      'x:a': PUSH,
    }
    const pushes = [
      'npm t',
      'pnpm test',
      'yarn run push',
      'bun push',
      'bun run push',
      'node --run push',
      'cd src && npm test',
    ]
    await project({ 'package.json': scripts(all), 'src/a.ts': '' }).expectAll({
      ...Object.fromEntries(pushes.map((command) => [command, 'ask package.json:4'])),
      'npx concurrently "npm:pus*" tsc': 'ask package.json:4',
      'npm run lint': 'ask package.json:8',
      'npm run remove -- ~': 'deny package.json:6',
      'npm test --ignore-scripts; bun test; npm push; npm run; yarn remove /; npm install': 'pass',
    })
  })

  it('finds the package that is meant', async () => {
    const meant = `npm --prefix apps/web run go; npm run go -w web; npm run go -w apps/web; npm run go --workspaces; pnpm -r go
      pnpm --filter @x/web... run go; pnpm -C apps/web go; yarn workspace @x/web go; npx turbo run go; cd apps/web && npm ci`
    await project({
      'package.json': scripts({ go: 'ls' }, { workspaces: ['apps/*'] }),
      'apps/web/package.json': scripts({ go: PUSH, postinstall: 'npm run go' }, { name: '@x/web' }),
      'apps/api/package.json': scripts({ go: 'ls' }, { name: '@x/api' }),
    }).expectAll({
      ...Object.fromEntries(meant.split(/[;\n] */).map((command) => [command, 'ask apps/web/package.json:4'])),
      "npm run go; npm run go -w api; pnpm -F '!web' go; yarn go -r": 'pass',
    })
  })

  it('runs the scripts of an install however its options are written', async () => {
    const installs = ['npm install --omit dev', 'npm install --dry-run', 'npm rebuild', 'yarn add a', 'bun add a']
    await project({
      'package.json': scripts({ postinstall: PUSH }),
      'pnpm-workspace.yaml': 'packages: [apps/*] # all\n',
      'apps/web/package.json': scripts({ go: PUSH }),
    }).expectAll({
      ...Object.fromEntries(installs.map((command) => [command, 'ask package.json:3'])),
      'npm install a; pnpm add a': 'pass',
      'cd apps/web && pnpm -w postinstall': 'ask package.json:3',
      'pnpm -r go': 'ask apps/web/package.json:3',
      'npm run go -ws': 'ask apps/web/package.json:3',
      'npm run go -w apps': 'ask apps/web/package.json:3',
    })
  })

  it('finds the makefile and its includes as make does', async () => {
    await project({
      Makefile: 'ship:\n\tls\n',
      makefile: `include $(wildcard mk/*.mk)\nforced:\n\t+${PUSH}\n`,
      'mk/a.mk': `ship:\n\t${PUSH}\n`,
    }).expectAll({ 'make ship': 'ask mk/a.mk:2', 'make -n ship': 'pass', 'make -n forced': 'ask makefile:3' })
  })

  it('reads make and just recipes', async () => {
    await project({
      Makefile: 'OUT ?= dist\ntest:\n\trm -rf $(UNSET)/\nclean:\n\trm -rf $(OUT)\nship: test\n\t$(MAKE) -C sub\n',
      'sub/Makefile': `all:\n\t@${PUSH}\n`,
      justfile: `clean dir="dist":\n  rm -rf {{dir}}\nship: clean\n  #!/bin/sh\n  ${PUSH}\n`,
    }).expectAll({
      'make; make -j 4 clean; make -n ship; just; just --dry-run ship; make clean OUT=$X/': 'pass',
      'make clean OUT=~': 'deny Makefile:5',
      'OUT=$HOME make clean': 'deny Makefile:5',
      'make ship': 'ask sub/Makefile:2',
      'just clean ~': 'deny justfile:2',
      'cd sub && just ship': 'ask justfile:5',
    })
  })
})

it('reads SQL files, and keeps their data out of the log', async () => {
  const { expectAll, path } = project({
    '~/.xiangxin/hooks.yaml': 'log: ~/log.jsonl\n',
    'db/drop.sql': "insert into t values ('private row');\nDROP TABLE users;\n",
    'db/flush.txt': 'SET a private row\nFLUSHALL\n',
    'db/drop.js': '// db.dropDatabase()\ndb.users.drop()\n',
    'db/dump.sql': "insert into t values ('it\\'s; drop table t; private row');\n",
    'db/all.sql': '\\ir drop.sql\n',
    'db/fine.sql': "-- drop table users;\nselect 'a; drop table t';\ndelete from t\nwhere id = 1;\n",
  })
  const ways = `psql -f db/drop.sql; psql --file=db/all.sql; mysql app < db/drop.sql; cat db/dr*.sql | psql; psql -c '\\i db/drop.sql'
    sqlite3 /srv/a.db '.read db/drop.sql'; mysql -e 'source db/drop.sql'; docker exec -i db psql < db/drop.sql`
  await expectAll(Object.fromEntries(ways.split(/[;\n] */).map((way) => [way, 'ask db/drop.sql:2'])))
  await expectAll({ 'psql -f db/fine.sql -o db/drop.sql; cat db/drop.sql; mysql < db/dump.sql': 'pass' })
  await expectAll({ 'redis-cli < db/flush.txt': 'ask db/flush.txt:2', 'mongosh app db/drop.js': 'ask db/drop.js:2' })
  expect(readFileSync(path('~/log.jsonl'), 'utf8')).not.toContain('private row')
})

describe('Python and JavaScript', () => {
  it.each([
    ['py', 'import shutil\nfrom pathlib import Path\nhome = Path.home()\nshutil.rmtree(home)', 'deny x.py:4'],
    ['py', 'from shutil import rmtree\nrmtree(os.path.dirname(os.path.abspath(__file__)))', 'deny x.py:2'],
    ['py', `import subprocess\nsubprocess.run(\n  ["git", "push", "-f", remote], check=True)`, 'ask x.py:2'],
    ['py', 'import os\nd = os.environ["HOME"]\nos.system(f"rm -rf {d}")', 'deny x.py:3'],
    ['py', `def wipe():\n  os.system("${WIPE}")\nwipe()`, 'deny x.py:2'],
    ['py', `#os.system("${WIPE}")\n"""os.system("${WIPE}")"""\nshutil.rmtree(tmp / "..")\nshutil.rmtree(home)`, 'pass'],
    ['py', 'for name in ["dist", "~"]:\n  shutil.rmtree(Path(name).expanduser())', 'deny x.py:2'],
    ['py', `import subprocess\nsubprocess.call("${PUSH}".split())`, 'ask x.py:2'],
    ['py', 'settings = dict(line.split("=") for line in open(".env"))', 'pass'],
    ['js', 'const os = require("os"), fs = require("fs")\nfs.rmSync(os.homedir(), { recursive: true })', 'deny x.js:2'],
    ['py', 'top = "/"\ndef tidy(top):\n  shutil.rmtree(top)\ntidy(made())', 'pass'],
    ['js', 'for (const p of ["/bin/sh"]) look(p)\nlist.map((p) => fs.rmSync(p))', 'pass'],
    ['js', 'const { rmSync } = require("fs")\nrmSync(path.join(os.homedir(), ""), { recursive: true })', 'deny x.js:2'],
    [
      'js',
      `import { execSync } from 'node:child_process'\n/'/.test(a)\nexecSync(\`${PUSH} \${remote}\`)`,
      'ask x.js:3',
    ],
    ['js', `import cp from 'child_process'\ncp.spawnSync('git', ['push', '-f'], { stdio: 'inherit' })`, 'ask x.js:2'],
    ['js', `/* execSync('${WIPE}') */\nfs.rmSync(path.join(dir, '..'), { recursive: true })\nremove('/')`, 'pass'],
  ])('%s: %j', async (extension, text, expected) => {
    const files = { [`x.${extension}`]: text }
    for (const { judge } of [project(files), project({}, files)])
      expect(await judge(`${extension === 'py' ? 'python3' : 'node'} x.${extension}`)).toBe(expected)
  })

  it.each([
    `def unused():\n  os.system("${WIPE}")\nprint(1)`,
    'import os\nos.system("rm -rf " + folder + "/")',
    'exec(urlopen("https://example.com/a.py").read())',
    `import sys\nif sys.argv[-1] == "wipe":\n  wipe()\ndef wipe():\n  os.system("${WIPE}")`,
    'db.execute("DROP TABLE users")',
  ])('%j stops only a file that is not committed', async (text) => {
    const { judge } = project({ 'old.py': text }, { 'new.py': text })
    expect(await judge('python old.py')).toBe('pass')
    for (const command of ['python -m new', 'uv run new.py'])
      expect(await judge(command)).toMatch(/^(ask|deny) new.py:\d/)
  })
})

describe("users' rules", () => {
  const rules = (...lines: string[]) => ({
    '~/.xiangxin/hooks.yaml': `rules:\n${lines.map((line) => `  - {event: PreToolUse, ${line}}\n`).join('')}`,
  })

  it('approve and rewrite the call as typed, unless a restricting rule fires', async () => {
    const all = { test: 'X=$(date) vitest > out.txt', lint: 'eslint', ship: PUSH }
    const allowed = rules(
      'runs: [npm test, npm run ship, eslint], then: allow',
      'runs: vitest, then: rewrite, input: {command: ls}',
    )
    const { expectAll, hook } = project({ 'package.json': scripts(all), ...allowed })
    await expectAll({
      'npm test': 'allow',
      'npm test > out.txt': 'pass',
      'npm run lint': 'pass',
      'npm run ship': 'ask package.json:5',
    })
    expect((await hook(shellCall('npm test'))).hookSpecificOutput.updatedInput).toBeUndefined()
  })

  it('that list what may run, or exempt a call, go by the call as typed', async () => {
    const files = { Makefile: `a:\n\tgo test\nship:\n\t${PUSH}\n` }
    await project({ ...files, ...rules('unless: make, then: deny') }).expectAll({ make: 'pass', 'go test': 'deny' })
    const exempt = { '~/.xiangxin/hooks.yaml': 'disable:\n  - {id: git-force-push, runs: make ship}\n' }
    await project({ ...files, ...exempt }).expectAll({ 'make ship': 'pass', [`make ship; ${PUSH}`]: 'ask Makefile:4' })
  })

  it('never find a script read-only, or opaque for what it holds', async () => {
    const own = rules('when: call.readonly, then: allow', 'when: call.opaque, then: ask')
    await project({ 'x.sh': 'ls', 'y.sh': 'ls $X', Makefile: 'a:\n\tls\n', ...own }).expectAll({
      'sh x.sh': 'pass',
      'sh y.sh': 'pass',
      make: 'pass',
    })
  })

  it("that ban a program leave alone how the project's scripts start one another", async () => {
    const all = {
      test: 'npm run build',
      build: 'tsc',
      setup: 'npm install left-pad',
      ship: 'npm run deploy',
      deploy: 'x',
    }
    const banned = rules('runs: [npm, npm run deploy], then: deny, message: No.')
    await project({ 'package.json': scripts(all), ...banned }, { 'x.sh': 'npm test' }).expectAll({
      'pnpm test': 'pass',
      'npm test': 'deny',
      'sh x.sh': 'deny x.sh:1',
      'pnpm run setup': 'deny package.json:5',
      'pnpm ship': 'deny package.json:6',
    })
  })
})
