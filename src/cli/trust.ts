import { createInterface } from 'node:readline/promises'
import { stringify } from 'yaml'
import { isFields } from '../base/event.ts'
import { Failure } from '../base/failure.ts'
import { groupBy } from '../base/lists.ts'
import { printable } from '../base/printable.ts'
import { identityOf } from '../rules/load/project.ts'
import { addTrust, removeTrust } from '../rules/load/trust-store.ts'
import type { PinnedPart } from '../rules/load/untrusted.ts'
import { defineCommand, type Given, toggle } from './command.ts'
import { layersHere } from './runner/rules.ts'
import { count } from './terminal/text.ts'

const FLAGS = {
  yes: { ...toggle('agree without being asked, as in CI'), short: 'y' },
  revoke: toggle('forget what was trusted here'),
}

function show({ name, value, hasFallback, sendsPrompts }: PinnedPart): string {
  const written = isFields(value) ? { ...value, id: undefined } : value
  const details = stringify(written, { lineWidth: 0 }).replace(/^\{\}\n$/, '')
  const title = `${name.replaceAll('\n', ' ')}${hasFallback ? ' (changed)' : ''}`
  const warning = sendsPrompts ? ': this sends what you type to the model' : ''
  return printable(`  ${title}${warning}\n${details.replace(/^(?=.)/gm, '      ')}`)
}

async function confirm(): Promise<boolean> {
  if (!process.stdin.isTTY)
    throw new Failure('nothing was trusted, since there is no terminal to ask in. Add --yes to agree.')
  const terminal = createInterface({ input: process.stdin, output: process.stdout })
  const answer = await terminal.question('Trust these? [y/N] ').catch(() => '')
  terminal.close()
  return /^y(es)?$/i.test(answer.trim())
}

async function run(flags: Given<typeof FLAGS>): Promise<number> {
  const { waiting, problems, files, place } = await layersHere({ reached: 'all' })
  if (flags.revoke) {
    for (const file of files) removeTrust(place.home, identityOf(file))
    console.log('Nothing here is trusted any more.')
    return 0
  }
  if (problems.length > 0)
    throw new Failure(`fix this first:\n${problems.map((problem) => problem.message).join('\n')}`)
  if (waiting.length === 0) {
    console.log('Nothing here waits for trust.')
    return 0
  }

  for (const [file, parts] of groupBy(waiting, (part) => part.file))
    console.log(`Trusting ${printable(file)} would enable:\n\n${parts.map(show).join('')}`)
  if (!flags.yes && !(await confirm())) {
    console.log('Nothing was trusted.')
    return 1
  }
  for (const [identity, parts] of groupBy(waiting, (part) => part.identity)) {
    const pins = parts.map(({ pin }) => pin)
    addTrust(place.home, identity, pins)
  }
  // A load stores each trusted part, so that it can stand in after its next change.
  await layersHere({ reached: 'all' })
  console.log(`Trusted ${count(waiting.length, 'part')}.`)
  return 0
}

export const command = defineCommand({
  summary: "enable a project's rules that could loosen or run something",
  usage: ['trust [--yes | --revoke]'],
  about: `A project's rule file may only tighten until you trust it. This shows the parts
that wait (rules with allow, rewrite, replace, run or questions, and packs of
such rules; log, base_url, thresholds, send_prompts and disable), says which of
them send your prompts to the model and, if you agree, pins them by their
content for this repository and its worktrees. When such a part changes,
its last trusted version stays in force until you trust the new one.`,
  flags: FLAGS,
  agent: 'never',
  run,
})
