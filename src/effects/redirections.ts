import type { Redirection } from 'unbash'
import { runCommand } from './run.ts'
import { CWD, cwdOf, type Scope } from './scope.ts'
import { among } from './table.ts'
import { contact, read, write } from './trace.ts'
import { bits, joined, known, retext, unknown, type Value } from './value.ts'
import { expandParts, expandText, expandWord } from './words.ts'

/** Runs `body` with its input and output redirected, and gives the output that is left. */
export function redirected(scope: Scope, redirects: readonly Redirection[], body: (scope: Scope) => Value): Value {
  if (redirects.length === 0) return body(scope)
  let { stdin } = scope
  const sinks: ((output: Value) => void)[] = []
  let diverted = false
  for (const redirect of redirects) {
    const descriptor = redirect.descriptor?.type === 'FileDescriptor' ? redirect.descriptor.value : undefined
    if (redirect.type === 'HereDoc') {
      const { parts, text } = redirect.body
      stdin = parts ? expandParts(scope, parts) : known(text)
      if (redirect.operator === '<<-') stdin = retext(stdin, stdin.text.replace(/^\t+/gm, ''))
      continue
    }
    if (!redirect.target) continue
    if (redirect.type === 'HereString') {
      stdin = joined([expandText(scope, redirect.target), known('\n')])
      continue
    }
    const { operator, target: word } = redirect
    const isOutput = operator[0] !== '<' && (descriptor ?? 1) === 1
    for (const target of expandWord(scope, word)) {
      if (operator.endsWith('&') && (among('1 2 -', target.text) || /^\d+-?$/.test(target.text))) continue
      const socket = among('/dev/tcp/ /dev/udp/', target.text.slice(0, 9))
      if (socket) {
        contact(scope, known(target.text.split('/')[3] as string))
        scope.trace.opaque = true
        stdin = unknown(stdin.from | bits('download'))
        sinks.push((output) => {
          scope.trace.sends |= output.from & ~bits('download')
        })
      } else if (operator[0] === '<') stdin = read(scope, target)
      if (socket || operator === '<') continue
      diverted ||= isOutput && !among('/dev/stdout /dev/stderr /dev/tty /dev/fd/1 /dev/fd/2', target.text)
      // The shell opens the file before the command can change directory.
      const opened = { ...scope, parent: scope, variables: new Map([[CWD, [known(cwdOf(scope))]]]) }
      sinks.push((output) => {
        const shell = target.content && /^>\(\s*(\w*sh)\s*\)$/.exec(word.text)?.[1]
        if (shell) runCommand({ ...scope, stdin: output }, [known(shell)])
        const how = operator.endsWith('>>') ? 'append' : undefined
        for (const path of write(opened, target, isOutput ? output : undefined, how)) scope.trace.redirected.add(path)
      })
    }
  }
  const output = body({ ...scope, stdin })
  for (const sink of sinks) sink(output)
  return diverted ? known('') : output
}
