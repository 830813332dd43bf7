// `docker compose config` prints the compose files with their variables and env files filled in.
import { isFile } from '../base/disk.ts'
import { absolute } from '../base/paths.ts'
import type { Arguments } from './arguments.ts'
import { filtered } from './filtered.ts'
import { searching } from './line-filters.ts'
import { composeFiles } from './mounts.ts'
import type { Shell } from './spec.ts'
import { fromAll, known, originMask, textsOf, unknown, type Value } from './value.ts'

const NO_VALUES = '-q --quiet --services --volumes --networks --profiles --images --hash'

/** The names after each `env_file:`, on its line or in the list below it. */
const envFilesIn = (text: string): string[] =>
  (text.match(/(?<=env_file:).*(?:\n *- .*)*/g) ?? []).flatMap((list) => list.match(/[\w./][\w./-]*/g) ?? [])

export function composeConfig(call: Arguments, shell: Shell): Value {
  if (call.has(NO_VALUES)) return unknown()
  const { folder, texts } = composeFiles(call, shell.cwd)
  const text = texts.join('\n').replace(/(^|[ \t])#.*/gm, '')
  const read = (names: string[]) =>
    names
      .map((name) => absolute(name, folder))
      .filter(isFile)
      .map((path) => shell.read(known(path)))
  const names = call.has('--no-interpolate') ? [] : (text.match(/(?<=\$\{?)[A-Za-z_]\w*/g) ?? [])
  const given = textsOf(call.values('--env-file'))
  const settings = names.length > 0 ? read(given.length > 0 ? given : ['.env']) : []
  const patterns = names.map((name) => `${name}=`)
  const used = filtered(settings, () => searching({ patterns, dialect: 'fixed' }), shell)
  const whole = read(envFilesIn(text))
  const exported = names.filter((name) => shell.environment[name]).map((name) => shell.variable(name))
  return {
    ...unknown(used.from | fromAll(whole) | (fromAll(exported) & originMask('secret-value'))),
    excerpts: [used, ...whole].flatMap(({ excerpts = [] }) => excerpts),
  }
}
