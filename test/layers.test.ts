// Holds the source to what docs/architecture.md says of it.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { expect, test } from 'vitest'
import { builtinNamed } from '../src/shell/builtins.ts'
import { REPO } from './support/machine.ts'

const PAGE = readFileSync(join(REPO, 'docs/architecture.md'), 'utf8')
const FOLDERS = PAGE.slice(PAGE.indexOf('## Folders'), PAGE.indexOf('## How a call'))
const LAYERS: string[] = FOLDERS.match(/(?<=^\| `)[^`]+/gm) ?? []

const SOURCE = join(REPO, 'src')
const texts = new Map(
  (readdirSync(SOURCE, { recursive: true }) as string[])
    .filter((name) => name.endsWith('.ts'))
    .map((name) => [name.replaceAll('\\', '/'), readFileSync(join(SOURCE, name), 'utf8')]),
)
const files = [...texts.keys()]
const filesIn = (...folders: string[]) => files.filter((file) => folders.includes(file.split('/')[0] as string))
const layerOf = (file: string) => LAYERS.findIndex((layer) => file.startsWith(layer))
const found = (file: string, pattern: RegExp) =>
  Array.from(texts.get(file)?.matchAll(pattern) ?? [], ([, it = '']) => it)

const ANY_IMPORT = /(?:from |import\()'([^']+)'/g
const CODE_IMPORT = /(?:^(?:import|export) (?!type)[^']*from |import\()'([^']+)'/gm

const importsOf = (file: string, pattern = ANY_IMPORT): string[] =>
  found(file, pattern).map((path) => (path[0] === '.' ? posix.join(posix.dirname(file), path) : path))

test('every file is in a listed folder, and imports from none that is listed below it', () => {
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([])
  const upward = files.flatMap((file) =>
    importsOf(file).flatMap((path) => (layerOf(path) > layerOf(file) ? `${file} imports ${path}` : [])),
  )
  expect(upward).toEqual([])
})

test('the reading of a call reaches the machine only through its World', () => {
  const reached = new Set(filesIn('match', 'secrets', 'tasks', 'programs', 'code', 'shell'))
  for (const file of reached) for (const path of importsOf(file, CODE_IMPORT)) reached.add(path)
  const reachesOut = (file: string) =>
    importsOf(file, CODE_IMPORT).some((path) => /^node:(fs|child_process)/.test(path)) ||
    found(file, /(process\.(?:env|cwd))\b/g).length > 0
  expect([...reached].filter(reachesOut)).toEqual([])
})

test('the engine imports no file functions', () => {
  const direct = /node:fs|base\/(disk|files)|process\.env/
  expect(filesIn('engine').filter((file) => direct.test(texts.get(file) ?? ''))).toEqual([])
})

test("the interpreter tests a command's name only against the shell's own commands", () => {
  const controlFlow = 'true false : [ test getopts wait exec exit return break continue'.split(' ')
  const powershell =
    'iex invoke-expression start-process saps start call join-path where-object where ? select-object select sort-object'
  const comparisons = [
    /among\('([^']+)', (?:[\w.]*program|name\.text|nameOf\()/g,
    /(?:program|name\.text|nameOf\(\w+\)) [!=]== '([^']+)'/g,
  ]
  const names = filesIn('shell').flatMap((file) => comparisons.flatMap((it) => found(file, it).join(' ').split(' ')))
  const isOwn = (name: string) => builtinNamed(name) || [...controlFlow, ...powershell.split(' ')].includes(name)
  expect(names).toContain('eval')
  // Names with a capital are kinds of syntax.
  expect(names.filter((name) => /^[^A-Z]/.test(name) && !isOwn(name))).toEqual([])
})

test('no name is exported twice, but for those that each host and command must export', () => {
  const exported = /^export (?:async )?(?:const|let|function\*?|class|interface|type) (\w+)/gm
  const isRequired = (name: string, file: string) =>
    /^(hosts\/\S+ (host|setup|transcripts)|cli\/\S+ command)$/.test(`${file} ${name}`)
  const owners = new Map<string, string[]>()
  for (const file of files)
    for (const name of new Set(found(file, exported)))
      if (!isRequired(name, file)) owners.set(name, [...(owners.get(name) ?? []), file])
  expect([...owners].filter(([, each]) => each.length > 1)).toEqual([])
})

test("nothing uses Bun's own API", () => {
  expect(
    files.filter((file) => !file.startsWith('packs/') && found(file, /(\bBun\.\w|'bun[:'])\w/g).length > 0),
  ).toEqual([])
})

test('every file and folder that the page names is there', () => {
  const named: string[] = PAGE.match(/(?<=`)[a-z]+\/[\w./-]*(?=`)/g) ?? []
  const isThere = (path: string) => path.includes('NAME') || [SOURCE, REPO].some((top) => existsSync(join(top, path)))
  expect(named.filter((path) => !isThere(path))).toEqual([])
})

test('an ordinary call loads no other library than these, since each costs start-up time', () => {
  const loaded = new Set(['main.ts'])
  const staticImport = /^(?:import|export) (?!type)[^']*from '([^']+)'/gm
  for (const file of loaded) for (const path of importsOf(file, staticImport)) loaded.add(path)
  expect([...loaded].filter((path) => !texts.has(path)).sort()).toEqual(['node:fs', 'node:path', 'unbash'])
})
