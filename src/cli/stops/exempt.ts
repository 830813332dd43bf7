import { Failure } from '../../base/failure.ts'
import { say } from '../../base/language.ts'
import { shortPath } from '../../base/paths.ts'
import { entryText } from '../../exempt/disable-list.ts'
import { exempt } from '../../exempt/exempt.ts'
import { liveContext } from '../../hook/context.ts'
import { openConversation } from '../../hook/conversation.ts'
import { userLanguage } from '../../rules/load/layers.ts'
import { defineCommand, type Given, toggle } from '../command.ts'
import { PASSED } from '../runner/summary.ts'
import { dim, print, styled } from '../terminal/text.ts'
import { findStop } from './find.ts'

const FLAGS = { project: toggle("write to the project's rule file, to share it") }

async function run({ project }: Given<typeof FLAGS>, [name]: string[]): Promise<number> {
  const stop = await findStop(name)
  if (!stop) throw new Failure('no call has been stopped in this project lately, so there is nothing to exempt')
  const { place } = stop.decision.trace
  const { file, entries, isNew } = await exempt(stop, liveContext(place, process.env), project)
  if (stop.event.session_id) openConversation(place.home, stop.event.session_id).end(stop.id, 'exempted')
  const [language, where] = [await userLanguage(process.env), shortPath(file, place.home)]
  const done = isNew
    ? say(language, `Exempted, in ${where}:`, `已豁免，记录在 ${where}：`)
    : say(language, `Exempt already, in ${where}:`, `此前已经豁免，记录在 ${where}：`)
  const scope = stop.event.tool_input?.file_path
    ? say(language, 'This covers any use of that tool on that file. ', '该工具对这个文件的任何调用都在豁免之列。')
    : say(language, 'Any other call is judged as before. ', '其他调用照常检查。')
  const english = 'To take it back, delete that from the "disable" list.'
  print(
    [PASSED, done],
    ...entries.map((entry) => ['  ', styled('cyan', entryText(entry))]),
    dim(scope + say(language, english, '要撤回，请从 "disable" 列表中删掉这一项。')),
  )
  return 0
}

export const command = defineCommand({
  summary: 'stop being asked about exactly that call',
  usage: ['exempt [ID] [--project]'],
  about: `Takes this project's latest stop, or the one with this ID. Its rules no longer
fire on exactly that call, in that folder of any worktree, while they find the
same in it. It adds an entry to "disable" in your rule file. Self-protection and
company rules cannot be exempted.`,
  flags: FLAGS,
  operands: 1,
  agent: 'never',
  run,
})
