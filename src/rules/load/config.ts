import { resolve } from 'node:path'
import { PACKS } from '../../packs/compiled.ts'
import { MODEL_RULE_IDS, PACK_RULE_IDS } from '../../packs/compiled-examples.ts'
import type { Config } from '../language/rule.ts'
import { parseRules } from '../validate/parse.ts'
import { readRuleFile } from '../validate/read.ts'

/** Validates rules given as YAML or JSON text, or as a value. Throws an error with `path:line:column`. */
export function parseConfig(rules: string | object, path = 'hooks.yaml'): Config {
  const text = typeof rules === 'string' ? rules : JSON.stringify(rules, null, 2)
  return parseRules(text, path, { packs: Object.keys(PACKS), ruleIds: PACK_RULE_IDS, modelRuleIds: MODEL_RULE_IDS })
}

/** Reads and validates one rule file. */
export function loadConfigFile(path: string): Config {
  return parseConfig(readRuleFile(resolve(path)), resolve(path))
}
