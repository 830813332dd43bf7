import type { HereDoc, Redirection } from 'unbash'
import { runCommand } from './run.ts'
import { assign, CWD, cwdOf, lookup, type Scope } from './scope.ts'
import { among } from './table.ts'
import { contact, read, write } from './trace.ts'
import { bits, joined, known, retext, type Value } from './value.ts'
import { setVariable } from './variables.ts'
import { expandParts, expandText, expandWord } from './words.ts'

function documentText(scope: Scope, { body, operator }: HereDoc): Value {
  const value = body.parts ? expandParts(scope, body.parts) : known(body.text)
  return operator === '<<-' ? retext(value, value.text.replace(/^\t+/gm, '')) : value
}

/** Runs `body` with its input and output redirected, and gives the output that is left. */
export function redirected(scope: Scope, redirects: readonly Redirection[], body: (scope: Scope) => Value): Value {
  if (redirects.length === 0) return body(scope)
  const { trace } = scope
  // The shell opens files before the command can change directory.
  const opened = { ...scope, parent: scope, variables: new Map([[CWD, [known(cwdOf(scope))]]]) }
  const sinks: ((output: Value) => void)[] = []
  let { stdin } = scope
  let diverted = false
  for (const redirect of redirects) {
    const { descriptor, operator } = redirect
    const number = descriptor?.type === 'FileDescriptor' ? String(descriptor.value) : descriptor?.name
    if (descriptor?.type === 'FileDescriptorVariable') setVariable(scope, descriptor.name, known('10'))
    // What another descriptor holds is kept as a variable such as `&3`.
    const feed = (input: Value) => {
      if (!number || number === '0') stdin = input
      else assign(scope, `&${descriptor?.type === 'FileDescriptor' ? number : 10}`, input)
    }
    if (redirect.type === 'HereDoc') feed(documentText(scope, redirect))
    else if (redirect.target && redirect.type === 'HereString')
      feed(joined([expandText(scope, redirect.target), known('\n')]))
    if (redirect.type !== 'Redirect' || !redirect.target) continue

    const isOutput = operator[0] !== '<' && (number ?? '1') === '1'
    const spelled = redirect.target.text
    for (const target of expandWord(scope, redirect.target)) {
      if (operator.endsWith('&') && (among('1 2 -', target.text) || /^\d+-?$/.test(target.text))) {
        if (operator === '<&') feed(lookup(scope, `&${target.text}`) ?? { ...stdin, unknown: true })
      } else if (among('/dev/tcp/ /dev/udp/', target.text.slice(0, 9))) {
        contact(scope, known(target.text.split('/')[3] as string))
        trace.opaque = true
        stdin = { ...stdin, from: stdin.from | bits('download'), unknown: true }
        feed(stdin)
        sinks.push((output) => {
          trace.sends |= output.from & ~bits('download')
        })
      } else {
        if (operator[0] === '<') feed(read(scope, target))
        if (operator === '<') continue
        diverted ||= isOutput && !among('/dev/stdout /dev/stderr /dev/tty /dev/fd/1 /dev/fd/2', target.text)
        sinks.push((output) => {
          const shell = target.content && /^>\(\s*(\w*sh)\s*\)$/.exec(spelled)?.[1]
          if (shell) runCommand({ ...scope, stdin: output }, [known(shell)])
          const how = operator.endsWith('>>') ? 'append' : undefined
          for (const path of write(opened, target, isOutput ? output : undefined, how)) trace.redirected.add(path)
        })
      }
    }
  }
  const output = body({ ...scope, stdin })
  for (const sink of sinks) sink(output)
  return diverted ? known('') : output
}
