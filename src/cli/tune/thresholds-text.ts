// Edits the `thresholds` setting in a rule file's text, and leaves every other byte.
import { isDeepStrictEqual } from 'node:util'
import { isMap } from 'yaml'
import { attempt } from '../../base/files.ts'
import { parseYaml } from '../../install/yaml-hooks.ts'
import {
  indentOf,
  settingIn,
  withFlowItem,
  withLineAfter,
  withLineUnder,
  withReplaced,
  withSetting,
} from '../../install/yaml-text.ts'

function withThreshold(text: string, id: string, value: number): string {
  const root = parseYaml(text).contents
  const line = `${id}: ${value}`
  const setting = settingIn(root, 'thresholds')
  if (!setting) return withSetting(text, root, 'thresholds', { line, json: JSON.stringify({ [id]: value }) })
  const map = setting.value
  if (!isMap(map)) return withLineUnder(text, setting, line)
  const old = map.get(id, true)
  if (old) return withReplaced(text, old, String(value))
  // JSON suits a YAML file too.
  if (map.flow) return withFlowItem(text, map, `"${id}": ${value}`)
  return withLineAfter(text, map.items.at(-1)?.value, indentOf(text, map) + line)
}

/** The text with these thresholds, or nothing if its layout or aliases do not allow just that change. */
export function withThresholdsSetting(text: string, values: Record<string, number>): string | undefined {
  return attempt(() => {
    const edited = Object.entries(values).reduce((last, [id, value]) => withThreshold(last, id, value), text)
    const before = parseYaml(text).toJS()
    const wanted = { ...before, thresholds: { ...before?.thresholds, ...values } }
    return isDeepStrictEqual(parseYaml(edited).toJS(), wanted) ? edited : undefined
  })
}
