import type { BaseIssue } from 'valibot'
import { didYouMean, nearest } from '../../base/suggest.ts'
import type { Location, Problem } from './document.ts'
import { keysAt } from './schema.ts'

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  boolean: 'true or false',
  Array: 'a list',
  Object: 'a mapping',
}

// Words that other guards use for what we call otherwise.
const OUR_WORD: Record<string, string> = {
  block: 'deny',
  action: 'then',
  reason: 'message',
  matcher: 'tools',
  if: 'when',
  name: 'id',
}

function suggestion(word: string, known: string[]): string {
  const ours = Object.hasOwn(OUR_WORD, word) ? OUR_WORD[word] : undefined
  return didYouMean(ours && known.includes(ours) ? ours : word, known)
}

function kindOf(value: unknown): string {
  if (value === null) return 'empty'
  if (Array.isArray(value)) return 'a list'
  return typeof value === 'object' ? 'a mapping' : JSON.stringify(value)
}

function subjectAt(location: Location, name: string): string {
  if (location.length === 0) return name
  return typeof location.at(-1) === 'number' ? `each item of "${name}"` : `"${name}"`
}

function describe(issue: BaseIssue<unknown>, outer: Location): Problem[] {
  const location = [...outer, ...(issue.path ?? []).map((step) => step.key as string | number)]
  const name = String(location.findLast((step) => typeof step === 'string') ?? 'the file')
  const subject = subjectAt(location, name)
  const problem = (message: string, key = false): Problem[] => [{ location, message, key }]

  if (issue.type === 'union') {
    const inner = issue.issues ?? []
    const telling = inner.filter(
      (it) => it.path || it.kind === 'validation' || (it.type === 'picklist' && typeof it.input === 'string'),
    )
    if (telling.length > 0) return telling.flatMap((it) => describe(it, location))
  }
  if (issue.expected === 'never')
    return problem(`unknown key "${name}".${suggestion(name, keysAt(location.slice(0, -1)))}`, true)
  if (issue.input === undefined) return problem(`"${name}" is missing`)
  if (issue.kind === 'validation') return problem(`${subject} ${issue.message}`)

  const options = [...new Set(issue.expected?.match(/(?<=")\w+(?=")/g))]
  if (options.length > 0 && typeof issue.input === 'string') {
    return problem(`unknown ${name === 'then' ? 'action' : name} "${issue.input}".${suggestion(issue.input, options)}`)
  }
  if (name === 'run' && typeof issue.input === 'string') {
    return problem(`"run" is a list of arguments, such as [npm, test]. For a shell, write [sh, -c, "…"]`)
  }
  const kinds = (issue.expected?.match(/(?<!")\b\w+\b(?!")/g) ?? []).map((kind) => KINDS[kind] ?? kind)
  const wanted = [...(options.length > 0 ? [`a name such as ${options[0]}`] : []), ...new Set(kinds)].join(' or ')
  return problem(`${subject} must be ${wanted}, but is ${kindOf(issue.input)}`)
}

/** The schema's findings in a rule author's terms. */
export function schemaProblems(issues: BaseIssue<unknown>[]): Problem[] {
  const problems = issues.flatMap((issue) => describe(issue, []))
  // A misspelt key is one slip, not also a missing key.
  const meant = problems
    .filter((it) => it.key)
    .map(({ location }) =>
      [...location.slice(0, -1), nearest(String(location.at(-1)), keysAt(location.slice(0, -1)))].join(),
    )
  return problems.filter((it) => it.key || !meant.includes(it.location.join()))
}
