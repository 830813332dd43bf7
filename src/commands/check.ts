import { accessSync, constants, existsSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { departuresOf } from '../cases/fallbacks.ts'
import { notesOn } from '../cases/notes.ts'
import { CONFIG_FLAG, fileArgument, layersHere } from '../cases/rules.ts'
import { groupedRules } from '../cases/run.ts'
import { HOSTS, hostNamed } from '../hosts/index.ts'
import { mask } from '../secrets/mask.ts'
import { attempt } from '../store/files.ts'
import { print, printJson } from '../terminal/text.ts'
import { departuresView, filesView, notesView } from '../views/check.ts'
import { parseUsage } from './command.ts'

export const help = `Usage: xiangxin-hook check [FILE] [options]

Validates the rules in force here, or one file. Lists the parts that await
trust, rules that may not do what you meant, and what each host does in place
of an action that it cannot take.
Exits 1 if a file does not load or a log cannot be written.

  --config FILE  the same as FILE
  --host NAME    report on this host only; may be repeated
  --json         print the findings as JSON`

const FLAGS = { ...CONFIG_FLAG, host: { type: 'string', multiple: true }, json: { type: 'boolean' } } as const

/** The hook stays quiet when it cannot log, so this is where the user learns of it. */
function isWritable(log: string): boolean {
  let path = log
  while (!existsSync(path) && path !== dirname(path)) path = dirname(path)
  return (
    statSync(path).isDirectory() === (path !== log) && attempt(() => accessSync(path, constants.W_OK) ?? true) === true
  )
}

export async function run(args: string[]): Promise<number> {
  const { values: flags, positionals } = parseUsage(args, FLAGS, 1)
  const hosts = flags.host?.map(hostNamed) ?? HOSTS
  const config = fileArgument(flags.config, positionals[0])
  const layers = await layersHere({ config })
  const unwritable = layers.logs.filter((log) => !isWritable(log))
  const isOk = layers.problems.length === 0 && unwritable.length === 0
  const departures = layers.problems.length > 0 ? [] : await departuresOf(groupedRules(layers.groups), hosts)
  const notes = mask(await notesOn(layers, config !== undefined))
  if (flags.json) {
    printJson({
      ok: isOk,
      files: layers.files,
      groups: layers.groups.map(({ source, origin, rules }) => ({ source, origin, rules: rules.map(({ id }) => id) })),
      errors: mask(layers.problems).map(({ file, message, hasFallback }) => ({
        file,
        message,
        last_good_in_force: hasFallback,
      })),
      unwritable_logs: unwritable,
      awaiting_trust: layers.waiting.map(({ file, name, hasFallback }) => ({
        file,
        part: name,
        last_trusted_in_force: hasFallback,
      })),
      notes,
      fallbacks: departures.map((it) => ({ ...it, rules: it.rules.map(({ rule }) => rule.id) })),
    })
  } else {
    print(
      ...filesView(layers, unwritable, config !== undefined),
      ...notesView(notes, layers.place.home),
      ...departuresView(departures, !flags.host),
    )
  }
  return isOk ? 0 : 1
}
