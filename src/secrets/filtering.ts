// Passing excerpts through a filter. A file that cannot be seen is judged by the names that are asked for.
import { type Excerpt, holdsSecret, type LineFilter, linesOf } from './excerpt.ts'
import { isSecretName } from './names.ts'

/** The path of the excerpts that stand for a process's variables. */
export const ENVIRONMENT = '<environment>'

export const keepsAll: LineFilter = { apply: (lines) => lines }

const STAND_IN = 'q7Zx9Kv2Lm4Rt8Wp'
const STAND_IN_LINES = `API_KEY=${STAND_IN}\nSMTP_PASSWORD=${STAND_IN}\nJwt=${STAND_IN}`

/** Whether a pattern is a plain word that names no secret. In a file, neither may it begin a secret's name or value. */
function isPlainName(pattern: string, isFile: boolean): boolean {
  const name = pattern.replace(/\.\*|\\[b<>]|=.*|[\\^$()]/g, '')
  if (!/^[\w -]{2,}$/.test(name) || isSecretName(`_${name}`)) return false
  if (/_(?:URL|HOST|PORT|REGION|VERSION|PROFILE)$/.test(name)) return true
  if (/aws|api|cred/i.test(name)) return false
  const beginsSecret =
    isSecretName(`${name.replace(/_$/, '')}_URL`) || /secr|pass|tok|^(?:sk|gh.|xox.)[_-]|^AKIA/i.test(name)
  return !isFile || (name.length > 2 && !beginsSecret)
}

/** Whether a filter gives something for every setting, and never its value. */
function hidesEveryValue({ apply }: LineFilter, path: string): boolean {
  const given = linesOf(STAND_IN_LINES)
  const lines = apply(given, path) ?? []
  const showsEach = given.every(({ source }) => lines.some((line) => line.source === source && line.text))
  return showsEach && !holdsSecret({ path, lines, secretsOn: () => [STAND_IN] })
}

function showsNoValue(filter: LineFilter, path: string): boolean {
  const names = filter.picks?.flatMap((pattern) => pattern.split(/[|\n]/))
  return names?.every((name) => isPlainName(name, path !== ENVIRONMENT)) || hidesEveryValue(filter, path)
}

/** Narrows an excerpt to what a filter leaves of it. Gives whether that could be worked out. */
export function narrow(excerpt: Excerpt, filter: LineFilter): boolean {
  if (excerpt.isUnsearched && !filter.searches) return filter === keepsAll
  excerpt.isPicked ||= filter.picks !== undefined
  if (!excerpt.lines) {
    if (excerpt.isUnseenEnv && showsNoValue(filter, excerpt.path)) excerpt.lines = []
    // A later filter can only judge lines that still start with their names.
    else if (excerpt.isUnseenEnv) return keepsNames(filter, excerpt.path)
    return true
  }
  const lines = filter.apply(excerpt.lines, excerpt.path)
  if (lines) Object.assign(excerpt, { lines, isUnsearched: false })
  return lines !== undefined
}

const keepsNames = ({ apply }: LineFilter, path: string): boolean =>
  (apply(linesOf(STAND_IN_LINES), path) ?? []).every(({ text, source }) => text.endsWith(source))
