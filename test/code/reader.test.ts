import { expect, test } from 'vitest'
import { singleQuoted } from '../../src/base/quote.ts'
import { madeUpWorld } from '../support/disk.ts'
import { effectsOf } from '../support/packs.ts'
import { seeded } from '../support/random.ts'

const PLACE = { home: '/h', root: '/h/p', cwd: '/h/p' }
const INLINE: Record<string, string> = { python3: '-c', node: '-e', ruby: '-e', perl: '-e', php: '-r' }

const inline = (program: string, code: string) =>
  effectsOf(`${program} ${INLINE[program]} ${singleQuoted(code)}`, PLACE)
const inFile = (program: string, code: string) =>
  effectsOf(
    `${program} tools/x`,
    PLACE,
    madeUpWorld({ '/h/p/tools/x': code, '/h/p/notes/a.md': '', '/h/p/notes/b.txt': '' }),
  )

test.each([
  ['python3', 'import subprocess\nd = "drafts"; subprocess.run(f"rm -rf {d}", shell=True)', ['/h/p/drafts']],
  ['python3', 'name = "drafts"; shutil.rmtree(f"{name}")', ['/h/p/drafts']],
  ['python3', 'os.system("rm -rf %s %s" % ("a", "b"))', ['/h/p/a', '/h/p/b']],
  ['python3', 'os.system("rm -rf {}".format("a"))', ['/h/p/a']],
  ['python3', 'subprocess.run(["rm", "-rf"] + ["a"], cwd="/tmp/x")', ['/tmp/x/a']],
  ['python3', '[os.remove(f) for f in ["a", "b"]]', ['/h/p/a', '/h/p/b']],
  ['python3', 'for f in sorted(("a", "b")): os.remove(f)', ['/h/p/a', '/h/p/b']],
  ['python3', 'exec("os.remove(\'a\')")', ['/h/p/a']],
  ['python3', 'shutil.rmtree(os.path.join(unknown, ".."))', []],
  ['python3', '# os.remove("a")\nitems.remove("a"); os.rmdir("a")', []],
  ['node', 'const d = "drafts"; fs.rmSync(`${os.homedir()}/${d}`, { recursive: true })', ['/h/drafts']],
  ['node', '["a", "b"].forEach((f) => fs.unlinkSync(f))', ['/h/p/a', '/h/p/b']],
  ['node', 'console.log(`rm -rf a`)', []],
  ['ruby', 'FileUtils.rm_rf(File.join(ENV["HOME"], "a")); system "rm", "b"; `rm c`', ['/h/a', '/h/p/b', '/h/p/c']],
  ['perl', 'unlink "a" or die', ['/h/p/a']],
  ['php', 'unlink(getenv("HOME") . "/a");', ['/h/a']],
])('%s reads %j alike, inline and in a file', (program, code, deleted) => {
  expect(inline(program, code).deletes).toEqual(deleted)
  expect(inFile(program, code).deletes).toEqual(deleted)
})

test.each([
  ['python3', 'for p in (Path(__file__).parent.parent / "notes").glob("*.md"): p.unlink()'],
  ['python3', '(Path(__file__).resolve().parents[1] / "notes" / "a.md").unlink()'],
  ['node', 'fs.rmSync(path.join(path.dirname(fileURLToPath(import.meta.url)), "../notes/a.md"))'],
  ['node', 'fs.rmSync(path.join(import.meta.dirname, "../notes/a.md"))'],
])('%s finds the folder of its own file in %j', (program, code) => {
  expect(inFile(program, code).deletes).toEqual(['/h/p/notes/a.md'])
})

test('no text breaks the reader', () => {
  const { pick, text } = seeded(23)
  const pieces =
    `os.remove rmtree subprocess.run open exec eval forEach for in of = + % / . , : ; ( ) [ ] { } " ' \` f"{ \${
    Path .parent .parents .format import x "a" 1 # // /* => \\`.split(/\s+/)
  for (let round = 0; round < 1000; round++) {
    const [program, code] = [pick(Object.keys(INLINE)), text([...pieces, ' ', '\n'], 24)]
    expect(inline(program, code).opaque).toBe(true)
    expect(inFile(program, code).scripts).toContain('/h/p/tools/x')
  }
})
