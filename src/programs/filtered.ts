// The secrets that are left in a stream once a text program has been through it.
import { type Excerpt, holdsSecret, type LineFilter } from '../secrets/excerpt.ts'
import { ENVIRONMENT, narrow } from '../secrets/filtering.ts'
import type { Shell } from './spec.ts'
import { fromAll, originMask, unknown, type Value } from './value.ts'

type Shown = Pick<Value, 'from' | 'excerpts'>

function excerptsIn({ excerpts, from }: Value, shell: Pick<Shell, 'variables'>): Excerpt[] | undefined {
  if (excerpts || from & originMask('secret-text')) return excerpts
  return from & originMask('environment') ? shell.variables() : []
}

/** The origins of some inputs, with those of secrets as their excerpts now have it. */
function originsLeft(inputs: Value[], excerpts: Excerpt[]): number {
  const holding = excerpts.filter(holdsSecret)
  const isOfFile = ({ path }: Excerpt) => path !== ENVIRONMENT
  let from = fromAll(inputs) & ~originMask('secret-text')
  if (holding.some(isOfFile)) from |= originMask('secret-text')
  if (holding.length === 0) from &= ~originMask('environment')
  // A plain setting that is looked up may go into a URL. A whole file is never sent, whatever it holds.
  if (holding.length === 0 && excerpts.every(({ isPicked }) => isPicked)) from &= ~originMask('secret-file')
  return from
}

/** Keeps any later filter from vouching for a value. */
export function takeExcerpts(value: Value): void {
  if (value.excerpts) value.excerpts = undefined
}

/** What a filter leaves of some inputs. It is only made if they may hold secrets. */
export function filtered(inputs: Value[], make: () => LineFilter | undefined, shell: Pick<Shell, 'variables'>): Shown {
  const from = fromAll(inputs)
  const secrets = originMask('secret-text', 'secret-value', 'environment')
  const filter = from & secrets || inputs.some(({ excerpts }) => excerpts?.length) ? make() : undefined
  if (!filter) return { from }
  const each = inputs.map((input) => excerptsIn(input, shell))
  // A stream can have a second reader, which does not get what this one has left.
  for (const input of inputs) takeExcerpts(input)
  const excerpts = each.flatMap((list) => list ?? [])
  const isFollowed = excerpts.map((excerpt) => narrow(excerpt, filter)).every(Boolean)
  const hidden = filter.showsNoValues ? originMask('secret-value') : 0
  if (each.includes(undefined) || excerpts.length === 0) return { from: from & ~hidden }
  return { from: originsLeft(inputs, excerpts) & ~hidden, excerpts: isFollowed ? excerpts : undefined }
}

/** Notes that settings are only counted, dropped or put back in their files, and gives an output with none of them. */
export function unshown(inputs: Value[]): Value {
  for (const excerpt of inputs.flatMap(({ excerpts = [] }) => excerpts))
    if (excerpt.lines || excerpt.isUnseenEnv) Object.assign(excerpt, { lines: [], isUnsearched: false })
  for (const input of inputs) takeExcerpts(input)
  return unknown()
}
