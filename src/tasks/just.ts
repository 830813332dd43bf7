// What just would run for some recipes. A value becomes shell text, in which what is not known stands as a shell expansion.
import { absolute } from '../base/paths.ts'
import { singleQuoted } from '../base/quote.ts'
import { among } from '../base/table.ts'
import { isQuoted, type Justfile, type Recipe, readJustfile, takeGroup, tokensFrom, unquoted } from './justfile.ts'
import {
  folderOf,
  fromEnvironment,
  MAX_DEPTH,
  MAX_STEPS,
  MAX_VALUE_LENGTH,
  type Step,
  type Surroundings,
  type TextFile,
  UNKNOWN,
} from './step.ts'

/** One run of just. */
interface Run {
  justfile: Justfile
  /** Where the justfile is, and where just was started. */
  folder: string
  startedIn: string
  around: Surroundings
  /** The variables that have been worked out, or set on the command line. */
  values: Map<string, string>
  done: Set<string>
  steps: Step[]
}

type Locals = Map<string, string>

function variableValue(run: Run, name: string, depth: number): string {
  if (!run.values.has(name)) {
    // A variable that names itself finds this.
    run.values.set(name, UNKNOWN)
    const tokens = run.justfile.variables.get(name)?.tokens
    if (tokens) run.values.set(name, takeExpression(run, [...tokens], new Map(), depth + 1))
  }
  return run.values.get(name) as string
}

function functionValue(run: Run, name: string, [first = '', second]: string[]): string {
  if (among('justfile_directory justfile_dir source_directory source_dir', name)) return run.folder
  if (among('invocation_directory invocation_dir', name)) return run.startedIn
  if (among('home_directory home_dir', name)) return fromEnvironment('HOME')
  if (among('env env_var env_var_or_default', name))
    return second !== undefined && run.around.variable(first) === undefined ? second : fromEnvironment(first)
  if (name === 'just_executable') return 'just'
  if (name === 'join') return `${first}/${second}`
  if (name === 'quote') return first.includes('$') ? `"${first}"` : singleQuoted(first)
  return UNKNOWN
}

/** Takes a bracketed list of expressions, and gives their values. */
function takeList(run: Run, tokens: string[], locals: Locals, depth: number): string[] {
  const inner = takeGroup(tokens).slice(1, -1)
  const values: string[] = []
  while (inner.length > 0) {
    if (inner[0] === ',') inner.shift()
    else values.push(takeExpression(run, inner, locals, depth + 1))
  }
  return values
}

function takeConditional(run: Run, tokens: string[], locals: Locals, depth: number): string {
  const next = () => takeExpression(run, tokens, locals, depth + 1)
  const [left, operator, right] = [next(), tokens.shift(), next()]
  const [ifTrue = ''] = takeList(run, tokens, locals, depth)
  if (tokens[0] === 'else') tokens.shift()
  const ifFalse = next()
  if (`${left}${right}`.includes('$') || !among('== !=', operator ?? '')) return UNKNOWN
  return (left === right) === (operator === '==') ? ifTrue : ifFalse
}

function takeTerm(run: Run, tokens: string[], locals: Locals, depth: number): string {
  if (tokens[0] === '/') return ''
  if (tokens[0] === '(' || tokens[0] === '{') return takeList(run, tokens, locals, depth)[0] ?? ''
  const token = tokens.shift() ?? ''
  if (isQuoted(token)) return token[0] === '`' ? `$( ${unquoted(token)})` : unquoted(token)
  if (token === 'if') return takeConditional(run, tokens, locals, depth)
  if (tokens[0] === '(') return functionValue(run, token, takeList(run, tokens, locals, depth))
  return locals.get(token) ?? variableValue(run, token, depth)
}

/** Takes one expression from the front of the tokens, and gives its value. */
function takeExpression(run: Run, tokens: string[], locals: Locals, depth = 0): string {
  if (depth > MAX_DEPTH) tokens.length = 0
  let value = tokens.length > 0 ? takeTerm(run, tokens, locals, depth) : UNKNOWN
  while (tokens[0] === '+' || tokens[0] === '/') {
    value += (tokens.shift() === '/' ? '/' : '') + takeTerm(run, tokens, locals, depth)
    if (value.length > MAX_VALUE_LENGTH) value = UNKNOWN
  }
  return value
}

function bind(run: Run, { parameters }: Recipe, args: string[]): Locals {
  const locals: Locals = new Map()
  for (const [index, { name, fallback, isVariadic }] of parameters.entries()) {
    const given = isVariadic && index < args.length ? args.slice(index).join(' ') : args[index]
    const absent = isVariadic ? '' : UNKNOWN
    locals.set(name, given ?? (fallback ? takeExpression(run, [...fallback], locals) : absent))
  }
  return locals
}

const isSet = ({ justfile }: Run, setting: string): boolean => (justfile.settings.get(setting) ?? 'false') !== 'false'

function environmentOf(run: Run, recipe: Recipe, locals: Locals): [string, string][] {
  const declared = [...[...run.justfile.variables].map(([name, it]) => ({ name, ...it })), ...recipe.parameters]
  return declared
    .filter(({ isExported }) => isExported || isSet(run, 'export'))
    .map(({ name }): [string, string] => [name, locals.get(name) ?? variableValue(run, name, 0)])
    .filter(([, value]) => !value.includes('$'))
}

function folderFor(run: Run, { attributes }: Recipe): string {
  if (attributes.includes('no-cd')) return run.startedIn
  const own = attributes.indexOf('working-directory')
  const named = own < 0 ? run.justfile.settings.get('working-directory') : attributes[own + 2]
  return named ? absolute(unquoted(named), run.folder) : run.folder
}

function addSteps(run: Run, recipe: Recipe, locals: Locals, args: string[]): void {
  const shared = { cwd: folderFor(run, recipe), env: environmentOf(run, recipe, locals), args }
  const filled = (text: string) =>
    text.replace(/\{\{(.{0,500}?)\}\}/g, (_, inner) => takeExpression(run, tokensFrom(inner).tokens, locals))
  const indent = recipe.body.find(({ text }) => text)?.text.search(/\S/) ?? 0
  const isScript = recipe.body[0]?.text.startsWith('#!', indent) || recipe.attributes.includes('script')
  let open: Step | undefined
  for (const at of recipe.body) {
    const text = filled(at.text.slice(indent))
    if (open) open.text += `\n${text}`
    else if (text) {
      open = { ...at, ...shared, text: text.replace(/^[@-]+/, '') }
      run.steps.push(open)
    }
    if (!isScript && !text.endsWith('\\')) open = undefined
  }
}

function runRecipe(run: Run, name: string, args: string[], depth: number): void {
  const recipe = run.justfile.recipes.get(name)
  const key = [name, ...args].join('\0')
  if (!recipe || run.done.has(key) || depth > MAX_DEPTH || run.done.size + run.steps.length > MAX_STEPS) return
  run.done.add(key)
  const locals = bind(run, recipe, args)
  const pending = [...recipe.dependencies, ...(recipe.dependencies.includes('&&') ? [] : ['&&'])]
  while (pending.length > 0) {
    const group = takeGroup(pending)
    if (group[0] === '&&') addSteps(run, recipe, locals, args)
    else if (group[0] !== '(') runRecipe(run, group[0] as string, [], depth + 1)
    else runRecipe(run, group[1] ?? '', takeList(run, ['(', ...group.slice(2)], locals, 0), depth + 1)
  }
}

function defaultRecipe({ recipes }: Justfile): string[] {
  const names = [...recipes.keys()]
  return [names.find((name) => recipes.get(name)?.attributes.includes('default')) ?? names[0] ?? '']
}

/** `words` are just's operands: settings such as `NAME=value`, then recipes, each with its arguments. */
export function justSteps(file: TextFile, words: string[], startedIn: string, around: Surroundings): Step[] {
  const justfile = readJustfile(file, around)
  const run: Run = {
    justfile,
    folder: folderOf(file.path),
    startedIn,
    around,
    values: new Map(),
    done: new Set(),
    steps: [],
  }
  const pending = [...words]
  while (pending[0]?.includes('=')) {
    const [name = '', ...value] = (pending.shift() as string).split('=')
    run.values.set(name, value.join('='))
  }
  // Every backtick in an assignment runs, whichever recipe is asked for.
  for (const { path, line, tokens } of justfile.variables.values())
    for (const token of tokens)
      if (isQuoted(token) && token[0] === '`') run.steps.push({ path, line, text: unquoted(token), cwd: run.folder })
  if (pending.length === 0) pending.push(...defaultRecipe(justfile))
  while (pending.length > 0) {
    const [word = '', ...inner] = (pending.shift() as string).split('::')
    const places = word && !justfile.recipes.has(word) ? justfile.modules.get(word) : undefined
    const module = places?.flatMap((path) => around.open(path) ?? [])[0]
    if (module) return [...run.steps, ...justSteps(module, [...inner, ...pending], startedIn, around)]
    const name = justfile.aliases.get(word) ?? word
    const parameters = justfile.recipes.get(name)?.parameters ?? []
    runRecipe(run, name, pending.splice(0, parameters.at(-1)?.isVariadic ? pending.length : parameters.length), 0)
  }
  return run.steps.slice(0, MAX_STEPS)
}
