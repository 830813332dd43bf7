import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  truncateSync,
  utimesSync,
} from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { project, type Setting, WORK } from './project.ts'
import { commitAll, git } from './repository.ts'

const DIRTY = { 'src/a.js': WORK, 'notes/plan.md': WORK, 'notes/more.md': WORK }
const SPIKE = ['checkout -qb spike', 'commit -q --allow-empty -m spike', 'checkout -q main']
const IGNORING = { '.gitignore': 'data/\nbuild/\nbuild-arm/\nesm/\nnode_modules\n' }

/** For each setting, the calls by what the user gets: nothing, a line on how to undo, a question or a refusal. */
const CASES: Record<string, [Setting, Partial<Record<'silent' | 'notice' | 'ask' | 'deny', string[]>>]> = {
  'a clean tree': [
    { git: ['branch done', 'tag v1'] },
    {
      silent: [
        'rm -rf src',
        'rm src/*.js',
        'echo > src/a.js',
        "find src -name '*.js' -delete",
        'git reset --hard',
        'git checkout .',
        'git checkout -f done',
        'git reset && git checkout . && git clean -fd',
        'git pull && git restore src',
        'git restore --source done src',
        'git rm -rf src',
        'git clean -fdx',
        'git branch -D done',
        'git tag -d v1',
        'git branch -D unknown',
        'git worktree remove --force ../unknown',
        'git checkout -B done',
        'git checkout -b t && git checkout main && git branch -D t',
        'git tag -d v2 && git tag v2',
        'git worktree add ../t && git worktree remove --force ../t',
        'git checkout -- web/package-lock.json',
      ],
      ask: [
        'git reset --hard nowhere',
        'git checkout -- nothing.js',
        'git stash drop',
        'git pull && git reset --hard HEAD~1',
        'git reset --soft done && git reset --hard',
        'git stash && git stash drop',
        'git stash pop && git reset --hard',
        'git reset --hard "$REV"',
        'git -C ../other reset --hard',
        'git --git-dir=../other/.git reset --hard',
        'GIT_WORK_TREE=../other git reset --hard',
        'git submodule foreach git reset --hard',
        'ssh box git reset --hard',
        'docker exec box git reset --hard',
        "find . -name '*.sql' -delete",
        "find . -name '*.js' -o -mtime +1 -delete",
        'find . -size +0 -delete',
        'fd a.js -x rm',
      ],
    },
  ],
  'older work': [
    { older: { ...DIRTY, 'new/plan.md': 'other\n', 'run.log': WORK, 'todo.txt': WORK } },
    {
      silent: [
        'git checkout -- src/b.js',
        'git stash && git reset --hard',
        'git stash -u && git clean -fd',
        'git add -A && git commit -m x && git reset --hard',
        'git rm -r src',
        'find . -type d -empty -delete',
        'rmdir notes',
        `python3 -c "for f in glob.glob('*.log'): os.remove(f)"`,
        `python3 -c "for p in folder.glob('*.txt'): p.unlink()"`,
        `python3 -c "for f in os.listdir(d): os.remove(os.path.join(d, f))"`,
        'ls; while read f; do rm "$f"; done < list',
        'git status -s; read answer; rm -f "$OUT"',
        'git diff HEAD~1 HEAD | git apply -R',
        `pwsh -c 'gci -Recurse -Filter *.pyc | Remove-Item'`,
        `pwsh -c 'gci -Recurse -Filter __pycache__ | % { Remove-Item $_.FullName -Recurse }'`,
        'ls src/b* | xargs rm',
        'ls notes/* | grep draft | xargs rm',
        'ls notes/*; cat list | xargs rm',
        'git ls-files src/b.js | xargs rm',
        'git diff > saved.patch && git apply -R saved.patch',
        'git diff src/b.js | git apply -R',
        'cd "$(mktemp -d)" && rm -rf *',
        'D=$(mktemp -d); cd "$D"; pwd; rm -rf src "$D"',
        'D=$(mktemp -d) || exit; cd "$D"; rm -rf ./*',
        'set -eu; D=$(mktemp -d); cd "$D"; D=$(pwd -P); rm -rf "$D"',
        'D=$(mktemp -d) && cd "$D" && D=$(pwd -P) && rm -rf "$D"',
        'D=$(mktemp -d); [ -d "$D" ] || exit; cd "$D"; rm -rf *',
        'if cd out; then rm -rf *; fi',
        'pwsh -c "New-Item notes -ItemType Directory -Force"',
        'mkdir out; cd out; rm -rf *',
        'cd out || exit 1; rm -rf *',
        'rm *.log *.md',
        'mv notes archive',
        'mv notes/* new/.. && rm -rf notes',
        'mkdir all && mv notes/*.md all',
        'cp -n README notes/plan.md',
        'cp -r src notes',
        'echo more >> notes/plan.md',
        'chmod +x notes/*',
        'ssh box rm -rf project/notes',
        'rsync -a --delete new/ box:project/notes/',
      ],
      notice: [
        'rm notes/plan.md notes/more.md',
        'echo > src/a.js',
        'mv src/b.js notes/plan.md',
        'cp src/b.js notes/more.md',
        'pwsh -c "New-Item todo.txt -Force"',
        'sed -i s/a/b/ new/*.md',
        `python3 -c "os.remove('notes/more.md')"`,
      ],
      ask: [
        'rm -rf src',
        'rm notes/*',
        'ls notes/*.md | xargs rm',
        'ls -t notes | tail -n +2 | xargs -I{} rm notes/{}',
        'for f in $(ls notes); do rm "notes/$f"; done',
        'rm $(ls notes/* | grep -v plan)',
        'grep -rl work notes | xargs rm',
        `python3 -c "for f in glob.glob('notes/*.md'): os.remove(f)"`,
        `python3 -c "for p in Path('notes').iterdir(): p.unlink()"`,
        `python3 -c "for f in os.listdir('notes'): os.remove(os.path.join('notes', f))"`,
        `echo "for p in Path('.').rglob('*.md'): p.unlink()" > /tmp/t.py; python3 /tmp/t.py`,
        `echo "for f in glob.glob('notes/*'): os.remove(f)" > /tmp/t.py; python3 /tmp/t.py`,
        `python3 -c "for d in ['dist', 'notes']: shutil.rmtree(d)"`,
        'ls notes | while read f; do rm notes/$f; done',
        'git checkout $(git diff --name-only)',
        'robocopy src notes /MIR',
        `pwsh -c 'gci notes | % { Remove-Item $_.FullName }'`,
        `pwsh -c 'foreach ($f in Get-ChildItem notes) { Remove-Item $f.FullName }'`,
        `pwsh -c '$p = Join-Path . notes; Remove-Item $p -Recurse'`,
        `pwsh -c '[IO.Directory]::Delete("notes", $true)'`,
        `python3 -c "for p in Path('notes').rglob('*'): p.unlink()"`,
        `pwsh -c 'gci -Recurse -Filter *.md | Remove-Item'`,
        'git ls-files -m | xargs rm',
        'git ls-files --others --exclude-standard | xargs rm -f',
        'rm -rf $(git ls-files -o)',
        'git diff | git apply -R',
        'git diff HEAD -- src | patch -Rp1',
        'cd notes; cd out; rm -rf *',
        'cd notes && for f in *.md; do rm "$f"; done',
        'truncate -s0 notes/*.md',
        'mv notes /tmp/notes && rm -rf /tmp/notes',
        'cp -r new/. notes',
        'cp new/*.md notes/',
        'rsync -a --delete src/ notes/',
        "find . -iname '*.MD' -delete",
        `node -e "fs.rmSync('notes', {recursive: true})"`,
        'pwsh -c "Remove-Item notes -Recurse"',
        'git reset --hard',
        'git checkout src/a.js',
        'git restore .',
        'git switch -f main',
        'git rm -f src/a.js',
        'git clean -fd',
        'git stash && git clean -fd',
        'git stash && git stash drop',
        'git commit -am x && git reset --hard HEAD~1',
        'git checkout -b t && git commit -am x && git checkout main && git branch -D t',
      ],
      deny: [
        'D=$(mktemp -d); cd "$D"; D=$(pwd -P); rm -rf "$D"',
        'cd "$(mktemp -d)"; D=$PWD; cd ..; rm -rf "$D"/*',
        'cd out; rm -rf *',
      ],
    },
  ],
  'only untracked older work': [
    { older: { 'notes.md': WORK } },
    {
      silent: ['git reset --hard', 'git clean -fd src', 'git clean -f -e notes.md'],
      ask: ['git add . && git reset --hard'],
    },
  ],
  'staged older work': [
    { older: DIRTY, git: ['add -A'] },
    {
      silent: ['git restore .', 'git clean -fd'],
      ask: ['git reset --hard', 'git restore -SW .', 'git restore -S . && git restore .', 'git reset && git clean -fd'],
    },
  ],
  "the conversation's own work": [
    { own: DIRTY },
    { silent: ['rm -rf src notes', "find . -name '*.md' -delete"], notice: ['git reset --hard', 'git clean -fd'] },
  ],
  'ignored files': [
    {
      committed: {
        ...IGNORING,
        'package.json':
          '{"scripts": {"clean": "rm -rf esm", "reset": "rm -rf data", "tidy": "find . -name *~ -delete"}}',
        'tools/build/x.sh': '',
      },
      older: Object.fromEntries(
        'data/a.db build/a build-arm/a esm/a.js node_modules/a/i.js dist/a.js env/pyvenv.cfg env/bin/a src/target/a.js'
          .split(' ')
          .map((name) => [name, WORK]),
      ),
    },
    {
      silent: ['rm -rf build build-arm node_modules dist env', 'git clean -fdX build', 'npm run tidy'],
      notice: ['npm run clean'],
      ask: ['rm -rf data', 'git clean -fdX', 'rm -rf src/target', 'npm run reset'],
    },
  ],
  'a tracked folder named like build output': [
    { committed: { 'build/make.js': '1' }, older: { 'build/make.js': WORK } },
    { ask: ['rm -rf build', 'git checkout -- build'] },
  ],
  'no git': [
    { committed: false, older: { ...DIRTY, 'build/a': WORK } },
    { silent: ['rm -rf build'], notice: ['rm src/a.js'], ask: ['rm -rf src', 'git reset --hard'] },
  ],
  'commits that one branch holds': [
    { git: [...SPIKE, 'branch twin spike', 'commit -q --allow-empty -m second'] },
    {
      silent: [
        'git branch -D spike',
        'git branch backup && git reset --hard HEAD~1',
        'git merge spike && git branch -D spike twin',
      ],
      ask: [
        'git branch -D spike twin',
        'git reset --hard HEAD~1',
        'git checkout -B main spike',
        'git branch -M twin main',
      ],
    },
  ],
  'an untracked file that another branch has': [
    {
      git: [
        'checkout -qb other',
        'mv src/b.js c.js',
        'commit -qm moved',
        'checkout -q main',
        'mv src/a.js c.js',
        'reset -q',
      ],
    },
    { ask: ['git checkout -f other', 'git checkout other -- c.js'] },
  ],
  'a stash': [
    { older: DIRTY, git: ['stash -q -u'] },
    { silent: ['git stash apply && git stash drop'], ask: ['git stash drop', 'git stash clear'] },
  ],
  'an applied stash': [
    { older: DIRTY, git: ['stash -q -u', 'stash apply -q'] },
    { silent: ['git stash drop', 'git stash clear'] },
  ],
}

test.each(Object.entries(CASES))('with %s', async (_, [setting, expected]) => {
  const { judge } = await project(setting)
  const wrong: string[] = []
  for (const [said, commands] of Object.entries(expected)) {
    for (const command of commands) {
      const got = await judge(command)
      if (got.said !== said) wrong.push(`${command}: ${got.said} ${got.reason}`)
    }
  }
  expect(wrong).toEqual([])
})

test.each([
  'tar xf old.tar',
  'unzip -o old.zip',
  'docker cp web:/a.js src/a.js',
  'esbuild b.js --outfile=src/a.js',
  'pandoc b.md -o src/a.js',
  'git diff --name-only | xargs git checkout --',
])('a copy is kept of what `%s` may replace', async (command) => {
  const { judge, undo, write, path, hook } = await project({ older: DIRTY })
  await judge(command)
  write('src/a.js', 'replaced\n')
  await hook({ hook_event_name: 'Stop' })
  await undo('--turn')
  expect(readFileSync(path('src/a.js'), 'utf8')).toBe(WORK)
})

test('a question says how many files, and names a few', async () => {
  const { judge } = await project({
    older: { 'd/1': WORK, 'd/2': WORK, 'd/3': WORK, 'd/4': WORK },
    own: { 'd/0': WORK },
  })
  expect((await judge('rm -r d')).reason).toMatch(
    /lose 4 files with unsaved work .* \(d\/\d, d\/\d, d\/\d and 1 more\)/,
  )
})

test('each rule answers for its own part of a call, and can be disabled', async () => {
  const { judge, write } = await project({ older: DIRTY, git: ['branch done'] })
  const { reason } = await judge('git reset --hard; git branch -D done')
  expect(reason.match(/(?<=rule: )[\w-]+/g)).toEqual(['git-discard-changes'])
  write('~/.xiangxin/hooks.yaml', 'disable: [git-discard-changes, {id: files-unsaved-work, writes: notes}]')
  expect((await judge('git reset --hard; rm -rf notes')).verdict).toBe('pass')
  expect((await judge('rm -rf notes src')).reason).toContain('1 file')
})

test("call.loses lists the unsaved paths, the conversation's own included", async () => {
  const { judge, write, path } = await project({ own: { 'src/new.js': WORK } })
  write(
    '~/.xiangxin/hooks.yaml',
    'rules: [{event: PreToolUse, when: call.loses, then: deny, message: "{{call.loses}}"}]',
  )
  expect((await judge('rm -r src')).reason).toContain(`${path('src/new.js')} (`)
  expect((await judge('rm src/a.js')).verdict).toBe('pass')
})

describe('older work stays older', () => {
  const edit = (file_path: string) => ({
    tool_name: 'Edit',
    tool_input: { file_path, old_string: 'a', new_string: 'b' },
  })

  test('after an edit, until it is committed', async () => {
    const { judge, write, path, git } = await project({ older: DIRTY })
    expect((await judge(edit(path('src/a.js')))).said).toBe('silent')
    write('src/a.js', `${WORK}more\n`)
    expect((await judge('git checkout src')).said).toBe('ask')
    git('commit -qam saved')
    await judge(edit(path('src/a.js')))
    write('src/a.js', `${WORK}more\nown\n`)
    expect((await judge('git checkout src')).said).toBe('notice')
  })

  test('after a move, even into a disposable folder', async () => {
    const { judge, path } = await project({ older: DIRTY })
    renameSync(path('notes'), path('moved'))
    expect((await judge('rm -rf moved')).said).toBe('ask')
    await judge('mv moved tmp')
    renameSync(path('moved'), path('tmp'))
    expect((await judge('rm -rf tmp')).said).toBe('ask')
  })

  test.each([[[]], [['stash -q']]])('after a stash and a pop (%j before)', async (before) => {
    const { judge, git } = await project({ older: DIRTY, git: before })
    for (const command of before.length > 0 ? ['stash pop'] : ['stash', 'stash pop']) {
      await judge(`git ${command}`)
      git(command)
    }
    expect((await judge('git reset --hard')).said).toBe('ask')
  })

  test('after a program has written to it', async ({ skip }) => {
    const { judge, write } = await project({ committed: IGNORING, older: { 'data/a.db': WORK } })
    skip(statSync(write('data/a.db', `${WORK}a new row`)).birthtimeMs === 0)
    expect((await judge('rm -rf data')).said).toBe('ask')
  })

  test('but what the conversation unpacks is its own', async ({ skip }) => {
    const { judge, write } = await project()
    await judge('tar xzf a.tgz')
    utimesSync(write('package/a.js', WORK), 1e9, 1e9)
    skip(statSync(write('b', '')).birthtimeMs === 0)
    expect((await judge('rm -rf package')).said).toBe('silent')
  })
})

describe('commits made during a turn', () => {
  // Git dates a commit in whole seconds.
  const nextSecond = () => setTimeout(1010 - (Date.now() % 1000))

  test.for([
    ['its own work', { own: DIRTY }, 'notice'],
    ["somebody else's", { older: DIRTY }, 'ask'],
  ] as const)('that hold %s', async ([, setting, said]) => {
    const { judge, git } = await project(setting)
    await nextSecond()
    git('stash -q -u')
    expect((await judge('git stash drop')).said).toBe(said)
    for (const command of ['stash pop -q', 'add -A', 'commit -qm wip']) git(command)
    expect((await judge('git reset --hard HEAD~1')).said).toBe(said)
  })
})

test('a folder outside the project may be deleted by the conversation that made it', async () => {
  const { judge, write, hook } = await project({ older: { '~/other/a.md': WORK } })
  write('~/scratch/a.md', WORK)
  for (const call of ['rm -rf ../scratch', 'mkdir ../new && rm -rf ../new'])
    expect((await judge(call)).said, call).toBe('silent')
  for (const call of ['rm -rf ../other', 'rm -rf ../missing', 'mv ../other ../scratch/ && rm -rf ../scratch'])
    expect((await judge(call)).said, call).toBe('ask')
  await hook({ hook_event_name: 'Stop' })
  await setTimeout(20)
  write('~/scratch/mine.md', WORK)
  expect((await judge('rm -rf ../scratch')).said).toBe('ask')
})

describe('other checkouts', () => {
  test('a nested one is unsaved until it is pushed', async () => {
    const { judge, path, project: root, write } = await project()
    commitAll(path('site'), { 'a.md': WORK })
    git(root, 'clone', '-q', '.', 'clone')
    const later = (command: string) =>
      judge({ session_id: String(Math.random()), tool_name: 'Bash', tool_input: { command } })
    expect((await later('rm -rf site')).reason).toContain('(site/a.md, site/.git/')
    expect((await later('git clean -ffd')).said).toBe('ask')
    for (const command of ['rm site/a.md', 'git clean -fd', 'rm -rf clone'])
      expect((await later(command)).said).toBe('silent')
    utimesSync(write('clone/src/a.js', WORK), 1e9, 1e9)
    expect((await later('rm -rf clone')).reason).toContain('1 file')
  })

  test.each([
    ['worktree add -q part', 'git worktree remove --force part'],
    ['submodule add -q ./ part', 'git submodule deinit -f part'],
  ])('git %s', async (command, removal) => {
    const { judge, write, hook } = await project({ git: [command] })
    const calls = ['rm -rf part', 'git -C part reset --hard', removal]
    for (const call of calls) expect((await judge(call)).said, call).toBe('silent')
    await hook({ hook_event_name: 'Stop' })
    write('part/src/a.js', WORK)
    for (const call of calls) expect((await judge(call)).reason, call).toContain('(part/src/a.js)')
  })

  test('an edit in a nested worktree does not make its earlier changes the conversation’s own', async () => {
    const { judge, write, hook } = await project({ git: ['worktree add -q part'], isIdle: true })
    write('part/src/a.js', WORK)
    await hook({ hook_event_name: 'UserPromptSubmit', prompt: 'Tidy up' })
    await judge('npx tidy')
    write('part/src/a.js', `${WORK}tidied\n`)
    expect((await judge('git -C part reset --hard')).said).toBe('ask')
  })
})

test('with no git program, every file counts as unsaved', async () => {
  const { judge, path } = await project({ older: { 'notes/a.md': WORK } })
  mkdirSync(path('~/empty'))
  const said = async (command: string) => (await judge(command, { PATH: path('~/empty') })).said
  expect([await said('rm src/a.js'), await said('rm -rf src'), await said('git reset --hard')]).toEqual([
    'notice',
    'ask',
    'ask',
  ])
})

test('a file too large to copy is asked about', async () => {
  const { judge, path } = await project({ older: { 'film.mov': WORK } })
  truncateSync(path('film.mov'), 600 * 2 ** 20)
  utimesSync(path('film.mov'), 1e9, 1e9)
  expect(await judge('rm film.mov')).toMatchObject({
    verdict: 'ask',
    reason: expect.stringContaining('No copy'),
    notice: '',
  })
})

test('asking git runs nothing that the repository configures, and changes none of its files', async () => {
  const { judge, path, write, git } = await project({
    committed: { '.gitattributes': '* filter=x diff=x\n' },
    older: DIRTY,
    git: SPIKE,
  })
  const program = write('~/marker.sh', `#!/bin/sh\ntouch ${path('~/ran')}\ncat\n`)
  chmodSync(program, 0o755)
  for (const key of 'core.fsmonitor filter.x.clean filter.x.process diff.x.textconv diff.external core.pager'.split(
    ' ',
  ))
    git(`config ${key} ${program}`)
  git('config filter.x.required true')
  // An index older than its entries makes git compare their content.
  utimesSync(path('.git/index'), 1, 1)
  const stamps = () =>
    (readdirSync(path('.git'), { recursive: true }) as string[])
      .concat('.')
      .map((name) => [name, statSync(path(`.git/${name}`)).ctimeMs])
  const before = stamps()
  for (const command of ['git reset --hard spike', 'git restore .', 'git clean -fdx', 'git branch -D spike'])
    expect((await judge(command)).reason, command).toContain('It would lose')
  for (const command of ['rm -rf src', 'git add -A && git commit -m x', 'git push', 'git remote -v', 'rg work'])
    await judge(command)
  expect(existsSync(path('~/ran'))).toBe(false)
  expect(stamps()).toEqual(before)
})
