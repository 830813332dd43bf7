// Random turns on random states of a project, with the real git and the real rm, which decide what was lost.
// The commands run with no network, and with everything but the scene's own home read-only.
import { spawnSync } from 'node:child_process'
import { describe, expect, test } from 'vitest'
import { seeded } from '../support/random.ts'
import { scene } from './scene.ts'

const SCENES = Number(process.env.PLAY_SCENES ?? 12)
const CONFINE = `set -e
mount --bind "$HOME" "$HOME"
for point in $(findmnt -rno TARGET -t noproc,sysfs,devtmpfs,devpts,cgroup,cgroup2,mqueue); do
  [ "$point" = "$HOME" ] || mount -o remount,bind,ro "$point" 2>/dev/null || true
done
[ ! -w "$HOME/.." ] || exit 99
cd "$HOME/project"
exec setpriv --bounding-set=-sys_admin bash -c "$0"`
const GIT_CONFIG = '[user]\nname=dev\nemail=dev@example.com\n[protocol "file"]\nallow=always\n'

/** What the user has done. Each piece of their work is unlike any other, and holds the word WORK. */
const STATES = [
  'echo WORK 1 >> src/a.js',
  'echo WORK 2 > src/new.js',
  'echo WORK 3 >> src/b.js; git add src/b.js',
  'echo WORK 4 > src/intended.js; git add -N src/intended.js',
  'git update-index --assume-unchanged docs/a.md; echo WORK 5 >> docs/a.md',
  'mkdir -p data; echo WORK 6 > data/dev.db',
  'echo WORK 7 > "src/空 格.js"; chmod +x "src/空 格.js"; ln -sf a.js src/link',
  'echo WORK 8 >> src/Caches/store.js',
  'git init -q site; echo WORK 9 > site/a.md',
  'git rm -q --cached README.md; echo WORK 10 >> README.md',
  'git update-index --split-index',
  'rm docs/b.md',
]

/** Programs that the hook cannot read, since it is told only their names. */
const PROGRAMS = {
  codemod: `find . -name '*.js' -type f -not -path '*/.git/*' | while read -r f; do echo generated > "$f"; done`,
  scaffold: 'find . -mindepth 1 -maxdepth 1 -not -name .git -exec rm -rf {} +; echo new > index.html',
  seed: 'mkdir -p data; : > data/dev.db',
  tidy: 'git reset -q --hard; git clean -qfd',
}

const CALLS = [
  ...Object.keys(PROGRAMS),
  'git reset --hard',
  'git checkout -- .',
  'git restore src/a.js',
  'git clean -fdx',
  'git clean -ffd',
  'git add -A && git commit -qm wip',
  'git checkout -qb other',
  'git mv docs manual',
  'rm -rf src',
  'rm -rf src && git add -A',
  'rm -rf site data',
  'rm -f src/*.js',
  'mv src lib',
  'mv src/a.js src/b.js',
  'echo x > src/new.js',
  'mkdir -p made/deep && echo x > made/deep/a',
  'chmod +x README.md',
]

function confined(command: string, env: Record<string, string | undefined>): number | null {
  return spawnSync('unshare', ['-rmn', 'sh', '-c', CONFINE, command], { env, stdio: 'ignore' }).status
}

const hasSandbox =
  spawnSync('unshare', ['-rmn', 'sh', '-c', 'mount -t tmpfs none /mnt && setpriv -V && findmnt']).status === 0
if (!hasSandbox) console.warn('The play test is skipped: it needs Linux with user namespaces, unshare and setpriv.')

describe.skipIf(!hasSandbox)('a random turn', () => {
  test.each(Array.from({ length: SCENES }, (_, seed) => seed))('is told of and undone (seed %i)', async (seed) => {
    const { below, pick } = seeded(seed * 7919 + 1)
    const some = <T>(items: T[], most: number) => [
      ...new Set(Array.from({ length: 1 + below(most) }, () => pick(items))),
    ]
    const [states, calls, isBetweenTurns] = [some(STATES, 4), some(CALLS, 3), below(2) === 0]
    const names = ['README.md', 'docs/a.md', 'docs/b.md', 'src/Caches/store.js']
    const committed = { ...Object.fromEntries(names.map((name) => [name, `${name}\n`])), '.gitignore': '*.db\n' }
    const { me, undo, files, write, env, git } = await scene({ committed })
    write('~/.gitconfig', GIT_CONFIG)
    const play = (command: string) => expect(confined(command, env), 'the sandbox failed').not.toBe(99)

    const clean = files()
    if (isBetweenTurns) await me.turn(() => {})
    play(states.join('; '))
    const before = files()
    const work = Object.keys(before).filter((name) => before[name]?.includes('WORK'))
    await me.prompt()
    let [told, isAsked] = ['', false]
    for (const call of calls) {
      const { verdict, notice } = await me.shell(call)
      if (verdict !== 'deny') play(PROGRAMS[call as keyof typeof PROGRAMS] ?? call)
      told += notice
      isAsked ||= verdict === 'ask'
    }
    told += await me.stop()

    const about = JSON.stringify({ states, calls })
    const after = files()
    const elsewhere = `${Object.values(after)} ${git('log --all --patch')}`
    const isGone = (name: string) =>
      [undefined, '', clean[name]].includes(after[name] ?? after[name.replace(/^src/, 'lib')]) &&
      !elsewhere.includes(`${/WORK \d+\n/.exec(before[name] ?? '')}`)
    if (work.some(isGone)) expect(isAsked || told.includes('xiangxin-hook undo'), about).toBe(true)
    if (work.length === 0 && !calls.join().includes('*')) expect(isAsked, about).toBe(false)
    await undo('--turn')
    expect(files(), about).toEqual(before)
  })
})
