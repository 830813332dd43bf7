import { Failure } from '../../base/failure.ts'
import { shortPath } from '../../base/paths.ts'
import { entryText } from '../../exempt/disable-list.ts'
import { exempt } from '../../exempt/exempt.ts'
import { defineCommand, type Given, toggle } from '../command.ts'
import { PASSED } from '../runner/summary.ts'
import { dim, print, styled } from '../terminal/text.ts'
import { findStop } from './find.ts'

const FLAGS = { project: toggle("write to the project's rule file, to share it") }

async function run({ project }: Given<typeof FLAGS>, [name]: string[]): Promise<number> {
  const { stop } = await findStop(name)
  if (!stop) throw new Failure('no call has been stopped lately, so there is nothing to exempt')
  const { file, entries, isNew } = await exempt(stop, process.env, project)
  print(
    [PASSED, isNew ? 'Exempted, in ' : 'Exempt already, in ', shortPath(file, stop.decision.trace.place.home), ':'],
    ...entries.map((entry) => ['  ', styled('cyan', entryText(entry))]),
    dim('Any other call is judged as before. To take it back, delete that from the "disable" list.'),
  )
  return 0
}

export const command = defineCommand({
  summary: 'stop being asked about exactly that call',
  usage: ['exempt [ID] [--project]'],
  about: `Stops the rules behind the latest stop, or the one with this ID, from firing on
exactly that call in that folder. It adds an entry to "disable" in your rule
file. Self-protection and company rules cannot be exempted.`,
  flags: FLAGS,
  operands: 1,
  agent: 'never',
  run,
})
