import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { expect, test } from 'vitest'
import { REPO } from './support/machine.ts'

/** Each imports only itself and those before it. */
const LAYERS =
  `base match secrets git unsaved|undo|losses tasks programs|shell|code|calls systemone rules/language rules/validate packs rules/load engine
  store install resident hosts exempt hook dsh cli index.ts main.ts`.split(/\s+/)

const SOURCE = join(REPO, 'src')
const files = (readdirSync(SOURCE, { recursive: true }) as string[]).filter((name) => name.endsWith('.ts'))
const textOf = (file: string) => readFileSync(join(SOURCE, file), 'utf8')
const layerOf = (file: string) =>
  LAYERS.findIndex((layer) => new RegExp(`^(${layer})/`).test(`${file.replaceAll('\\', '/')}/`))

function importsOf(file: string): string[] {
  const named = [...textOf(file).matchAll(/(?:from |import\()'(\.[^']+)'/g)].map(([, path = '']) => path)
  return named
    .map((path) => relative(SOURCE, join(SOURCE, dirname(file), path)))
    .filter((path) => !path.startsWith('..'))
}

test('every file is in a layer, and imports none above it', () => {
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([])
  const upward = files.flatMap((file) =>
    importsOf(file).flatMap((path) => (layerOf(path) > layerOf(file) ? `${file} imports ${path}` : [])),
  )
  expect(upward).toEqual([])
})

test('the engine and the matchers get the disk and the environment passed in', () => {
  const pure = files.filter((file) => /^(engine|match)/.test(file))
  expect(pure.filter((file) => /node:fs|base\/(disk|files)|process\.env/.test(textOf(file)))).toEqual([])
})
