// What make would run for some goals. Every target is taken to be out of date.
import { baseName } from '../base/paths.ts'
import { singleQuoted } from '../base/quote.ts'
import { expand, isKnown, stemOf, type Variable, withValues } from './make-values.ts'
import { assign, expansionAt, type Line, type Makefile, newMakefile, type Rule, readMakefile } from './makefile.ts'
import { MAX_DEPTH, MAX_STEPS, type Step, type Surroundings, type TextFile, wordsIn } from './step.ts'

const MAX_TARGETS = 2000

type Variables = Map<string, Variable>

/** How one target is made. */
interface Plan extends Rule {
  stem: string
}

const withStem = (rule: Rule, stem: string): Plan => ({
  ...rule,
  stem,
  prerequisites: rule.prerequisites.map((name) => name.replace('%', () => stem)),
})

/** The pattern rule with the shortest stem. A lone `%` would fit every source file, so it counts only for a goal. */
function patternPlan(patterns: [string, Rule[]][], target: string, isGoal: boolean): Plan[] {
  const plans = patterns.flatMap(([pattern, rules]) => {
    const stem = pattern === '%' && !isGoal ? undefined : stemOf(pattern, target)
    return stem ? rules.filter(({ recipe }) => recipe.length > 0).map((rule) => withStem(rule, stem)) : []
  })
  return plans.sort((one, other) => one.stem.length - other.stem.length).slice(0, 1)
}

function automaticValues(target: string, stem: string, prerequisites: string[]): Record<string, string> {
  const all = prerequisites.join(' ')
  const folder = target.includes('/') ? target.slice(0, target.lastIndexOf('/')) : '.'
  return {
    '@': target,
    '@D': folder,
    '@F': baseName(target),
    '*': stem,
    '<': prerequisites[0] ?? '',
    '^': all,
    '+': all,
    '?': all,
  }
}

function addSteps(makefile: Makefile, recipe: Line[], automatic: Record<string, string>, variables: Variables): void {
  const steps = recipe.flatMap((at) => {
    const within = withValues(expansionAt(makefile, at, variables), automatic)
    const values = [...makefile.exported].map((name): [string, string] => [name, expand(`$(${name})`, within)])
    const env = values.filter(([, value]) => isKnown(value))
    // A variable may hold several lines of a recipe.
    const lines = expand(at.text, within).split(/(?<!\\)\n/)
    return lines.map((text) => ({ ...at, text: text.replace(/^[\s@+-]+/, ''), cwd: makefile.cwd, env }))
  })
  const [first] = steps
  if (first && makefile.rules.has('.ONESHELL'))
    makefile.steps.push({ ...first, text: steps.map(({ text }) => text).join('\n') })
  else for (const step of steps) if (step.text) makefile.steps.push(step)
}

function makeGoals(makefile: Makefile, goals: string[], start: Line): void {
  const patterns = [...makefile.rules].filter(([target]) => target.includes('%'))
  const phony = new Set(makefile.rules.get('.PHONY')?.flatMap((rule) => rule.prerequisites))
  const made = new Set<string>()

  function make(target: string, inherited: Variables, depth: number): void {
    if (made.has(target) || made.size > MAX_TARGETS || depth > MAX_DEPTH || makefile.steps.length > MAX_STEPS) return
    made.add(target)
    const assignments = makefile.targetAssignments.get(target) ?? []
    const variables = assignments.length > 0 ? new Map(inherited) : inherited
    for (const text of assignments) assign(makefile, { ...start, text }, variables)
    const plans = (makefile.rules.get(target) ?? []).map((rule) =>
      withStem(rule, stemOf(rule.pattern ?? '', target) ?? ''),
    )
    const needsPattern = !phony.has(target) && plans.every(({ recipe }) => recipe.length === 0)
    if (needsPattern) plans.unshift(...patternPlan(patterns, target, depth === 0))
    const prerequisites = plans.flatMap((plan) => plan.prerequisites)
    for (const name of prerequisites) make(name, variables, depth + 1)
    for (const { recipe, stem } of plans)
      addSteps(makefile, recipe, automaticValues(target, stem, prerequisites), variables)
  }

  for (const goal of goals) make(goal, makefile.variables, 0)
}

/** `words` are make's operands: goals, and settings such as `NAME=value`. With `isDry`, it runs no recipe. */
export function makeSteps(
  files: TextFile[],
  words: string[],
  cwd: string,
  around: Surroundings,
  isDry = false,
): Step[] {
  const settings = words.filter((word) => word.includes('='))
  const goals = words.filter((word) => !word.includes('='))
  const given = { MAKE: ['make', ...settings.map(singleQuoted)].join(' '), MAKECMDGOALS: goals.join(' '), CURDIR: cwd }
  const defaults = Object.entries({ ...given, RM: 'rm -f', CC: 'cc', CXX: 'g++', AR: 'ar', SHELL: '/bin/sh' })
  const makefile = newMakefile(cwd, around, new Map(defaults.map(([name, text]) => [name, { text, isExpanded: true }])))
  const start = { path: files[0]?.path ?? '', line: 1, text: '' }
  for (const text of settings) {
    const name = /^[^:+?=]*/.exec(text)?.[0] ?? ''
    assign(makefile, { ...start, text })
    makefile.overridden.add(name)
    makefile.exported.add(name)
  }
  for (const file of files) readMakefile(makefile, file)
  const chosen = makefile.variables.get('.DEFAULT_GOAL')?.text ?? makefile.firstTarget ?? ''
  if (!isDry)
    makeGoals(makefile, goals.length > 0 ? goals : wordsIn(expand(chosen, expansionAt(makefile, start))), start)
  return makefile.steps.slice(0, MAX_STEPS)
}
