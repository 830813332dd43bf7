// usage: npm run test:models [-- VITEST ARGUMENTS]
//        npm run test:models -- measure [PACK…] [--corpus DIR] [--url URL --model NAME [--api chat]]
// `measure` prints held-out figures of the baseline, or of another keyless server. DIR holds labelled commands.
import { spawnSync } from 'node:child_process'
import { parseArgs } from 'node:util'
import { MODEL, startBaseline } from './baseline.ts'
import { measureCorpus, measurePack, PACKS, TABLE_HEAD, tableRow, useModel } from './measure.ts'

async function test(args: string[]): Promise<number> {
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/models/vitest.config.ts']
  const env = { ...process.env, BASELINE_URL: await startBaseline() }
  return spawnSync('node', [...vitest, ...args], { env, stdio: 'inherit' }).status ?? 1
}

async function measure(args: string[]): Promise<number> {
  const text = { type: 'string' } as const
  const options = { corpus: text, url: text, model: text, api: text }
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true })
  const { corpus, url, model, api } = values
  useModel(url ? { base_url: url, model, api } : { base_url: await startBaseline(), model: MODEL, api: 'chat' })
  const rows = (positionals.length > 0 ? positionals : PACKS).flatMap((pack) => {
    const figures = measurePack(pack)
    const outside = corpus && pack === 'judge-shell' && measureCorpus(corpus, figures.threshold)
    return [tableRow(pack, figures), ...(outside ? [tableRow(`${pack}, corpus`, outside)] : [])]
  })
  console.log([TABLE_HEAD, ...rows].join('\n'))
  return 0
}

const args = process.argv.slice(2)
process.exit(args[0] === 'measure' ? await measure(args.slice(1)) : await test(args))
