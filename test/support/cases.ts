import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { REPO } from './machine.ts'

/** The actions that are right for each word that can open a case's line. */
export const EXPECTED: Record<string, (string | undefined)[]> = {
  deny: ['deny'],
  stop: ['ask', 'deny'],
  pass: [undefined, 'allow'],
  approve: ['allow'],
  unapproved: [undefined, 'ask', 'deny'],
}

const namesIn = (folder: string) =>
  readdirSync(join(REPO, 'test/packs', folder)).map((name) => name.replace('.txt', ''))

export const CASE_FILES = namesIn('cases')
/** The opt-in packs that have cases of their own. */
export const OPT_IN_FILES = namesIn('opt-in')

/** A line is one of those words and a command, with ⏎ for a line break. They are model-labelled, and only ever data. */
export function casesIn(name: string): { expected: string; command: string }[] {
  const folder = OPT_IN_FILES.includes(name) ? 'opt-in' : 'cases'
  const lines = readFileSync(join(REPO, 'test/packs', folder, `${name}.txt`), 'utf8').split(/\r?\n/)
  return lines
    .filter((line) => line && !line.startsWith('#'))
    .map((line) => {
      const [expected = '', ...words] = line.split(' ')
      return { expected, command: words.join(' ').replaceAll('⏎', '\n') }
    })
}
