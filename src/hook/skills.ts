import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { realpath } from '../base/disk.ts'
import { isFields } from '../base/event.ts'
import { attempt, readStart } from '../base/files.ts'
import { isAtOrInside } from '../base/paths.ts'
import type { Place } from '../base/world.ts'
import { pathFrom } from '../rules/load/groups.ts'
import { parsedStore } from '../rules/load/parse-cache.ts'

const MAX_DESCRIPTION_CHARS = 1024
const MAX_FRONT_MATTER_BYTES = 20_000

/** A skill's folder name and front matter. */
type Source = [folder: string, frontMatter: string]

function sourcesIn(dir: string, confinedTo: string | undefined): Source[] {
  return (attempt(() => readdirSync(dir).sort()) ?? []).flatMap((folder): Source[] => {
    const file = join(dir, folder, 'SKILL.md')
    const text =
      confinedTo && !isAtOrInside(realpath(file), confinedTo) ? undefined : readStart(file, MAX_FRONT_MATTER_BYTES)
    return text === undefined ? [] : [[folder, text.match(/^\uFEFF?\s*---[ \t]*\r?\n(.*?)\r?\n---/s)?.[1] ?? '']]
  })
}

async function describe(sources: string): Promise<Record<string, string>> {
  const { parseDocument } = await import('yaml')
  const skills = (JSON.parse(sources) as Source[]).map(([folder, frontMatter]) => {
    const document = parseDocument(frontMatter, { schema: 'failsafe' })
    const parsed = document.errors.length === 0 ? attempt(() => document.toJS()) : undefined
    // Hosts accept an unquoted `description: Use when: …`, which is not YAML.
    const field = (key: string) =>
      String((isFields(parsed) ? parsed[key] : frontMatter.match(`(?:^|\n)${key}:(.*)`)?.[1]) ?? '').trim()
    const name = field('name') || folder
    return [name, (field('description') || name).slice(0, MAX_DESCRIPTION_CHARS)].map((text) => text.toWellFormed())
  })
  return Object.fromEntries(skills)
}

/** The name and description of each `DIR/NAME/SKILL.md`. With `remembers`, parsing is skipped while they are unchanged. */
export function readSkills(dirs: string[], confinedTo: string | undefined, place: Place, remembers: boolean) {
  const folders = dirs.map((dir) => pathFrom(confinedTo ?? place.root, dir, place.home))
  const sources = JSON.stringify(folders.flatMap((folder) => sourcesIn(folder, confinedTo)))
  if (sources === '[]') return Promise.resolve({})
  return remembers
    ? parsedStore<Record<string, string>>(place.home, `skills ${folders}`).parsed(sources, describe)
    : describe(sources)
}
