import type { Assignment, Command, CompoundList, ParsedScript, Statement, SyntaxNode, Word } from 'unbash'
import { parse } from 'unbash'
import { within } from '../base/limits.ts'
import { among } from '../base/table.ts'
import { numberGlobs } from '../base/wildcard.ts'
import { joined, known, originMask, unknown, type Value } from '../programs/value.ts'
import { spend, spendText } from './findings.ts'
import { redirected, withZshTargets } from './redirections.ts'
import { runCommand } from './run.ts'
import { assign, deeper, eachReading, lookup, merge, type Scope, setArguments, subshell } from './scope.ts'
import { setVariable, withEnvironment } from './variables.ts'
import { expandText, expandWord, substitutionsIn } from './words.ts'

const MAX_COUNTED_ROUNDS = 32

/** Notes that a value is run as code. */
export function execute({ findings }: Scope, code: Value): void {
  findings.executes |= code.from
  if (code.unknown || code.from & originMask('input')) findings.opaque = true
}

/** zsh needs no space after a function's opening brace, and has more redirections that overwrite. */
const withoutZshSpellings = (text: string): string =>
  text.replaceAll('(){', '(){ ').replace(/(>>|&>>?)&?\||>&\|/g, (_, operator = '>') => operator)

/** Follows shell text, and gives what it prints. */
export function runShell(scope: Scope, code: Value): Value {
  execute(scope, code)
  spendText(scope, code.text.length)
  const text = code.text.replaceAll('\r\n', '\n')
  const parsed = parse(text)
  const respelled = parsed.errors ? withoutZshSpellings(text) : text
  const { traps } = scope.findings
  const earlierTraps = traps.length
  const output = walkScript(deeper(scope), respelled === text ? parsed : parse(respelled), respelled)
  // A trap expands its variables when it fires.
  for (const trap of traps.splice(earlierTraps)) runShell(subshell(scope), trap)
  return code.unknown ? { ...output, unknown: true } : output
}

/** Follows a parsed script. The parser stops at a syntax error where another shell may not, so the rest is read too. */
export function walkScript(scope: Scope, parsed: ParsedScript, text: string, offset = 0): Value {
  const outputs: Value[] = []
  for (let [script, rest, start] = [parsed, text, offset]; ; start = 0) {
    outputs.push(all(scope, script.commands))
    const error = script.errors?.[0]
    if (!error) return joined(outputs)
    if (script.errors?.some(({ message }) => message.includes('depth'))) within('levels of nesting', Infinity)
    scope.findings.opaque = true
    // What follows an open quote was read as text, which it is.
    const end = error.message.startsWith('unterminated') ? (script.commands.at(-1)?.end ?? 0) : 0
    rest =
      end > error.pos
        ? rest.slice(end - start)
        : rest.slice(Math.max(0, error.pos - start)).replace(error.pos > start ? /^\W/ : /^(\w+|.)/s, '')
    if (!rest.trim()) return joined(outputs)
    spend(scope.findings, 'commands, loop rounds included')
    spendText(scope, rest.length)
    script = parse(rest)
  }
}

const all = (scope: Scope, nodes: readonly SyntaxNode[]): Value => joined(nodes.map((node) => walk(scope, node)))

const forked = (scope: Scope, stdin = scope.stdin): Scope =>
  subshell(scope, { stdin, calls: scope.calls.map(({ name }) => ({ name, forked: true })) })

/** Follows alternatives, of which one runs or, unless `exhaustive`, none. */
function branches(scope: Scope, bodies: (readonly SyntaxNode[])[], exhaustive = false): Value {
  const scopes = bodies.map(() => subshell(scope))
  const output = joined(bodies.map((body, i) => all(scopes[i] as Scope, body)))
  merge(scope, scopes, exhaustive)
  return { ...output, unknown: true }
}

const nameOf = (node?: SyntaxNode): string => (node?.type === 'Command' ? (node.name?.value ?? '') : (node?.type ?? ''))

/** Whether a loop that never ends starts a background job each round, with nothing to hold it back. */
function floods(body: CompoundList): boolean {
  const last = body.commands.findLastIndex((statement) => statement.background)
  const holds = ({ command }: Statement) => among('wait sleep read break exit return', nameOf(command))
  return (
    last >= 0 &&
    !body.commands.slice(last + 1).some(holds) &&
    !body.commands.some(({ command }) => nameOf(command) === 'sleep')
  )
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
  spend(scope.findings, 'words', items.length)
  return { ...joined(items, ' '), items }
}

function callFunction(scope: Scope, name: string, args: Value[]): Value | undefined {
  const body = scope.findings.functions.get(name)?.body
  if (!body) return undefined
  const running = scope.calls.find((call) => call.name === name)
  if (running) {
    scope.findings.forks ||= running.forked
    scope.findings.opaque = true
    return undefined
  }
  spend(scope.findings, 'commands, loop rounds included')
  const outer = lookup(scope, '@') ?? unknown()
  setArguments(scope, args)
  const output = walk(deeper(scope, { calls: [...scope.calls, { name, forked: false }] }), body)
  assign(scope, '@', outer)
  // The definition may have been skipped or undone, and then the program of that name runs.
  runCommand(subshell(scope, { indirect: true }), [known(name), ...args])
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
    if (!name) spend(scope.findings, 'commands, loop rounds included')
    if (!name) return node.redirects[0]?.operator === '<' ? inner.stdin : known('')
    // `IFS= read line` must set its variable in this shell.
    const ready = name.text === 'read' ? inner : withEnvironment(inner, settings)
    return callFunction(ready, name.text, args) ?? runCommand(ready, argv)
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

/** Ordinary commands are taken to succeed; what follows a test or `||` may not run. */
function andOr(scope: Scope, { commands, operators }: Extract<SyntaxNode, { type: 'AndOr' }>): Value {
  const isTest = (node?: SyntaxNode) => among('[ test false grep TestCommand ArithmeticCommand', nameOf(node))
  const doubt = operators.findIndex((operator, i) => operator === '||' || isTest(commands[i]))
  if (doubt < 0) return all(scope, commands)
  const sure = all(scope, commands.slice(0, doubt + 1))
  const arms: SyntaxNode[][] = [[]]
  for (let i = doubt; i < operators.length; i++) {
    if (operators[i] === '||') arms.push([])
    arms.at(-1)?.push(commands[i + 1] as SyntaxNode)
  }
  return joined([sure, branches(scope, arms)])
}

function walk(scope: Scope, node: SyntaxNode): Value {
  switch (node.type) {
    case 'Command':
      return joined(eachReading(scope, (reading) => simple(reading, node)))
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
      return andOr(scope, node)
    case 'If': {
      const arms = [[node.then], ...node.elif.map((arm) => [arm.clause, arm.then]), node.else ? [node.else] : []]
      return joined([walk(scope, node.clause), branches(scope, arms, true)])
    }
    case 'Case':
      for (const word of [node.word, ...node.items.flatMap((item) => item.pattern)]) substitutionsIn(scope, word)
      return branches(
        scope,
        node.items.map((item) => [item.body]),
      )
    case 'For':
    case 'Select': {
      const { wordlist } = node
      const items = wordlist
        ? eachReading(scope, (reading) => wordlist.flatMap((word) => expandWord(reading, word))).flat()
        : lookup(scope, '@')?.items
      const rounds = roundsFor(items).map((item) => {
        setVariable(scope, node.name.value, item)
        return walk(deeper(scope), node.body)
      })
      return joined(rounds)
    }
    case 'While':
      scope.findings.forks ||= floods(node.body) && isConstant(node.clause, node.kind === 'while' ? 'true :' : 'false')
      return joined([walk(scope, node.clause), branches(scope, [[node.body]])])
    case 'ArithmeticFor':
      scope.findings.forks ||= floods(node.body) && (!node.test || node.test.pos === node.test.end)
      for (const part of [node.initialize, node.test, node.update]) if (part) substitutionsIn(scope, part)
      return branches(scope, [[node.body]])
    case 'Function':
      scope.findings.functions.set(node.name.value, node)
      // A trap, an export or a later call may run it, so its body counts even with no call in sight.
      if (scope.calls.length === 0) {
        const inner = subshell(scope, { calls: [{ name: node.name.value, forked: false }] })
        assign(inner, '@', unknown())
        walk(inner, node.body)
      }
      return known('')
    default:
      substitutionsIn(scope, node)
      return known('')
  }
}
