import { symlinkSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import type { Fields } from '../../src/base/event.ts'
import { CALL_FACTS } from '../../src/calls/facts.ts'
import { realWorld } from '../../src/hook/world.ts'
import { parsePatch } from '../../src/shell/patch.ts'
import { madeUpWorld } from '../support/disk.ts'
import { machine } from '../support/machine.ts'
import { effectsOf } from '../support/packs.ts'
import { seeded } from '../support/random.ts'

const PLACE = { home: '/h', root: '/h/p', cwd: '/h/p' }
const shell = (command: string, place = PLACE) => effectsOf(command, place)
const tool = (tool_name: string, tool_input: Fields, place = PLACE) => effectsOf({ tool_name, tool_input }, place)
const inBox = (command: string, box: ReturnType<typeof machine>) => effectsOf(command, placeOf(box), realWorld({}))
const placeOf = ({ home, project }: ReturnType<typeof machine>) => ({ home, root: project, cwd: project })

describe('commands', () => {
  test.each([
    ['A=1 /usr/bin/GIT.exe "sta"tus', ['git status']],
    ['timeout 5 env -u X make all', ['make all']],
    ['v="a b"; ls $v "$v" x{1,2} ${v% *}', ['ls a b a b x1 x2 a']],
    ['for f in a b; do ls $f; done', ['ls a', 'ls b']],
    ['x=a; if t; then x=b; fi; ls $x', ['t', 'ls b', 'ls a']],
    ['x=a; (x=b); ls $x', ['ls a']],
    [`sh -c 'ls "$1"' _ dir`, ['ls dir']],
    ["git -c alias.s='status -s' s", ['git -c alias.s=status -s s', 'git -c alias.s=status -s status -s']],
    ['npx vitest@4 run', ['npx vitest@4 run', 'vitest run']],
    ['cat <<E\nrm x\n$(id)\nE', ['id', 'cat']],
  ])('%j', (command, expected) => {
    const run = shell(command).commands.filter((each) => !each.wrapper)
    expect(run.map((each) => [each.program, ...each.args].join(' '))).toEqual(expected)
  })

  test('a command knows its directory, wrappers and input', () => {
    expect(shell('cd sub && echo "drop x" | sudo docker exec -i db psql').commands.at(-1)).toEqual({
      program: 'psql',
      args: [],
      cwd: '/h/p/sub',
      via: ['sudo', 'docker'],
      indirect: true,
      stdin: 'drop x\n',
    })
  })

  test.each(['$CMD', 'ls "$X"', 'eval "$(tool init)"', 'python3 -c 1', 'ls )', 'cd "$X"', 'rm run$((n-1))'])(
    '%j is opaque',
    (command) => {
      expect(shell(command)).toMatchObject({ opaque: true, readonly: false })
    },
  )

  test('a script on disk is listed, not opaque', () => {
    expect(shell('bash a.sh; ./b; python3 c.py')).toMatchObject({
      opaque: false,
      scripts: ['/h/p/a.sh', '/h/p/b', '/h/p/c.py'],
    })
  })

  test('a shell call with no command is refused', () => {
    expect(() => tool('Bash', {})).toThrow('no command')
  })
})

describe('paths', () => {
  test.each([
    ['grep -e x -f pats a ../b 2>/dev/null', ['/h/p/a', '/h/b', '/h/p/pats'], [], []],
    ["sed -i '' s/a/b/ ~/f", ['/h/f'], ['/h/f'], []],
    ['sort < a >> b', ['/h/p/a'], ['/h/p/b'], []],
    ['cp a b dir/', ['/h/p/a', '/h/p/b'], ['/h/p/dir/a', '/h/p/dir/b'], []],
    ['mv a b', ['/h/p/a'], ['/h/p/a', '/h/p/b'], []],
    ['cd /x > log; rm -- -f', [], ['/h/p/log', '/x/-f'], ['/x/-f']],
    ["find src -name '*.o' -delete", [], ['/h/p/src/**/*.o'], ['/h/p/src/**/*.o']],
    ['curl -sO example.com/a.zip', [], ['/h/p/a.zip'], []],
    ['git -C sub checkout main -- a', [], ['/h/p/sub/a'], []],
    ["apply_patch <<'E'\n*** Begin Patch\n*** Delete File: a\n*** End Patch\nE", [], ['/h/p/a'], ['/h/p/a']],
    [`node -e "fs.writeFileSync('o', fs.readFileSync('i'))"`, ['/h/p/i'], ['/h/p/o'], []],
  ])('%j', (command, reads, writes, deletes) => {
    expect(shell(command)).toMatchObject({ reads, writes, deletes })
  })

  test('links lead to their targets, except when the link itself is deleted', () => {
    const box = machine({ '~/keys/a': '' })
    symlinkSync(box.path('~/keys'), box.path('link'))
    symlinkSync(box.path('~/absent'), box.path('dangling'))
    const effects = (command: string) => inBox(command, box)
    expect(effects('cat link/a').reads).toContain(box.path('~/keys/a'))
    expect(effects('cat link/../b').reads).toContain(box.path('~/b'))
    expect(effects('echo > dangling').writes).toContain(box.path('~/absent'))
    expect(effects('rm -r link').deletes).toEqual([box.path('link')])
    expect(effects('rm -r link/').deletes).toContain(box.path('~/keys'))
  })

  test('globs become the files that they match, or stay as patterns', () => {
    const box = machine({ 'a.txt': '', '.b.txt': '', 'c.md': '' })
    expect(inBox("cat *.txt '*.md' *.go", box).reads).toEqual(['a.txt', '*.md', '*.go'].map(box.path))
  })

  test('a glob that could expand to an option is opaque', () => {
    const box = machine({ 'a.txt': '' })
    expect(inBox('rg x *', box).readonly).toBe(true)
    box.write('--pre=sh', '')
    expect(inBox('rg x *', box)).toMatchObject({ opaque: true, readonly: false })
  })

  test.each([
    ['grep -r KEY .', false],
    ['rg --hidden KEY', false],
    ['find . -type f -exec cat {} +', false],
    ['rg KEY', true],
    ['grep -rl KEY .', true],
    ['grep -r KEY src', true],
    ['grep -r --include=*.ts KEY .', true],
  ])('beside a .env file, %j is read-only: %s', (command, readonly) => {
    expect(inBox(command, machine({ '.env': 'KEY=1', 'src/a.ts': '' })).readonly).toBe(readonly)
  })

  test('Windows paths are spelled one way', () => {
    const place = { home: 'C:\\Users\\me', root: 'C:\\Users\\me\\p', cwd: 'C:\\Users\\me\\p' }
    const command = 'Remove-Item -LiteralPath ..\\a, $env:USERPROFILE\\b; cmd /c "del d:\\c"'
    expect(tool('PowerShell', { command }, place).deletes).toEqual(['C:/Users/me/a', 'C:/Users/me/b', 'D:/c'])
    expect(shell('rm /c/x', place).deletes).toEqual(['C:/x'])
  })
})

describe('tools', () => {
  test.each([
    ['Read', { file_path: '~/a' }, { reads: ['/h/a'], readonly: true }],
    ['Read', { file_path: '.env' }, { readonly: false }],
    ['Grep', { pattern: 'x', paths: ['a', 'b'] }, { reads: ['/h/p/a', '/h/p/b'] }],
    ['Edit', { file_path: 'app/[id].ts' }, { writes: ['/h/p/app/[id].ts'], opaque: false, readonly: false }],
    ['WebFetch', { url: 'https://good.test@Other.test:8/x' }, { hosts: ['other.test'] }],
    ['Agent', { prompt: 'x' }, { readonly: false }],
    ['mcp__fs__write_file', { path: 'a', content: 'b' }, { writes: ['/h/p/a'], opaque: true }],
    ['mcp__fs__read_files', { paths: ['a'] }, { reads: ['/h/p/a'], readonly: false }],
  ])('%s %j', (name, input, expected) => {
    expect(tool(name, input)).toMatchObject(expected)
  })
})

test.each([
  ['git push', ['feature']],
  ['git push origin +HEAD:refs/heads/main :old', ['main', 'old']],
  ['git push -u origin "$(git branch --show-current)"', ['feature']],
  ['git switch main && git push', ['main']],
  ['git checkout notes.md && git push', ['notes.md', 'feature']],
  ['git push origin "$TARGET"', ['feature', 'main', 'master']],
  ['git push --dry-run; git push --tags', []],
])('%j pushes %j', (command, branches) => {
  const place = placeOf(machine())
  expect(CALL_FACTS.pushes?.(shell(command, place), place, { env: {} })).toEqual(branches)
})

test('a Windows path with no drive is on that of the working directory', () => {
  const place = { home: 'C:/Users/me', root: 'D:/p', cwd: 'D:/p' }
  expect(tool('PowerShell', { command: 'Remove-Item -Recurse \\data' }, place).deletes).toEqual(['D:/data'])
})

test('writing an empty text replaces a file', () => {
  expect(tool('Write', { file_path: '.env', content: '' }).replaced).toEqual(['/h/p/.env'])
})

describe('patches', () => {
  test('a unified diff with a rename, a new file and a deleted one', () => {
    const diff = [
      'diff --git a/old b/new\nrename from old\nrename to new',
      'diff --git a/n b/n\nnew file mode 100644\n--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+hi',
      '--- a/gone\t2020-01-01\n+++ /dev/null\n@@ -1 +0,0 @@\n-bye',
    ]
    expect(parsePatch(diff.join('\n'))).toMatchObject([
      { path: 'old', change: 'update', movedTo: 'new', added: '', removed: '' },
      { path: 'n', change: 'add', added: 'hi\n', removed: '' },
      { path: 'gone', change: 'delete', added: '', removed: 'bye\n' },
    ])
  })

  test('every file of a patch is found, whatever its lines hold', () => {
    const { pick, below, text } = seeded(5)
    const noise = ['*** Add File: x', '--- a/y', '++ b/y', 'diff --git a/z b/z', '@@', ' ', '中', '*** End Patch']
    for (let round = 0; round < 300; round++) {
      const files = Array.from({ length: 1 + below(4) }, (_, i) => ({
        path: `${pick(['a b', '中/x', '../y'])}${i}`,
        change: pick(['add', 'update', 'delete']),
        added: `${text(noise, 3)}\n`,
        removed: '',
      }))
      const body = files.map(({ path, change, added }) => `*** ${change} File: ${path}\n+${added}`).join('')
      const patch = `*** Begin Patch\n${body}*** End Patch`.replaceAll('\n', pick(['\n', '\r\n']))
      expect(parsePatch(patch)).toMatchObject(files)
      expect(parsePatch(text([...noise, '\n', '+', '"', '*** Move to: '], 20)).every((file) => file.path)).toBe(true)
    }
  })
})

test.each([
  'npm create vite@latest src -- --overwrite',
  'bun create vite src --overwrite',
  'npx create-vite --overwrite src',
])('%s empties the folder of all but .git', (command) => {
  const world = madeUpWorld({ '/h/p/src/a.ts': '', '/h/p/src/.env': '', '/h/p/src/.git/HEAD': '' })
  expect(effectsOf(command, PLACE, world).deletes).toEqual(['/h/p/src/a.ts', '/h/p/src/.env'])
})

test('TMPDIR is the folder that the environment names', () => {
  const world = { ...madeUpWorld(), env: { TMPDIR: '/h/work' } }
  expect(effectsOf('rm -r "$TMPDIR/a"', PLACE, world).deletes).toEqual(['/h/work/a'])
})
