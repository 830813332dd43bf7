import type {
  AndOr,
  Assignment,
  Command,
  CompoundList,
  For,
  If,
  ParsedScript,
  ParseError,
  Select,
  Statement,
  SyntaxNode,
  While,
  Word,
} from 'unbash'
import { parse } from 'unbash'
import { within } from '../base/limits.ts'
import { among } from '../base/table.ts'
import { numberGlobs } from '../base/wildcard.ts'
import { programNamed } from '../programs/index.ts'
import { joined, known, originMask, unknown, type Value } from '../programs/value.ts'
import { certainArguments, jumpIn, noteJump, possibleArms, resume, truthOf } from './certainty.ts'
import { redirected, withZshTargets } from './redirections.ts'
import { runCommand } from './run.ts'
import { assign, deeper, eachTry, isVetted, lookup, merge, type Scope, setArguments, subshell } from './scope.ts'
import { atPosition, attributed, repositioned } from './script-files.ts'
import { setVariable, withEnvironment } from './variables.ts'
import { expandText, expandWord, substitutionsIn } from './words.ts'

const MAX_COUNTED_ROUNDS = 32

/** Notes that a value is run as code. */
export function execute(scope: Scope, code: Value): void {
  const { findings } = scope
  const isOfInput = code.from & originMask('input') && isVetted(scope)
  findings.executes |= isOfInput ? code.from & ~originMask('input') : code.from
  // Pasted after some other word, the input is only an argument.
  if (code.from & originMask('input') && !isOfInput && /^\S*\s*$|(^|[;&|(]|sudo|eval)\s*\$input/.test(code.text))
    findings.executes |= originMask('input-command')
  if (code.unknown || code.from & originMask('input')) findings.opaque = true
}

/** zsh needs no space after a function's opening brace, and has more redirections that overwrite. */
const withoutZshSpellings = (text: string): string =>
  text.replaceAll('(){', '(){ ').replace(/(>>|&>>?)&?\||>&\|/g, (_, operator = '>') => operator)

/** Follows shell text, and gives what it prints. */
export function runShell(scope: Scope, code: Value): Value {
  execute(scope, code)
  scope.budget.spend('text', code.text.length)
  const text = code.text.replaceAll('\r\n', '\n')
  const parsed = parse(text)
  const respelled = parsed.errors ? withoutZshSpellings(text) : text
  const { traps } = scope.process
  const earlierTraps = traps.length
  const output = walkScript(
    deeper(scope, { replacedOutside: code.unexpanded }),
    respelled === text ? parsed : parse(respelled),
    respelled,
  )
  // A trap expands its variables when it fires.
  for (const trap of traps.splice(earlierTraps)) {
    const inner = subshell(scope, { script: trap.script })
    resume(inner)
    runShell(inner, trap.code)
  }
  return code.unknown ? { ...output, unknown: true } : output
}

/** The text after a syntax error, without the token at fault. `offset` is the position of the text's start. */
function textAfter({ message, pos }: ParseError, script: ParsedScript, text: string, offset: number): string {
  // What follows an open quote was read as text, which it is.
  const quoteEnd = message.startsWith('unterminated') ? (script.commands.at(-1)?.end ?? 0) : 0
  if (quoteEnd > pos) return text.slice(quoteEnd - offset)
  // An error at the very start must use up a token, or the same error would come again.
  return pos > offset ? text.slice(pos - offset).replace(/^\W/, '') : text.replace(/^(\w+|.)/s, '')
}

/** Follows a parsed script. The parser stops at a syntax error where another shell may not, so the rest is read too. */
export function walkScript(scope: Scope, parsed: ParsedScript, text: string, offset = 0): Value {
  const outputs = [all(scope, parsed.commands)]
  let [script, rest] = [parsed, text]
  while (script.errors?.[0]) {
    if (script.errors.some(({ message }) => message.includes('depth'))) within('depth', Infinity)
    scope.findings.opaque = true
    rest = textAfter(script.errors[0], script, rest, script === parsed ? offset : 0)
    if (!rest.trim()) break
    scope.budget.spend('commands')
    scope.budget.spend('text', rest.length)
    script = parse(rest)
    const skipped = text.length - rest.length
    const shifted = repositioned(scope, (position) => skipped + position)
    outputs.push(all(shifted, script.commands))
  }
  return joined(outputs)
}

const all = (scope: Scope, nodes: readonly SyntaxNode[]): Value =>
  joined(nodes.map((node) => (jumpIn(scope) ? known('') : walk(scope, node))))

const forked = (scope: Scope, stdin = scope.stdin): Scope =>
  subshell(scope, { stdin, calls: scope.calls.map(({ name }) => ({ name, forked: true })) })

/** Follows alternatives, of which one runs or, unless `exhaustive`, none. */
function branches(scope: Scope, bodies: (readonly SyntaxNode[])[], exhaustive = false): Value {
  const scopes = bodies.map(() => subshell(scope))
  const output = joined(bodies.map((body, i) => all(scopes[i] as Scope, body)))
  // The variables of a branch that ends the script never reach the commands after it.
  const goOn = scopes.filter((branch) => jumpIn(branch) !== 'exit')
  if (exhaustive && goOn.length === 0) noteJump(scope, 'exit')
  merge(scope, goOn, exhaustive)
  return { ...output, unknown: true }
}

const nameOf = (node?: SyntaxNode): string => (node?.type === 'Command' ? (node.name?.value ?? '') : (node?.type ?? ''))

/** Whether a loop that never ends starts a background job each round, with nothing to hold it back. */
function floods(body: CompoundList): boolean {
  const last = body.commands.findLastIndex((statement) => statement.background)
  const waits = ({ command }: Statement) => programNamed(nameOf(command))?.spec.waits
  const holds = ({ command }: Statement) => among('wait read break exit return', nameOf(command))
  return last >= 0 && !body.commands.slice(last + 1).some(holds) && !body.commands.some(waits)
}

function isConstant(clause: CompoundList, names: string): boolean {
  const test = clause.commands[0]?.command
  if (test?.type === 'ArithmeticCommand') return /^\s*[1-9]\d*\s*$/.test(test.body)
  if (test?.type === 'TestCommand')
    return test.expression.type === 'TestUnary' && !test.expression.operand.parts && test.expression.operator === '-n'
  return among(names, nameOf(test))
}

function assigned(scope: Scope, { name, value, append, index }: Assignment): Value {
  if (index) substitutionsIn(scope, index)
  if (index && !/^\d+$/.test(index.text)) scope.findings.opaque = true
  const before = append || index ? (lookup(scope, name) ?? unknown(0, `$${name}`)) : undefined
  if (value.type === 'Word' && !index) return joined([before ?? [], expandText(scope, value)].flat())
  const added =
    value.type === 'Word' ? [expandText(scope, value)] : value.elements.flatMap((word) => expandWord(scope, word))
  const items = [...(before?.items ?? []), ...added]
  scope.budget.spend('words', items.length)
  return { ...joined(items, ' '), items }
}

function callFunction(scope: Scope, name: string, args: Value[]): Value | undefined {
  const defined = scope.process.functions.get(name)
  if (!defined) return undefined
  const running = scope.calls.find((call) => call.name === name)
  if (running) {
    scope.findings.forks ||= running.forked
    scope.findings.opaque = true
    return undefined
  }
  scope.budget.spend('commands')
  const outer = lookup(scope, '@') ?? unknown()
  setArguments(scope, args)
  const calls = [...scope.calls, { name, forked: false }]
  const inner = deeper(scope, { calls, script: defined.script, picks: scope.script ? new Map() : scope.picks })
  const output = walk(inner, defined.body)
  assign(scope, '@', outer)
  resume(scope, isVetted(scope) ? 'return' : undefined)
  // The function's definition may have been skipped or undone, and then the program of that name runs.
  if (!isVetted(scope) || !isVetted(inner)) runCommand(subshell(scope, { indirect: true }), [known(name), ...args])
  return output
}

function simple(scope: Scope, written: Command): Value {
  const node = withZshTargets(written)
  const argv = (node.name ? [node.name, ...node.args] : []).flatMap((arg: Word | Assignment) => {
    if (arg.type === 'Word') return expandWord(scope, arg)
    const value = assigned(scope, arg)
    return { ...joined([known(`${arg.name}=`), value]), items: value.items }
  })
  const settings: [string, Value][] = []
  for (const item of node.prefix) {
    if (item.type !== 'Assignment') continue
    if (node.name) settings.push([item.name, assigned(scope, item)])
    else setVariable(scope, item.name, assigned(scope, item))
  }
  return redirected(scope, node.redirects, (inner) => {
    const [name, ...args] = argv
    // With no command, as in `$(<file)`, the input is the output.
    if (!name) scope.budget.spend('commands')
    if (!name) return node.redirects[0]?.operator === '<' ? inner.stdin : known('')
    // `IFS= read line` must set its variable in this shell.
    const ready = name.text === 'read' ? inner : withEnvironment(inner, settings)
    const output = callFunction(ready, name.text, args) ?? runCommand(ready, argv)
    if (scope.script && among('exit return break continue', name.text)) noteJump(scope, name.text)
    // Nothing after `exec` runs, and in a polyglot script it is not even shell text.
    if (scope.script && name.text === 'exec' && args.length > 0) noteJump(scope, 'exit')
    return output
  })
}

/** What a loop's variable takes in turn. A long count is not followed number by number. */
function roundsFor(items: Value[] = []): Value[] {
  const [first, last] = [items[0], items.at(-1)]
  if (!first || !last) return [unknown()]
  if (items.length <= MAX_COUNTED_ROUNDS || !items.every(({ text }) => /^\d+$/.test(text))) return items
  return numberGlobs(first.text, last.text).map((text) => ({ ...known(text), glob: text.includes('[') }))
}

function pipeline(scope: Scope, commands: readonly SyntaxNode[]): Value {
  if (commands.length === 1) return all(scope, commands)
  let last = scope
  const output = commands.reduce((stdin, command) => {
    last = forked(scope, stdin)
    return walk(last, command)
  }, scope.stdin)
  // zsh runs the last stage in the shell itself.
  merge(scope, [last])
  return output
}

/** Follows `a && b || c`. Ordinary commands are taken to succeed, but what follows a test or `||` may not run. */
function andOr(scope: Scope, { commands, operators }: Pick<AndOr, 'commands' | 'operators'>): Value {
  const truth = truthOf(scope, commands[0])
  if (truth !== undefined && operators.length > 0) {
    const next = operators.indexOf(truth ? '&&' : '||') + 1
    return next === 0 ? known('') : andOr(scope, { commands: commands.slice(next), operators: operators.slice(next) })
  }
  // In `cmd && exit`, taking `cmd` to succeed would hide the rest of the script.
  const jumps = (node: SyntaxNode | undefined) =>
    scope.script && among('exit return break continue exec BraceGroup', nameOf(node))
  const isTest = (node?: SyntaxNode) =>
    among('false TestCommand ArithmeticCommand', nameOf(node)) || programNamed(nameOf(node))?.spec.isTest
  const doubt = operators.findIndex((operator, i) => operator === '||' || isTest(commands[i]) || jumps(commands[i + 1]))
  if (doubt < 0) return all(scope, commands)
  const sure = all(scope, commands.slice(0, doubt + 1))
  const arms: SyntaxNode[][] = [[]]
  for (let i = doubt; i < operators.length; i++) {
    if (operators[i] === '||') arms.push([])
    arms.at(-1)?.push(commands[i + 1] as SyntaxNode)
  }
  return joined([sure, branches(scope, arms)])
}

function conditional(scope: Scope, [first, ...others]: Pick<If, 'clause' | 'then'>[], last?: CompoundList): Value {
  if (!first) return all(scope, last ? [last] : [])
  const truth = truthOf(scope, first.clause)
  if (truth !== undefined) return truth ? walk(scope, first.then) : conditional(scope, others, last)
  const open = others.filter(({ clause }) => truthOf(scope, clause) !== false)
  const arms = [[first.then], ...open.map((arm) => [arm.clause, arm.then]), last ? [last] : []]
  return joined([walk({ ...scope, isChecked: true }, first.clause), branches(scope, arms, true)])
}

/** Follows one round of a loop. */
function round(scope: Scope, body: CompoundList): Value {
  const output = walk(deeper(scope), body)
  resume(scope, 'continue')
  return output
}

/** In a vetted script, a loop over its arguments is followed round by round. */
function whileLoop(scope: Scope, { kind, clause, body }: While): Value {
  scope.findings.forks ||= floods(body) && isConstant(clause, kind === 'while' ? 'true :' : 'false')
  const outputs: Value[] = []
  const goesOn = () => (jumpIn(scope) ? false : truthOf(scope, kind === 'while' ? clause : undefined))
  for (let left = certainArguments(scope)?.length ?? 0; left > 0 && goesOn(); left--) outputs.push(round(scope, body))
  if (goesOn() !== false) outputs.push(walk(scope, clause), branches(scope, [[body]]))
  resume(scope, 'break continue')
  return joined(outputs)
}

function forLoop(scope: Scope, { name, wordlist, body }: For | Select): Value {
  const items = wordlist
    ? eachTry(scope, (tried) => wordlist.flatMap((word) => expandWord(tried, word))).flat()
    : lookup(scope, '@')?.items
  const rounds = items?.length === 0 && isVetted(scope) ? [] : roundsFor(items)
  const outputs = rounds.map((item) => {
    setVariable(scope, name.value, item)
    return round(scope, body)
  })
  resume(scope, 'break')
  return joined(outputs)
}

function walk(scope: Scope, node: SyntaxNode): Value {
  switch (node.type) {
    case 'Command': {
      const here = atPosition(scope, node.pos)
      return attributed(here, () => joined(eachTry(here, (tried) => simple(tried, node))))
    }
    case 'Statement':
      return walk(node.background ? forked(scope) : scope, node.command)
    case 'CompoundList':
      return all(scope, node.commands)
    case 'BraceGroup':
      return walk(deeper(scope), node.body)
    case 'Subshell':
    case 'Coproc':
      return walk(subshell(scope), node.body)
    case 'Redirected':
      return redirected(scope, node.redirects, (inner) => walk(inner, node.command))
    case 'Pipeline':
      return pipeline(scope, node.commands)
    case 'AndOr':
      return andOr({ ...scope, isChecked: true }, node)
    case 'If':
      return conditional(scope, [node, ...node.elif], node.else)
    case 'Case': {
      for (const word of [node.word, ...node.items.flatMap((item) => item.pattern)]) substitutionsIn(scope, word)
      const { arms, exhaustive } = possibleArms(scope, node)
      return branches(
        scope,
        arms.map((item) => [item.body]),
        exhaustive,
      )
    }
    case 'For':
    case 'Select':
      return forLoop(scope, node)
    case 'While':
      return whileLoop(scope, node)
    case 'ArithmeticFor':
      scope.findings.forks ||= floods(node.body) && (!node.test || node.test.pos === node.test.end)
      for (const part of [node.initialize, node.test, node.update]) if (part) substitutionsIn(scope, part)
      return branches(scope, [[node.body]])
    case 'Function':
      scope.process.functions.set(node.name.value, { body: node.body, script: scope.script })
      // A trap, an export or a later call may run it, so its body counts even with no call in sight.
      if (scope.calls.length === 0 && !isVetted(scope)) {
        const inner = subshell(scope, { calls: [{ name: node.name.value, forked: false }] })
        assign(inner, '@', unknown())
        walk(inner, node.body)
      }
      return known('')
    default:
      scope.process.checksErrors ||= node.type === 'TestCommand' && scope.isChecked
      substitutionsIn(scope, node)
      return known('')
  }
}
