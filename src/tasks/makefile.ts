// Reads a makefile's rules and plain variables. What a function would compute stays unknown.
import { absolute } from '../base/paths.ts'
import { among } from '../base/table.ts'
import {
  linesIn,
  MAX_TASK_DEPTH,
  MAX_VALUE_LENGTH,
  type Passage,
  type Step,
  type TaskSurroundings,
  type TextFile,
  UNKNOWN_WORD,
  wordsIn,
} from './step.ts'

const MAX_INCLUDES = 32
const MAX_REFERENCES = 50_000
const ASSIGNMENT = /^((?:(?:export|override|define)\s+)*)([^\s:+?!=]+)\s*([:+?!]{0,3})=\s*(.*)/s

export interface MakeRule {
  prerequisites: string[]
  recipe: Passage[]
}

/** Where the bracket closes that opens at `start`, or -1. */
function closing(text: string, start: number): number {
  for (let at = start, depth = 0; at < text.length; at++) {
    if (text[at] === '(' || text[at] === '{') depth++
    else if ((text[at] === ')' || text[at] === '}') && --depth === 0) return at
  }
  return -1
}

export class Makefile {
  /** Each as make would write it, so a `$` that is meant for the shell is doubled. */
  readonly variables = new Map<string, string>()
  /** Set on the command line, so that the makefile cannot change them. */
  readonly overridden = new Set<string>()
  readonly exported = new Set<string>()
  readonly rules = new Map<string, MakeRule[]>()
  /** The rules whose target has a `%`. */
  readonly patterns = new Map<string, MakeRule[]>()
  readonly steps: Step[] = []
  firstTarget = ''
  readonly cwd: string
  readonly #around: TaskSurroundings
  readonly #included = new Set<string>()
  /** A few lines can name one another without end. */
  #references = 0

  constructor(cwd: string, around: TaskSurroundings) {
    this.cwd = cwd
    this.#around = around
  }

  /** A line as shell text, in which what is not known stands as a shell expansion. */
  expand(line: Passage, depth = 0): string {
    const { text } = line
    let result = ''
    let start = 0
    for (let at = text.indexOf('$'); at >= 0; at = text.indexOf('$', start)) {
      const next = text[at + 1] ?? '$'
      const end = next === '(' || next === '{' ? closing(text, at + 1) : at + 1
      if (end < 0 || result.length > MAX_VALUE_LENGTH) return UNKNOWN_WORD
      const body = end > at + 1 ? text.slice(at + 2, end) : next
      result += text.slice(start, at) + (next === '$' ? '$' : this.#reference({ ...line, text: body }, depth + 1))
      start = end + 1
    }
    return result + text.slice(start)
  }

  #reference(line: Passage, depth: number): string {
    if (depth > MAX_TASK_DEPTH || ++this.#references > MAX_REFERENCES) return UNKNOWN_WORD
    const body = this.expand(line, depth)
    const [, name, argument = ''] = /^([a-z-]+)\s+(.*)/s.exec(body) ?? []
    if (name === 'shell') this.steps.push({ ...line, text: argument, cwd: this.cwd })
    if (name === 'shell' && argument === 'pwd') return this.cwd
    // The shell's glob matches the same files.
    if (name === 'wildcard') return argument
    // A called variable is read with its arguments unknown.
    const text = this.variables.get(name === 'call' ? argument.replace(/\s*,.*/s, '') : body)
    if (text !== undefined) return this.expand({ ...line, text }, depth)
    return /^[A-Za-z_]\w*$/.test(body) ? `\${${body}}` : UNKNOWN_WORD
  }

  /** Follows a line if it assigns a variable, and gives the variable's name. */
  assign(line: Passage): string | undefined {
    const [, keywords = '', name, operator = '', written = ''] = ASSIGNMENT.exec(line.text) ?? []
    if (!name) return undefined
    const before = this.variables.get(name)
    const isSet = before !== undefined || this.#around.variable(name) !== undefined
    if (keywords.includes('export')) this.exported.add(name)
    if ((this.overridden.has(name) && !keywords.includes('override')) || (operator === '?' && isSet)) return name
    let text = operator === '!' ? `$(shell ${written})` : written
    if (operator === '+' && before) text = `${before} ${text}`
    else if (/[:!]/.test(operator))
      text = this.expand({ ...line, text })
        .split('$')
        .join('$$')
    this.variables.set(name, text.length > MAX_VALUE_LENGTH ? `$${UNKNOWN_WORD}` : text)
    return name
  }

  /** Whether a condition such as `ifeq (a,b)` holds, if that can be told. A variable that nothing sets is empty. */
  #holds(line: Passage): boolean | undefined {
    const [, not, name, left = `$(${name})`, right = ''] =
      /^if(n?)(?:def\s+(\w+)|eq\s*\(([^,]*),([^,]*)\))$/.exec(line.text) ?? []
    const inherited = (all: string, variable: string) =>
      all === UNKNOWN_WORD ? all : (this.#around.variable(variable) ?? '')
    const [one, other] = [left, right].map((text) =>
      this.expand({ ...line, text })
        .replace(/\$\{(\w+)\}/g, inherited)
        .trim(),
    )
    if (not === undefined || `${one}${other}`.includes('$') || line.text.includes('wildcard')) return undefined
    return (name ? one !== '' : one === other) !== (not === 'n')
  }

  /** Gives the recipe that the following lines add to. */
  #addRule(line: Passage): Passage[] | undefined {
    const [, head = '', inline] = /^([^;]*)(?:;(.*))?/s.exec(line.text) ?? []
    const [targets = '', ...rest] = this.expand({ ...line, text: head }).split(/&?::?/)
    const own = ASSIGNMENT.exec(rest.join(':').trim())?.[2]
    // A variable of one target has different values at different times.
    if (own) this.variables.set(own, `$${UNKNOWN_WORD}`)
    if (own || rest.length === 0) return undefined
    const rule = { prerequisites: wordsIn(rest.at(-1) ?? ''), recipe: inline ? [{ ...line, text: inline }] : [] }
    for (const target of wordsIn(targets)) {
      const rules = target.includes('%') ? this.patterns : this.rules
      if (!rules.get(target)?.push(rule)) rules.set(target, [rule])
      if (!/^\.[^/]*$|%/.test(target)) this.firstTarget ||= target
    }
    return rule.recipe
  }

  /** Follows a line that is no part of a recipe, and gives the recipe that it starts. */
  #follow(line: Passage): Passage[] | undefined {
    const [keyword = '', ...names] = wordsIn(line.text)
    if (this.assign(line)) return undefined
    if (keyword === 'export') for (const name of names) this.exported.add(name)
    else if (!among('include -include sinclude', keyword)) return this.#addRule(line)
    else
      for (const glob of wordsIn(this.expand(line)).slice(1))
        for (const file of this.#around.open(absolute(glob, this.cwd))) this.read(file)
    return undefined
  }

  read(file: TextFile): void {
    if (this.#included.has(file.path) || this.#included.size > MAX_INCLUDES) return
    this.#included.add(file.path)
    const pending = linesIn(file).reverse()
    /** The open conditionals. Where a condition cannot be told, all its branches are read. */
    const open: { isSkipped: boolean; isDecided: boolean }[] = []
    let recipe: Passage[] | undefined
    for (let line = pending.pop(); line; line = pending.pop()) {
      const isSkipped = open.at(-1)?.isSkipped
      let text = line.text.replace(/\\\n\s*|(?<!\\)#.*/gs, ' ').trim()
      const [, otherwise, condition] = /^(else\b\s*)?(ifn?(?:eq|def)\b.*)?/.exec(text) ?? []
      if (recipe && line.text[0] === '\t') {
        if (!isSkipped) recipe.push({ ...line, text: line.text.slice(1).replaceAll('\\\n\t', '\\\n') })
      } else if (text === 'endif') open.pop()
      else if (otherwise || condition) {
        const isDecided = Boolean((otherwise && open.pop()?.isDecided) || open.at(-1)?.isSkipped)
        const holds = !isDecided && (!condition || this.#holds({ ...line, text: condition }))
        open.push({ isSkipped: holds === false, isDecided: isDecided || holds === true })
      } else if (text) {
        if (/^((override|export) )?define\s/.test(text)) text = takeDefinition(text, pending)
        if (!isSkipped) recipe = this.#follow({ ...line, text })
      }
    }
  }
}

/** Takes the lines of a `define` from `pending`, and gives the assignment that it amounts to. */
function takeDefinition(head: string, pending: Passage[]): string {
  const body: string[] = []
  for (let next = pending.pop(); next && next.text.trim() !== 'endef'; next = pending.pop()) body.push(next.text)
  return `${head}${head.endsWith('=') ? '' : '='}${body.join('\n')}`
}
