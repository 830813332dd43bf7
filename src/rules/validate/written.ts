import { createHash } from 'node:crypto'
import type { Fields } from '../../base/event.ts'
import { SELECTOR_KEYS, type Selectors } from '../language/rule.ts'
import type { WrittenRule } from './schema.ts'

// Users' stored trust rests on this file: for the same text it must give the same pin in every release.
// Whatever is worked out from a rule belongs in its compilation instead.

/** Names a part by its content, whatever the order of its keys. */
export function pinOf(part: object): string {
  const entries = Object.entries(part).filter(([, value]) => value !== undefined)
  entries.sort(([a], [b]) => (a < b ? -1 : 1))
  return createHash('sha256').update(JSON.stringify(entries)).digest('hex')
}

export function selectorLists(written: Partial<Record<keyof Selectors, string | string[]>>): Selectors {
  return Object.fromEntries(SELECTOR_KEYS.flatMap((key) => (written[key] ? [[key, [written[key]].flat()]] : [])))
}

/** No tool's name has a space or comma, or ends in a run of underscores, so these can only mean one thing. */
const toolsRegex = (tools: string): string =>
  tools
    .trim()
    .replace(/\s*(?:[|｜，、]|,(?![\d}]))\s*/g, '|')
    .replaceAll('__*', '__.*')

function plainQuestion({ description: _, ...question }: NonNullable<WrittenRule['questions']>[string]): object {
  if (question.type !== 'choice') return question
  const skills = question.skills ? { skills: [question.skills].flat() } : {}
  return { ...question, criteria: question.criteria ?? {}, ...skills }
}

/** What the user wrote that bears on what a rule does, with each key in one form. It is itself a valid rule. */
export function contentOf(written: WrittenRule): Fields {
  const { id: _id, description: _description, examples: _examples, event, tools, questions = {}, ...plain } = written
  const content: Fields = { event: [event].flat(), ...plain, ...selectorLists(written) }
  if (written.reaches) content.reaches = [written.reaches].flat()
  if (tools && tools !== '*') content.tools = toolsRegex([tools].flat().join('|'))
  const asked = Object.entries(questions).map(([name, question]) => [name, plainQuestion(question)])
  if (asked.length > 0) content.questions = Object.fromEntries(asked)
  return content
}
