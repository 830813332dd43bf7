// Reads a makefile into its variables and rules, as GNU make does before it runs a recipe.
import { absolute } from '../base/paths.ts'
import { among } from '../base/table.ts'
import {
  asCondition,
  type Expansion,
  expand,
  indexOutside,
  isKnown,
  splitArguments,
  type Variable,
} from './make-values.ts'
import { MAX_VALUE_LENGTH, type Step, type Surroundings, type TextFile, UNKNOWN, wordsIn } from './step.ts'

const MAX_INCLUDES = 32
const MAX_REFERENCES = 50_000

export interface Line extends TextFile {
  line: number
}

export interface Rule {
  prerequisites: string[]
  recipe: Line[]
  /** For a static pattern rule, the pattern that gives the stem. */
  pattern?: string
}

export interface Makefile {
  variables: Map<string, Variable>
  /** Set on the command line, so that the makefile cannot change them. */
  overridden: Set<string>
  exported: Set<string>
  rules: Map<string, Rule[]>
  /** The assignments that hold only for one target and its prerequisites. */
  targetAssignments: Map<string, string[]>
  firstTarget?: string
  /** What make runs while it reads. */
  steps: Step[]
  included: Set<string>
  cwd: string
  around: Surroundings
  budget: Expansion['budget']
}

export function newMakefile(cwd: string, around: Surroundings, variables: Map<string, Variable>): Makefile {
  const collections = { overridden: new Set<string>(), exported: new Set<string>(), included: new Set<string>() }
  const budget = { references: MAX_REFERENCES }
  return { ...collections, variables, rules: new Map(), targetAssignments: new Map(), steps: [], cwd, around, budget }
}

export const expansionAt = (makefile: Makefile, at: Line, variables = makefile.variables): Expansion => ({
  lookup: (name) => variables.get(name),
  inherited: makefile.around.variable,
  runs: (text) => makefile.steps.push({ ...at, text, cwd: makefile.cwd }),
  cwd: makefile.cwd,
  depth: 0,
  budget: makefile.budget,
})

/** Lines, with those that end in a backslash joined to the next. */
function logicalLines({ path, text }: TextFile): Line[] {
  let next = 1
  return text.split(/(?<!\\)\n/).map((each) => {
    const line = next
    next += each.split('\n').length
    return { path, line, text: each }
  })
}

/** Where the `=` is, if the text assigns a variable. */
function equalsIn(text: string): number {
  const at = indexOutside(text, ':=')
  return at >= 0 && /^:{0,3}=/.test(text.slice(at, at + 4)) ? text.indexOf('=', at) : -1
}

export function assign(makefile: Makefile, at: Line, variables = makefile.variables): void {
  const within = expansionAt(makefile, at, variables)
  const equals = equalsIn(at.text)
  const left = at.text.slice(0, equals)
  const operator = /[:+?!]{0,3}$/.exec(left)?.[0] ?? ''
  const words = wordsIn(expand(left.slice(0, left.length - operator.length), within))
  const name = words.at(-1) ?? ''
  const text = at.text.slice(equals + 1).trimStart()
  const before = variables.get(name)
  if (words.includes('export')) makefile.exported.add(name)
  if (makefile.overridden.has(name) && !words.includes('override')) return
  if (operator === '?' && (before || within.inherited(name) !== undefined)) return
  if (operator === '+' && before) {
    const sum = `${before.text} ${before.isExpanded ? expand(text, within) : text}`
    variables.set(name, sum.length > MAX_VALUE_LENGTH ? { text: UNKNOWN, isExpanded: true } : { ...before, text: sum })
  } else if (operator === '!') variables.set(name, { text: expand(`$(shell ${text})`, within), isExpanded: true })
  else variables.set(name, operator[0] === ':' ? { text: expand(text, within), isExpanded: true } : { text })
}

/** Whether a condition holds, if that can be told. */
function holds(directive: string, rest: string, outer: Expansion): boolean | undefined {
  const within = asCondition(outer)
  const isNegated = directive.startsWith('ifn')
  if (directive.endsWith('def')) {
    const name = expand(rest, within).trim()
    return Boolean(within.lookup(name)?.text ?? within.inherited(name)) !== isNegated
  }
  const quoted = () => (rest.match(/"[^"]*"|'[^']*'/g) ?? []).map((side) => side.slice(1, -1))
  const sides = rest[0] === '(' ? splitArguments(rest.slice(1, rest.lastIndexOf(')'))) : quoted()
  const [left = '', right = ''] = sides.map((side) => expand(side, within).trim())
  return isKnown(left + right) ? (left === right) !== isNegated : undefined
}

/** An open conditional. Where its condition cannot be told, all its branches are read. */
interface Conditional {
  isSkipped: boolean
  isSettled: boolean
}

function followConditional(open: Conditional[], text: string, within: Expansion): void {
  const [, otherwise, directive, rest = ''] = /^(else\s*)?(ifn?(?:eq|def))?\s*(.*)/s.exec(text) ?? []
  const isSettled = (otherwise ? open.pop()?.isSettled : false) || open.some(({ isSkipped }) => isSkipped)
  const truth = !isSettled && (directive ? holds(directive, rest, within) : true)
  open.push({ isSkipped: truth === false, isSettled: isSettled || truth === true })
}

function addTo<Item>(lists: Map<string, Item[]>, key: string, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item])
}

/** Gives the recipe that the following lines add to. */
function addRule(makefile: Makefile, at: Line, colon: number): Line[] | undefined {
  const within = expansionAt(makefile, at)
  const targets = wordsIn(expand(at.text.slice(0, colon).replace(/&$/, ''), within))
  const rest = at.text.slice(colon + 1).replace(/^:/, '')
  const semicolon = indexOutside(rest, ';')
  const head = semicolon < 0 ? rest : rest.slice(0, semicolon)
  if (equalsIn(head) >= 0) {
    for (const target of targets) addTo(makefile.targetAssignments, target, rest)
    return undefined
  }
  const parts = expand(head, within).split(':')
  const prerequisites = wordsIn(parts.pop()?.replace('|', ' ') ?? '')
  const recipe = semicolon < 0 ? [] : [{ ...at, text: rest.slice(semicolon + 1) }]
  for (const target of targets) addTo(makefile.rules, target, { prerequisites, recipe, pattern: parts[0]?.trim() })
  makefile.firstTarget ??= targets.find((target) => !/^\.[^/]*$|%/.test(target))
  return recipe
}

function include(makefile: Makefile, at: Line): void {
  for (const name of wordsIn(expand(at.text, expansionAt(makefile, at))).slice(1)) {
    const path = absolute(name, makefile.cwd)
    const isNew = !makefile.included.has(path) && makefile.included.size < MAX_INCLUDES
    const file = isNew ? makefile.around.open(path) : undefined
    if (file) readMakefile(makefile, file)
  }
}

/** Follows a line that is no part of a recipe, and gives the recipe that it starts. */
function followLine(makefile: Makefile, at: Line, first: string): Line[] | undefined {
  const colon = indexOutside(at.text, ':')
  if (equalsIn(at.text) >= 0) assign(makefile, at)
  else if (among('include -include sinclude', first)) include(makefile, at)
  else if (first === 'export') for (const name of wordsIn(at.text).slice(1)) makefile.exported.add(name)
  else if (colon >= 0) return addRule(makefile, at, colon)
  else expand(at.text, expansionAt(makefile, at))
  return undefined
}

/** Takes the lines of a `define` from `pending`, and gives the assignment that it amounts to. */
function takeDefinition(head: string, pending: Line[]): string {
  const body: string[] = []
  for (let next = pending.pop(); next && next.text.trim() !== 'endef'; next = pending.pop()) body.push(next.text)
  return `${head.replace('define', '')}${head.endsWith('=') ? '' : '='}${body.join('\n')}`
}

export function readMakefile(makefile: Makefile, file: TextFile): void {
  makefile.included.add(file.path)
  makefile.variables.set('MAKEFILE_LIST', { text: [...makefile.included].join(' '), isExpanded: true })
  const pending = logicalLines(file).reverse()
  const open: Conditional[] = []
  let recipe: Line[] | undefined
  for (let at = pending.pop(); at; at = pending.pop()) {
    const isSkipped = open.at(-1)?.isSkipped
    if (recipe && at.text[0] === (makefile.variables.get('.RECIPEPREFIX')?.text[0] ?? '\t')) {
      if (!isSkipped) recipe.push({ ...at, text: at.text.slice(1).replaceAll('\\\n\t', '\\\n') })
      continue
    }
    let text = at.text
      .replace(/\\\n\s*/g, ' ')
      .replace(/(?<!\\)#.*/s, '')
      .trim()
    if (/^((override|export) )?define\s/.test(text)) text = takeDefinition(text, pending)
    const first = /^[\w-]*(?=[\s(]|$)/.exec(text)?.[0] ?? ''
    if (first === 'endif') open.pop()
    else if (among('ifeq ifneq ifdef ifndef else', first)) followConditional(open, text, expansionAt(makefile, at))
    else if (text && !isSkipped) recipe = followLine(makefile, { ...at, text }, first)
  }
}
