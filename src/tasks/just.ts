// What just would run for some recipes. Only strings and plain variables are worked out: any other value is unknown.
import { absolute } from '../base/paths.ts'
import {
  folderOf,
  linesIn,
  MAX_STEPS,
  MAX_TASK_DEPTH,
  type Passage,
  type Step,
  type TaskSurroundings,
  type TextFile,
  UNKNOWN_WORD,
} from './step.ts'

const MAX_IMPORTS = 32
const DECLARATION = /^(?:(export|set|alias)\s+)?([\w-]+)\s*:=\s*(.*)/s
const HEADER = /^@?([\w-]+)(?![\w-])((?:"[^"]*"|'[^']*'|[^:"'])*):([^#]*)/
const PARAMETER = /([+*]?)(\$?)([\w-]+)(?:=("[^"]*"|'[^']*'|\(.{0,200}?\)|\S+))?/g

interface Recipe {
  parameters: string
  dependencies: string
  attributes: string
  body: Passage[]
}

interface Justfile {
  /** Variables by their names, and aliases and settings as `alias NAME` and `set NAME`. */
  values: Map<string, string>
  exported: Set<string>
  recipes: Map<string, Recipe>
  /** The backticks in its assignments, which run whichever recipe is asked for. */
  steps: Step[]
}

const hasAttribute = (attributes = '', name: string): boolean => attributes.split(/[\s[\](,:]+/).includes(name)

/** The value of a string or a variable. */
function plainValue(expression: string, values: Map<string, string>): string {
  const [, quoted, name = ''] = /^\s*(?:("[^"\\]*"|'[^']*')|([\w-]+))\s*(?:#.*)?$/.exec(expression) ?? []
  return quoted?.slice(1, -1) ?? values.get(name) ?? UNKNOWN_WORD
}

function withImports(file: TextFile, around: TaskSurroundings, seen = new Set([file.path])): Passage[] {
  return linesIn(file).flatMap((line) => {
    const name = /^import\??\s+["'](.*)["']/.exec(line.text)?.[1]
    const [imported] = name && seen.size < MAX_IMPORTS ? around.open(absolute(name, folderOf(file.path))) : []
    return imported && !seen.has(imported.path) ? withImports(imported, around, seen.add(imported.path)) : line
  })
}

function readJustfile(file: TextFile, around: TaskSurroundings): Justfile {
  const justfile: Justfile = { values: new Map(), exported: new Set(), recipes: new Map(), steps: [] }
  let recipe: Recipe | undefined
  let attributes = ''
  for (const line of withImports(file, around)) {
    const [, keyword, variable, expression = ''] = DECLARATION.exec(line.text) ?? []
    const [, name, parameters = '', dependencies = ''] = HEADER.exec(line.text.replaceAll('\\\n', ' ')) ?? []
    if (/^(\s|$)/.test(line.text)) recipe?.body.push(line)
    else if (line.text[0] === '[') attributes += line.text
    else if (variable) {
      const key = keyword && keyword !== 'export' ? `${keyword} ${variable}` : variable
      justfile.values.set(key, keyword === 'alias' ? expression.trim() : plainValue(expression, justfile.values))
      if (keyword === 'export') justfile.exported.add(variable)
      for (const [, text = ''] of expression.matchAll(/`([^`]+)`/g))
        justfile.steps.push({ ...line, text, cwd: folderOf(file.path) })
      recipe = undefined
    } else if (name) {
      recipe = { parameters, dependencies, attributes, body: [] }
      if (!hasAttribute(attributes, 'windows') || !justfile.recipes.has(name)) justfile.recipes.set(name, recipe)
      attributes = ''
    }
  }
  return justfile
}

/** Takes a recipe's arguments from the front of `words`, and gives the variables that hold in it. */
function bind({ parameters }: Recipe, words: string[], outer: Map<string, string>): Map<string, string> {
  const values = new Map(outer)
  for (const [, variadic, , name = '', fallback = variadic ? '""' : ''] of parameters.matchAll(PARAMETER))
    values.set(name, words.splice(0, variadic ? words.length : 1).join(' ') || plainValue(fallback, outer))
  return values
}

/** Each line is a command of its own, unless the body is a script. */
function commandsIn({ body, attributes }: Recipe, values: Map<string, string>): Passage[] {
  const indent = body.find(({ text }) => text.trim())?.text.search(/\S/)
  const fill = (text: string) => text.replace(/\{\{(.{0,500}?)\}\}/g, (_, inner) => plainValue(inner, values))
  const lines = body.map((line) => ({ ...line, text: fill(line.text.slice(indent)) }))
  if (lines[0] && (lines[0].text.startsWith('#!') || hasAttribute(attributes, 'script')))
    return [{ ...lines[0], text: lines.map(({ text }) => text).join('\n') }]
  return lines.filter(({ text }) => text.trim()).map((line) => ({ ...line, text: line.text.replace(/^[@-]+/, '') }))
}

/** `words` are just's operands: settings such as `NAME=value`, then recipes, each with its arguments. */
export function justSteps(file: TextFile, words: string[], startedIn: string, around: TaskSurroundings): Step[] {
  const { values, exported, recipes, steps } = readJustfile(file, around)
  const folder = folderOf(file.path)
  const done = new Set<string>()

  /** Runs the recipe that the first word names, and takes its words. */
  function run(pending: string[], depth: number): void {
    const [word = '', ...given] = pending
    const recipe = recipes.get(values.get(`alias ${pending.shift()}`) ?? word)
    if (!recipe) return
    const own = bind(recipe, pending, values)
    const args = given.slice(0, given.length - pending.length)
    const key = [word, ...args].join('\0')
    if (done.has(key) || depth > MAX_TASK_DEPTH || done.size + steps.length > MAX_STEPS) return
    done.add(key)
    for (const [dependency] of recipe.dependencies.matchAll(/\([^()]*\)|[\w-]+/g)) {
      const [name = '', ...expressions] = dependency.match(/"[^"]*"|'[^']*'|[\w-]+/g) ?? []
      run([name, ...expressions.map((expression) => plainValue(expression, own))], depth + 1)
    }
    const named =
      /working-directory\W+?["']([^"']*)/.exec(recipe.attributes)?.[1] ?? values.get('set working-directory')
    const cwd = hasAttribute(recipe.attributes, 'no-cd') ? startedIn : absolute(named ?? '.', folder)
    const isExported = (name: string) => exported.has(name) || recipe.parameters.includes(`$${name}`)
    const env = [...own].filter(([name, value]) => isExported(name) && !value.includes('$'))
    for (const line of commandsIn(recipe, own)) steps.push({ ...line, cwd, env, args })
  }

  const pending = [...words]
  while (pending[0]?.includes('=')) {
    const [name = '', ...value] = (pending.shift() as string).split('=')
    values.set(name, value.join('='))
  }
  const [module = '', ...inner] = pending[0]?.split('::') ?? []
  const places = /^[\w-]+$/.test(module) && !recipes.has(module) ? ['.just', '/mod.just', '/justfile'] : []
  const [moduleFile] = places.flatMap((end) => around.open(`${folder}/${module}${end}`))
  if (moduleFile) return [...steps, ...justSteps(moduleFile, [...inner, ...pending.slice(1)], startedIn, around)]
  const names = [...recipes.keys()]
  if (pending.length === 0)
    pending.push(names.find((name) => hasAttribute(recipes.get(name)?.attributes, 'default')) ?? names[0] ?? '')
  while (pending.length > 0) run(pending, 0)
  return steps.slice(0, MAX_STEPS)
}
