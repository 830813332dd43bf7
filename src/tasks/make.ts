// What make would run for some goals. Every target is taken to be out of date.
import { singleQuoted } from '../base/quote.ts'
import { Makefile, type MakeRule } from './makefile.ts'
import {
  MAX_STEPS,
  MAX_TASK_DEPTH,
  type Passage,
  type Step,
  type TaskSurroundings,
  type TextFile,
  wordsIn,
} from './step.ts'

const MAX_TARGETS = 2000

/** The rules for a target, and what the `%` stands for if they are a pattern's. */
function rulesFor(makefile: Makefile, target: string, isGoal: boolean): { rules: MakeRule[]; stem: string } {
  const rules = makefile.rules.get(target) ?? []
  const isPhony = () => makefile.rules.get('.PHONY')?.some(({ prerequisites }) => prerequisites.includes(target))
  if (rules.some(({ recipe }) => recipe.length > 0) || isPhony()) return { rules, stem: '' }
  for (const [pattern, general] of makefile.patterns) {
    const [head = '', tail = ''] = pattern.split('%')
    // A lone `%` would fit every source file.
    if ((isGoal || pattern !== '%') && target.startsWith(head) && target.endsWith(tail))
      return { rules: [...rules, ...general], stem: target.slice(head.length, target.length - tail.length) }
  }
  return { rules, stem: '' }
}

function addSteps(makefile: Makefile, recipe: Passage[]): void {
  const steps = recipe.flatMap((line) => {
    const env = [...makefile.exported]
      .map((name): [string, string] => [name, makefile.expand({ ...line, text: `$(${name})` })])
      .filter(([, value]) => !value.includes('$'))
    // A variable may hold several lines of a recipe.
    const texts = makefile.expand(line).split(/(?<!\\)\n/)
    return texts.map((text) => ({ ...line, text: text.replace(/^[\s@+-]+/, ''), cwd: makefile.cwd, env }))
  })
  if (steps[0] && makefile.rules.has('.ONESHELL'))
    makefile.steps.push({ ...steps[0], text: steps.map(({ text }) => text).join('\n') })
  else for (const step of steps) if (step.text) makefile.steps.push(step)
}

/** `words` are make's operands: goals, and settings such as `NAME=value`. */
export function makeSteps(
  files: TextFile[],
  words: string[],
  cwd: string,
  around: TaskSurroundings,
  isDry = false,
): Step[] {
  const makefile = new Makefile(cwd, around)
  const settings = words.filter((word) => word.includes('='))
  const goals = words.filter((word) => !word.includes('='))
  const MAKE = [isDry ? 'make -n' : 'make', ...settings.map(singleQuoted)].join(' ')
  for (const [name, text] of Object.entries({ MAKE, MAKECMDGOALS: goals.join(' '), CURDIR: cwd, RM: 'rm -f' }))
    makefile.variables.set(name, text)
  const start = { path: files[0]?.path ?? '', line: 1 }
  for (const text of settings) makefile.overridden.add(makefile.assign({ ...start, text: `export ${text}` }) ?? '')
  for (const file of files) makefile.read(file)

  const made = new Set<string>()
  function make(target: string, depth: number): void {
    if (made.has(target) || made.size > MAX_TARGETS || depth > MAX_TASK_DEPTH || makefile.steps.length > MAX_STEPS)
      return
    made.add(target)
    const { rules, stem } = rulesFor(makefile, target, depth === 0)
    const prerequisites = rules.flatMap((rule) => rule.prerequisites.map((name) => name.split('%').join(stem)))
    for (const name of prerequisites) make(name, depth + 1)
    const automatic = { '@': target, '*': stem || '$(?)', '<': prerequisites[0] ?? '', '^': prerequisites.join(' ') }
    for (const [name, text] of Object.entries(automatic)) makefile.variables.set(name, text)
    // A dry run still runs the lines that start with `+` or name `$(MAKE)`.
    const runs = ({ text }: Passage) => !isDry || /^[\s@-]*\+|\$[({]MAKE[)}]/.test(text)
    for (const { recipe } of rules) addSteps(makefile, recipe.filter(runs))
  }

  const fallback = makefile.variables.get('.DEFAULT_GOAL') ?? makefile.firstTarget
  for (const goal of goals.length > 0 ? goals : wordsIn(makefile.expand({ ...start, text: fallback }))) make(goal, 0)
  return makefile.steps.slice(0, MAX_STEPS)
}
