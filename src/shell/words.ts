import { forEachChild, type ParameterExpansionPart, parse, type SyntaxNode, type Word, type WordPart } from 'unbash'
import { among } from '../base/table.ts'
import { expandBraces, isWild, matchesName } from '../base/wildcard.ts'
import { joined, known, originMask, unknown, type Value, withText } from '../programs/value.ts'
import { walkScript } from './bash.ts'
import { certainArguments } from './certainty.ts'
import { markBackticks } from './prose.ts'
import { cwdOf, deeper, isGuarded, lookup, type Scope, subshell } from './scope.ts'
import { setVariable, variable } from './variables.ts'

const LONGEST_TRIMMED = 1024

/** Whether arithmetic may run or assign something. It evaluates a variable's text, so it is safe only on numbers. */
function evaluatesText(scope: Scope, node: SyntaxNode): boolean {
  if (node.type === 'TestUnary' && node.operator === '-v') return true
  const compares = node.type === 'TestBinary' && among('-eq -ne -lt -le -gt -ge', node.operator)
  const text = compares ? `${node.left.text} ${node.right.text}` : node.type === 'ArithmeticWord' ? node.value : ''
  const isText = (value?: Value) => value && !value.numeric && (value.unknown || !/^-?\d*$/.test(value.text))
  // In `a$n`, even a number picks another variable.
  return (
    /\$\(|`|PATH|[\w}]\$/.test(text) || (text.match(/[a-z_]\w*/gi) ?? []).some((name) => isText(lookup(scope, name)))
  )
}

/** Runs the substitutions anywhere under a node whose own value does not matter. */
export function substitutionsIn(scope: Scope, node: SyntaxNode): void {
  const pending = [node]
  for (const next of pending) {
    if (evaluatesText(scope, next)) scope.findings.opaque = true
    if (!('script' in next)) forEachChild(next, (child) => pending.push(child))
    else if (!substitute(scope, next).numeric && next.type === 'ArithmeticCommandExpansion')
      scope.findings.opaque = true
  }
}

function substitute(scope: Scope, part: Extract<SyntaxNode, { script: unknown }>): Value {
  if (!part.script) scope.findings.opaque = true
  const source = part.script?.source
  const body = source ?? part.text.slice(0, -1)
  const output = part.script ? walkScript(subshell(scope), part.script, body, source ? 0 : part.pos) : unknown()
  // Pipes and redirections could mix another command's output into a number.
  return output.numeric && /[|<>&$`]/.test(part.text.slice(1, -1)) ? { ...output, numeric: false } : output
}

function trimmed(text: string, operator: string, pattern: string): string {
  const fromStart = operator[0] === '#'
  for (let step = 0; step <= text.length; step++) {
    const size = operator.length === 2 ? text.length - step : step
    const cut = fromStart ? size : text.length - size
    const [head, tail] = [text.slice(0, cut), text.slice(cut)]
    if (matchesName(pattern, fromStart ? head : tail)) return fromStart ? tail : head
  }
  return text
}

type Operation = NonNullable<ParameterExpansionPart['operation']>

/** The variable, or the element of it, that an expansion names. */
function namedValue(scope: Scope, part: ParameterExpansionPart): Value {
  const { operation, index, prefix } = part
  let value = variable(scope, part.parameter, part.text)
  // Indirection and zsh's flags can evaluate text.
  if (prefix === '!' || operation?.type === 'Unknown' || part.text[2] === '(') scope.findings.opaque = true
  if (prefix === '!' && !value.unknown) value = variable(scope, value.text, part.text)
  const position = index && expandText(scope, index).text
  if (!position || position === '@' || position === '*') return value
  if (!/^\d+$/.test(position)) scope.findings.opaque = true
  return value.items ? (value.items[Number(position)] ?? unknown(value.from, part.text)) : value
}

function withDefault(scope: Scope, name: string, value: Value, operation: Operation & { type: 'Default' }): Value {
  const operand = expandText(scope, operation.operand)
  const kind = operation.operator.at(-1)
  if (kind === '+') return value.text ? { ...operand, unknown: operand.unknown || value.unknown } : known('')
  if (kind === '?' || (value.text && !value.unknown)) return { ...value, ifFailed: undefined }
  if (scope.script && Number(name) > (certainArguments(scope)?.length ?? Infinity)) return operand
  // An inherited variable may well be unset, so the default is the one value that can be judged.
  const result = value.unknown
    ? { ...operand, from: operand.from | value.from, unknown: true, numeric: false }
    : operand
  if (kind === '=') setVariable(scope, name, result)
  return result.text || !value.unknown ? result : value
}

/** Known text after an operation that is simple enough to work out. */
function edited(scope: Scope, value: Value, operation: Operation): Value | undefined {
  if (value.unknown || value.glob || value.text.length >= LONGEST_TRIMMED) return undefined
  if (operation.type === 'Remove') {
    scope.budget.spend('text', value.text.length ** 2)
    const pattern = expandText(scope, operation.operand)
    const isRough = pattern.unknown || /[[(\\'"]/.test(operation.operand.text)
    return { ...withText(value, trimmed(value.text, operation.operator, pattern.text)), unknown: isRough }
  }
  if (operation.type === 'Replace' && operation.operator.endsWith('/')) {
    const [from, to] = [operation.pattern.text, operation.replacement.text]
    if (!from || !/^[\w ./:,-]+$/.test(from + to)) return undefined
    return withText(value, operation.operator === '/' ? value.text.replace(from, to) : value.text.replaceAll(from, to))
  }
  // In zsh, each `:h` takes the folder above, and `:a` makes a path absolute.
  const modifiers = operation.type === 'Slice' ? `${operation.offset.text}:${operation.length?.text ?? 'a'}` : ''
  if (!/^[haAP](:[haAP])+$/.test(modifiers)) return undefined
  return unknown(value.from, value.text + '/..'.repeat(modifiers.split('h').length - 1))
}

function parameter(scope: Scope, part: ParameterExpansionPart): Value {
  const { operation } = part
  const value = namedValue(scope, part)
  if (part.prefix === '#') return known(String(value.text.length))
  if (!operation) return value
  if (operation.type === 'Default') return withDefault(scope, part.parameter, value, operation)
  const result = edited(scope, value, operation)
  if (result) return result
  substitutionsIn(scope, operation)
  const slice = operation.type === 'Slice' ? operation : undefined
  // `@P` runs the substitutions in the value, and so does arithmetic in a slice.
  if (operation.type === 'Transform' || (slice && /[a-z]/i.test(slice.offset.text + (slice.length?.text ?? ''))))
    scope.findings.opaque = true
  // A few characters of a secret are a common way to check it without showing it.
  const isGlimpse = slice?.offset.text === '0' && Number(slice.length?.text) <= 12
  scope.findings.readsSecret ||= Boolean(value.from & originMask('secret-value'))
  return unknown(isGlimpse ? value.from & ~originMask('secret-value') : value.from, part.text)
}

function partValue(scope: Scope, part: WordPart): Value {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return known(part.value)
    case 'DoubleQuoted':
    case 'LocaleString':
      return expandParts(scope, part.parts)
    case 'SimpleExpansion':
      return variable(scope, part.text.slice(1), part.text)
    case 'ParameterExpansion':
      return parameter(deeper(scope), part)
    case 'CommandExpansion': {
      const output = substitute(scope, part)
      const text = output.text.trimEnd() || (output.unknown ? part.text : '')
      const ifFailed = isGuarded(scope) ? undefined : output.ifFailed?.trimEnd()
      return { ...withText(output, text), numeric: output.numeric, ifFailed }
    }
    case 'ProcessSubstitution':
      return { ...known('/dev/fd/63'), content: substitute(scope, part) }
    case 'ArithmeticExpansion':
      substitutionsIn(scope, part)
      return { ...unknown(0, part.text), numeric: true }
    default:
      // zsh reads `*(…)` as a qualifier, which can run code. A range in braces gets here only if it was not understood.
      if (part.type === 'ExtendedGlob' || (part.type === 'BraceExpansion' && part.text.includes('..')))
        scope.findings.opaque = true
      substitutionsIn(scope, part)
      return { text: part.type === 'ExtendedGlob' ? '*' : part.text, from: 0, glob: part.type !== 'BraceExpansion' }
  }
}

function counted(scope: Scope, part: WordPart): Value {
  const value = partValue(scope, part)
  scope.budget.spend('text', 'value' in part ? 0 : value.text.length)
  return value.items ? { ...joined(value.items, ' '), items: value.items } : value
}

/** Parts as one value, the way double quotes and here-documents expand. */
export const expandParts = (scope: Scope, parts: readonly WordPart[]): Value =>
  markBackticks(parts, joined(parts.map((part) => counted(scope, part))))

/** Replaces a leading `~` or `~user`. */
export function withHome(scope: Scope, value: Value): Value {
  const user = value.text[0] === '~' ? /^~([\w.+-]*)(?=[/\\]|$)/.exec(value.text)?.[1] : undefined
  if (user === undefined) return value
  const { home } = scope.place
  const own = lookup(scope, 'HOME')?.text ?? home
  const folder = user === '+' ? cwdOf(scope) : user === 'root' ? '/root' : user ? `${home}/../${user}` : own
  return withText(value, folder + value.text.slice(user.length + 1))
}

/** A word as one value, the way an assignment expands. */
export function expandText(scope: Scope, word: Word): Value {
  const value = word.parts ? expandParts(scope, word.parts) : known(word.value)
  return word.text[0] === '~' ? withHome(scope, value) : value
}

function withoutBraces(scope: Scope, word: Word): readonly Word[] {
  if (!word.parts?.some((part) => part.type === 'BraceExpansion')) return [word]
  // Other parts are set aside, so that their own braces and commas stay as they are.
  const { parts } = word
  const outline = parts.map((part, i) => (part.type === 'BraceExpansion' ? part.text : `\0${i}\0`)).join('')
  const spelled = expandBraces(outline, (result) => {
    scope.budget.spend('words')
    scope.budget.spend('text', result.length + word.text.length)
  })
  const line = spelled.join(' ').replace(/\0(\d+)\0/g, (_, i) => parts[Number(i)]?.text ?? '')
  const { commands, errors } = parse(`: ${line}`)
  const command = commands[0]?.command
  if (command?.type === 'Command' && commands.length === 1 && !errors) return command.args as Word[]
  scope.findings.opaque = true
  return [word]
}

function fields(scope: Scope, word: Word): Value[] {
  if (!word.parts) return [expandText(scope, word)]
  const done: Value[][] = [[]]
  for (const part of word.parts) {
    const value = counted(scope, part)
    const splits = part.type.endsWith('Expansion') && !(value.unknown && /[$`]/.test(value.text))
    // Shells differ in how they split a substitution's output into words. A plain path is safe in all.
    if (part.type === 'CommandExpansion' && !value.unknown && !value.glob && value.text[0] !== '/')
      scope.findings.opaque = true
    const split = () =>
      value.text
        .split(/[ \t\n]+/)
        .map((text) => ({ ...withText(value, text), ifFailed: value.ifFailed, glob: isWild(text) && text !== '[' }))
    const listed = value.items && !/\*\}?"?$/.test(part.text) ? value.items : undefined
    for (const [i, piece] of (splits ? split() : (listed ?? [value])).entries()) {
      if (i > 0) done.push([])
      if (piece.text || !splits) done.at(-1)?.push(piece)
    }
  }
  const values = done.filter((field) => field.length > 0).map((field) => joined(field))
  return word.text[0] === '~' ? values.map((value) => withHome(scope, value)) : values
}

/** The arguments that a word becomes. Globs stay as patterns until something uses them as paths. */
export function expandWord(scope: Scope, word: Word): Value[] {
  const values = withoutBraces(scope, word).flatMap((each) => fields(scope, each))
  scope.budget.spend('words', values.length)
  // After `D=$(mktemp -d)` has failed, `"$D"/*` is the root of the disk, so such a word counts as not known.
  const mayBeRoot = ({ ifFailed }: Value) => (ifFailed === '/' || ifFailed === '/*') && !scope.process.checksErrors
  return values.map((value) => (mayBeRoot(value) ? unknown(value.from, word.text.replaceAll('"', '')) : value))
}
