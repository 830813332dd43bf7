// Reads a justfile into its variables and recipes. Expressions are kept as tokens.
import { absolute } from '../base/paths.ts'
import { folderOf, type Surroundings, type TextFile } from './step.ts'

const MAX_IMPORTS = 32
const TOKEN =
  /'''[\s\S]*?'''|"""[\s\S]*?"""|```[\s\S]*?```|'[^']*'|"(?:[^"\\]|\\.)*"|`[^`]*`|#.*|[\w-]+|:=|&&|[=!]=|\\\n|\S|\n/y

export interface Written {
  path: string
  line: number
}

export interface Parameter {
  name: string
  fallback?: string[]
  isVariadic: boolean
  isExported: boolean
}

export interface Recipe extends Written {
  parameters: Parameter[]
  /** The tokens after the colon. */
  dependencies: string[]
  attributes: string[]
  body: (Written & { text: string })[]
}

export interface Justfile {
  variables: Map<string, Written & { tokens: string[]; isExported: boolean }>
  recipes: Map<string, Recipe>
  aliases: Map<string, string>
  settings: Map<string, string>
  /** The files that each module may be in. */
  modules: Map<string, string[]>
  imported: Set<string>
}

export const isQuoted = (token = ''): boolean => token.length > 1 && `'"\``.includes(token[0] as string)

export function unquoted(token: string): string {
  const width = token.length >= 6 && token[1] === token[0] ? 3 : 1
  const text = token.slice(width, -width)
  return token[0] === '"' ? text.replace(/\\(["\\])/g, '$1') : text
}

/** The tokens from `start` to the end of the line, or of the brackets that span it, and where they end. */
export function tokensFrom(text: string, start = 0): { tokens: string[]; end: number } {
  const tokens: string[] = []
  let [end, depth] = [start, 0]
  while (end < text.length) {
    TOKEN.lastIndex = end
    const token = TOKEN.exec(text)?.[0] ?? ' '
    end += token.length
    if (token === '\n' && depth <= 0) break
    if ('([{'.includes(token)) depth++
    if (')]}'.includes(token)) depth--
    if (token.trim() && token[0] !== '#' && token[0] !== '\\') tokens.push(token)
  }
  return { tokens, end }
}

/** Takes one token from the front or, after an opening bracket, all up to the one that closes it. */
export function takeGroup(tokens: string[]): string[] {
  let depth = 0
  const last = tokens.findIndex((token) => {
    if (token === '(' || token === '{') depth++
    if (token === ')' || token === '}') depth--
    return depth <= 0
  })
  return tokens.splice(0, last < 0 ? tokens.length : last + 1)
}

/** Takes the parameters, and the colon after them. */
function takeParameters(tokens: string[]): Parameter[] {
  const parameters: Parameter[] = []
  let marks = ''
  for (let token = tokens.shift(); token !== undefined && token !== ':'; token = tokens.shift()) {
    const last = parameters.at(-1)
    if ('+*$'.includes(token)) marks += token
    else if (token === '=' && last)
      last.fallback = [...takeGroup(tokens), ...(tokens[0] === '(' ? takeGroup(tokens) : [])]
    else {
      parameters.push({ name: token, isVariadic: /[+*]/.test(marks), isExported: marks.includes('$') })
      marks = ''
    }
  }
  return parameters
}

/** Follows a line that starts no recipe, and gives whether it was one. */
function followDeclaration(justfile: Justfile, tokens: string[], at: Written, around: Surroundings): boolean {
  const [keyword = '', name = ''] = tokens.filter((token) => token !== '?')
  const equals = tokens.indexOf(':=')
  const folder = folderOf(at.path)
  const named = tokens.filter(isQuoted).map((token) => absolute(unquoted(token), folder))
  if (equals < 0 && tokens.includes(':')) return false
  if (keyword === 'set' && equals !== 1) justfile.settings.set(name, tokens[3] ?? 'true')
  else if (keyword === 'alias' && equals === 2) justfile.aliases.set(name, tokens[3] ?? '')
  else if (equals > 0)
    justfile.variables.set(tokens[equals - 1] as string, {
      ...at,
      tokens: tokens.slice(equals + 1),
      isExported: equals > 1,
    })
  else if (keyword === 'mod')
    justfile.modules.set(name, [
      ...named,
      ...['.just', '/mod.just', '/justfile'].map((end) => `${folder}/${name}${end}`),
    ])
  else if (
    keyword === 'import' &&
    named[0] &&
    !justfile.imported.has(named[0]) &&
    justfile.imported.size < MAX_IMPORTS
  ) {
    const file = around.open(named[0])
    if (file) readJustfile(file, around, justfile)
  }
  return true
}

const newJustfile = (): Justfile => ({
  variables: new Map(),
  recipes: new Map(),
  aliases: new Map(),
  settings: new Map(),
  modules: new Map(),
  imported: new Set(),
})

export function readJustfile({ path, text }: TextFile, around: Surroundings, justfile = newJustfile()): Justfile {
  justfile.imported.add(path)
  let recipe: Recipe | undefined
  let attributes: string[] = []
  for (let start = 0, line = 1; start < text.length; ) {
    const isBody = recipe !== undefined && ' \t\n'.includes(text[start] as string)
    const { tokens, end } = isBody
      ? { tokens: [], end: text.indexOf('\n', start) + 1 || text.length }
      : tokensFrom(text, start)
    const source = text.slice(start, end)
    if (isBody) recipe?.body.push({ path, line, text: source.trimEnd() })
    else if (tokens[0] === '[') attributes = attributes.concat(tokens)
    else if (tokens.length > 0) {
      recipe = undefined
      if (!followDeclaration(justfile, tokens, { path, line }, around)) {
        const [name = '', ...rest] = tokens.slice(tokens[0] === '@' ? 1 : 0)
        recipe = { path, line, parameters: takeParameters(rest), dependencies: rest, attributes, body: [] }
        if (!attributes.includes('windows') || !justfile.recipes.has(name)) justfile.recipes.set(name, recipe)
      }
      attributes = []
    }
    line += source.split('\n').length - 1
    start = end
  }
  return justfile
}
