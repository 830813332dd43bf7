import { parse } from 'jsonc-parser'
import { type Finding, fail } from './finding.ts'
import { settingsOfEach } from './settings-file.ts'
import type { Machine } from './setup.ts'

/** A failure if the first of these settings files to mention `disableAllHooks` turns it on. */
export function disabledByFiles(...files: string[]): Finding[] {
  const layers = settingsOfEach<{ disableAllHooks: unknown }>(files, parse)
  const decider = layers.find((layer) => layer.disableAllHooks !== undefined)
  if (!decider?.disableAllHooks) return []
  return [fail(`${decider.file} switches all hooks off`, 'Remove "disableAllHooks" from it.')]
}

/** Whether a variable or setting is switched on. */
export const isOn = (value: unknown): boolean => /^(1|true|yes|on)$/i.test(String(value))

/** A failure for each of these variables that is on. */
export const disabledByVariables = ({ env }: Machine, ...names: string[]): Finding[] =>
  names.filter((name) => isOn(env[name])).map((name) => fail(`${name} switches all hooks off`, `Unset ${name}.`))
