import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { REPO } from './machine.ts'

const FOLDER = join(REPO, 'test/packs/cases')

/** The actions that are right for each word that can open a case's line. */
export const EXPECTED: Record<string, (string | undefined)[]> = {
  deny: ['deny'],
  stop: ['ask', 'deny'],
  pass: [undefined, 'allow'],
  approve: ['allow'],
  unapproved: [undefined, 'ask', 'deny'],
}

export const CASE_FILES = readdirSync(FOLDER).map((name) => name.replace('.txt', ''))

/** A line is one of those words and a command, with ⏎ for a line break. They are model-labelled, and only ever data. */
export function casesIn(name: string): { expected: string; command: string }[] {
  const lines = readFileSync(join(FOLDER, `${name}.txt`), 'utf8').split(/\r?\n/)
  return lines
    .filter((line) => line && !line.startsWith('#'))
    .map((line) => {
      const [expected = '', ...words] = line.split(' ')
      return { expected, command: words.join(' ').replaceAll('⏎', '\n') }
    })
}
