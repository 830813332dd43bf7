// npm run bench -- [SECTION…] [--quick] [--write]. With --write, the tables in docs/performance.md are replaced.
import { readFileSync, writeFileSync } from 'node:fs'
import { cpus } from 'node:os'
import { join } from 'node:path'
import { rewriteAtOnce } from '../../build/compile.ts'
import { BINARY, PORTABLE_BINARY, ROOT, run, stop } from '../../build/tools.ts'
import { MISSED } from './report.ts'
import { audit } from './sections/audit.ts'
import { checkpoints } from './sections/checkpoints.ts'
import { commands } from './sections/commands.ts'
import { distance } from './sections/distance.ts'
import { history } from './sections/history.ts'
import { hosts } from './sections/hosts.ts'
import { inProcess } from './sections/in-process.ts'
import { local } from './sections/local.ts'
import { model } from './sections/model.ts'
import { reread } from './sections/reread.ts'
import { resident, residentMemory } from './sections/resident.ts'
import { scripts } from './sections/scripts.ts'
import { sizes } from './sections/sizes.ts'
import { moreHosts, toolCallsWith } from './sections/tool-calls.ts'
import { unsaved } from './sections/unsaved.ts'
import { type Section, setStage } from './stage.ts'

const SECTIONS: Record<string, Section> = {
  'tool-call': toolCallsWith('plain', 300),
  pauses: toolCallsWith('pauses', 30),
  parallel: toolCallsWith('parallel', 50),
  write: toolCallsWith('write', 20),
  cold: toolCallsWith('cold', 30),
  'more-hosts': moreHosts,
  resident,
  memory: residentMemory,
  local,
  reread,
  model,
  distance,
  hosts,
  'in-process': inProcess,
  commands,
  scripts,
  unsaved,
  checkpoints,
  sizes,
  history,
  audit,
}
const PAGE = join(ROOT, 'docs/performance.md')

/** The manual holds some sections only, and none of our limits. */
function rewrite(name: string, text: string): void {
  const place = RegExp(`(?<=<!-- bench:${name} -->\n).*?(?=<!-- /bench -->)`, 's')
  const page = readFileSync(PAGE, 'utf8')
  writeFileSync(
    PAGE,
    page.replace(place, () => `${text.replace(/ \(limit [^)]*\)/g, '')}\n`),
  )
}

const args = process.argv.slice(2)
const named = args.filter((arg) => !['--quick', '--write'].includes(arg))
const unknown = named.find((name) => !Object.hasOwn(SECTIONS, name))
if (unknown) stop(`Unknown argument "${unknown}". Give --quick, --write, or any of: ${Object.keys(SECTIONS).join(' ')}`)

const versions = `Bun ${process.versions.bun}, Node ${run('node', ['-p', 'process.versions.node']).trim()}`
const machine = `Measured on ${process.platform}-${process.arch}, ${cpus().length} cores of ${cpus()[0]?.model.trim()}, with ${versions}.`
const stage = await setStage(args.includes('--quick') ? 0.2 : 1)
let missed = 0

console.log(machine)
if (args.includes('--write')) rewrite('machine', machine)
for (const [name, section] of Object.entries(SECTIONS)) {
  if (named.length > 0 && !named.includes(name)) continue
  // An idle program may have left the page cache, and all must be timed in the same state.
  for (const file of [BINARY, PORTABLE_BINARY, stage.floor.argv[0] as string]) rewriteAtOnce(file)
  const text = await section(stage)
  console.log(`\n## ${name}\n\n${text}`)
  if (args.includes('--write')) rewrite(name, text)
  missed += text.split(MISSED).length - 1
}
console.log(`\nFigures over a limit: ${missed}`)
process.exit(0)
