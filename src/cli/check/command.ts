import { accessSync, constants, existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { isFolder } from '../../base/disk.ts'
import { succeeds } from '../../base/files.ts'
import { mask } from '../../secrets/mask.ts'
import { defineCommand, type Given, repeated, toggle, valued } from '../command.ts'
import { HOSTS, hostNamed } from '../hosts.ts'
import { hostFallbacks } from '../runner/fallbacks.ts'
import { fileArgument, layersHere } from '../runner/rules.ts'
import { groupedRules } from '../runner/run-case.ts'
import { print, printJson } from '../terminal/text.ts'
import { notesOn } from './notes.ts'
import { departuresView, filesView, notesView } from './view.ts'

const FLAGS = {
  config: valued('FILE', 'the same as FILE'),
  host: repeated('NAME', 'report on this host only; may be repeated'),
  json: toggle('print the findings as JSON'),
}

/** The hook stays quiet when it cannot log, so this is where the user learns of it. */
function isWritable(log: string): boolean {
  let path = log
  while (!existsSync(path) && path !== dirname(path)) path = dirname(path)
  // The log itself must be a file, and what exists of its path so far must be a folder.
  return isFolder(path) === (path !== log) && succeeds(() => accessSync(path, constants.W_OK))
}

async function run(flags: Given<typeof FLAGS>, positionals: string[]): Promise<number> {
  const hosts = flags.host?.map(hostNamed) ?? HOSTS
  const config = fileArgument(flags.config, positionals[0])
  const layers = await layersHere({ config, reached: 'all' })
  const unwritable = layers.logs.filter((log) => !isWritable(log))
  const isOk = layers.problems.length === 0 && unwritable.length === 0
  const departures = layers.problems.length > 0 ? [] : await hostFallbacks(groupedRules(layers.groups), hosts)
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

export const command = defineCommand({
  summary: 'validate the rules',
  usage: ['check [FILE] [options]'],
  about: `Validates the rules in force here, or one file. Lists the parts that await
trust, rules that may not do what you meant, and what each host does in place
of an action that it cannot take.
Exits 1 if a file does not load or a log cannot be written.`,
  flags: FLAGS,
  operands: 1,
  agent: 'may',
  run,
})
