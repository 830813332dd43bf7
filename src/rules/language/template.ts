import { basename, dirname, relative, resolve } from 'node:path'
import { isFields } from '../../base/event.ts'
import { mask } from '../../secrets/mask.ts'
import { type Lookup, UNKNOWN } from './expression.ts'

/** One `{{name.key | filter}}`. */
export interface Placeholder {
  text: string
  path: string[]
  filters: string[]
}

/** Where a template gets its values. */
export interface TemplateScope {
  lookup: Lookup
  cwd: string
  root: string
  home: string
}

export const FILTERS: Record<string, (path: string, scope: TemplateScope) => string> = {
  basename: (path) => basename(path),
  dirname: (path) => dirname(path),
  // A path outside the project loses its leading `..`, so that a prefix always contains it.
  relative: (path, { root, cwd }) => relative(root, resolve(cwd, path)).replace(/^(?:\.\.(?:[\\/]|$))+/, '') || '.',
}

// Text such as Go's `{{.Name}}` or JSON's `{{"a":1}}` names nothing, and stays as it is.
const PLACEHOLDER = /\{\{\s*([\w\u0080-\uffff][^{}\n]{0,300})\}\}/g

function read(text: string, inside: string): Placeholder {
  const [name = '', ...filters] = inside.split('|').map((part) => part.trim())
  const keys = name.match(/"[^"]*"|'[^']*'|[^.[\]]+/g) ?? []
  return { text, path: keys.map((key) => (/^["']/.test(key) ? key.slice(1, -1) : key)), filters }
}

/** Every placeholder in a template of any shape. */
export function placeholdersIn(template: unknown): Placeholder[] {
  if (typeof template === 'string') return [...template.matchAll(PLACEHOLDER)].map((it) => read(it[0], it[1] as string))
  return typeof template === 'object' && template ? Object.values(template).flatMap(placeholdersIn) : []
}

/** The placeholder that a string consists of, if it is exactly one. */
export function solePlaceholder(template: string): Placeholder | undefined {
  const [first] = placeholdersIn(template)
  return first?.text === template.trim() ? first : undefined
}

/** A variable's name may be all that shows it to be a secret, and the filled text no longer has that. */
function maskedIfVariable([name, fact, variable = '']: string[], value: unknown): unknown {
  return name === 'call' && fact === 'env' ? Object.values(mask({ [variable]: value }))[0] : value
}

export function valueOfPlaceholder({ path, filters }: Placeholder, scope: TemplateScope): unknown {
  const filtered = (value: unknown): unknown =>
    typeof value === 'string' ? filters.reduce((text, name) => FILTERS[name]?.(text, scope) ?? text, value) : value
  const value = maskedIfVariable(path, scope.lookup(path))
  return Array.isArray(value) ? value.map(filtered) : filtered(value)
}

/** A value as a person would read it. */
export function shown(value: unknown): string {
  if (value === UNKNOWN) return 'unknown'
  if (typeof value === 'number') return Number.isInteger(value) ? String(value) : value.toFixed(2)
  if (Array.isArray(value) && !value.some(isFields)) return value.map(shown).join(', ')
  if (value === null) return ''
  return typeof value === 'string' ? value : JSON.stringify(value)
}

/** Fills a string. What is filled in is never read as a template again. */
export function renderText(
  template: string,
  scope: TemplateScope,
  show: (value: unknown, placeholder: Placeholder) => string = shown,
): string {
  if (!template.includes('{{')) return template
  return template.replace(PLACEHOLDER, (text, inside: string) => {
    const placeholder = read(text, inside)
    return show(valueOfPlaceholder(placeholder, scope), placeholder)
  })
}

/** A copy of a JSON value with each of its strings changed. */
export function mapStrings(value: unknown, change: (text: string) => unknown): unknown {
  if (typeof value === 'string') return change(value)
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change))
  if (!isFields(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)]))
}

/** Fills a template of any shape. A string that is one placeholder keeps the value's type. */
export function renderValue(template: unknown, scope: TemplateScope, show = shown): unknown {
  return mapStrings(template, (text) => {
    const sole = solePlaceholder(text)
    const value = sole ? valueOfPlaceholder(sole, scope) : renderText(text, scope, show)
    return value === UNKNOWN ? null : value
  })
}
