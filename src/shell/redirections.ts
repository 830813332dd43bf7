import type { Command, HereDoc, Redirection } from 'unbash'
import { among } from '../base/table.ts'
import { hostIn } from '../match/hosts.ts'
import { takeExcerpts, unshown } from '../programs/filtered.ts'
import { joined, known, originMask, type Value, withText } from '../programs/value.ts'
import { read } from './reads.ts'
import { runCommand } from './run.ts'
import { assign, CWD, lookup, type Scope, workingFolder } from './scope.ts'
import { setVariable } from './variables.ts'
import { expandParts, expandText, expandWord, withHome } from './words.ts'
import { write } from './writes.ts'

type Redirect = Extract<Redirection, { type: 'Redirect' }>

/** What a command's redirections make of its input and output. */
interface Streams {
  stdin: Value
  /** Each takes the output once the command has run. */
  sinks: ((output: Value) => void)[]
  /** The output no longer goes where it would. */
  isDiverted?: boolean
}

const isZshClobber = (redirect: Redirection): redirect is Redirect =>
  redirect.type === 'Redirect' && redirect.operator.includes('>') && redirect.target?.text === '!'

/** zsh reads `>! FILE` as a redirection to the file, where bash sees a file named `!` and one more argument. */
export function withZshTargets(node: Command): Command {
  if (!node.redirects.some(isZshClobber)) return node
  const redirects = node.redirects.map((redirect) => {
    const next = isZshClobber(redirect) ? node.args.find(({ pos }) => pos >= redirect.end) : undefined
    return next?.type === 'Word' ? { ...(redirect as Redirect), target: next } : redirect
  })
  const isTarget = (arg: unknown) => redirects.some((redirect) => 'target' in redirect && redirect.target === arg)
  return { ...node, redirects, args: node.args.filter((arg) => !isTarget(arg)) }
}

function documentText(scope: Scope, { body, operator }: HereDoc): Value {
  const value = body.parts ? expandParts(scope, body.parts) : known(body.text)
  return operator === '<<-' ? withText(value, value.text.replace(/^\t+/gm, '')) : value
}

/** The descriptor that is redirected, if one is named. A `{name}` gets the first free one. */
function descriptorOf({ descriptor }: Redirection): number | undefined {
  return descriptor && (descriptor.type === 'FileDescriptor' ? descriptor.value : 10)
}

function feed(scope: Scope, streams: Streams, redirect: Redirection, input: Value): void {
  const descriptor = descriptorOf(redirect)
  if (descriptor) assign(scope, descriptor, input)
  else streams.stdin = input
}

function openSocket(scope: Scope, streams: Streams, redirect: Redirect, target: Value): void {
  const { findings } = scope
  scope.findings.hosts.add(hostIn(target.text.split('/')[3] as string))
  findings.opaque = true
  streams.stdin = { ...streams.stdin, from: streams.stdin.from | originMask('download'), unknown: true }
  feed(scope, streams, redirect, streams.stdin)
  streams.sinks.push((output) => {
    findings.sends |= output.from & ~originMask('download')
  })
}

function openOutput(scope: Scope, streams: Streams, redirect: Redirect, target: Value): void {
  const { operator } = redirect
  const isOutput = operator[0] !== '<' && (descriptorOf(redirect) ?? 1) === 1
  // The shell opens files before the command can change directory.
  const opened = { ...scope, parent: scope, variables: new Map([[CWD, [workingFolder(scope)]]]) }
  // To zsh, `>!FILE` is the file without its mark.
  const files = target.text[0] === '!' ? [target, withHome(scope, withText(target, target.text.slice(1)))] : [target]
  streams.isDiverted ||= isOutput && !among('/dev/stdout /dev/stderr /dev/tty /dev/fd/1 /dev/fd/2', target.text)
  streams.sinks.push((output) => {
    if (isOutput && target.text === '/dev/null') unshown([output])
    const shell = target.content && /^>\(\s*(\w*sh)\s*\)$/.exec(redirect.target?.text ?? '')?.[1]
    if (shell) runCommand({ ...scope, stdin: output }, [known(shell)])
    const how = operator.endsWith('>>') ? 'append' : undefined
    for (const path of files.flatMap((file) => write(opened, file, isOutput ? output : undefined, how)))
      scope.findings.redirected.add(path)
  })
}

function open(scope: Scope, streams: Streams, redirect: Redirect, target: Value): void {
  const { operator } = redirect
  if (operator.endsWith('&') && (among('1 2 -', target.text) || /^\d+-?$/.test(target.text))) {
    // What goes to another descriptor passes by the filters of a pipeline.
    if (operator === '>&' && (descriptorOf(redirect) ?? 1) === 1) streams.sinks.push(takeExcerpts)
    if (operator === '<&')
      feed(scope, streams, redirect, lookup(scope, Number(target.text)) ?? { ...streams.stdin, unknown: true })
  } else if (among('/dev/tcp/ /dev/udp/', target.text.slice(0, 9))) openSocket(scope, streams, redirect, target)
  else {
    if (operator[0] === '<') feed(scope, streams, redirect, read(scope, target))
    if (operator !== '<') openOutput(scope, streams, redirect, target)
  }
}

/** Runs `body` with its input and output redirected, and gives the output that is left. */
export function redirected(scope: Scope, redirects: readonly Redirection[], body: (scope: Scope) => Value): Value {
  if (redirects.length === 0) return body(scope)
  const streams: Streams = { stdin: scope.stdin, sinks: [] }
  for (const redirect of redirects) {
    if (redirect.descriptor?.type === 'FileDescriptorVariable')
      setVariable(scope, redirect.descriptor.name, known('10'))
    if (redirect.type === 'HereDoc') feed(scope, streams, redirect, documentText(scope, redirect))
    else if (!redirect.target) continue
    else if (redirect.type === 'HereString')
      feed(scope, streams, redirect, joined([expandText(scope, redirect.target), known('\n')]))
    else for (const target of expandWord(scope, redirect.target)) open(scope, streams, redirect, target)
  }
  const output = body({ ...scope, stdin: streams.stdin })
  for (const sink of streams.sinks) sink(output)
  return streams.isDiverted ? known('') : output
}
