import { parse } from 'jsonc-parser'
import { settingsIn } from './settings-file.ts'
import type { Finding, Site } from './setup.ts'

/** A failure if the first of these settings files to mention `disableAllHooks` turns it on. */
export function disabledByFiles(...files: string[]): Finding[] {
  const layers = files.map((file) => ({ file, ...settingsIn<{ disableAllHooks: unknown }>(file, parse) }))
  const decider = layers.find((layer) => layer.disableAllHooks !== undefined)
  if (!decider?.disableAllHooks) return []
  return [{ level: 'fail', text: `${decider.file} switches all hooks off`, fix: 'Remove "disableAllHooks" from it.' }]
}

/** A failure for each of these variables that is on. */
export const disabledByVariables = ({ env }: Site, ...names: string[]): Finding[] =>
  names
    .filter((name) => /^(1|true|yes|on)$/i.test(env[name] ?? ''))
    .map((name) => ({ level: 'fail', text: `${name} switches all hooks off`, fix: `Unset ${name}.` }))
