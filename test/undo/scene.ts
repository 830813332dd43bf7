import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { expect } from 'vitest'
import { project, type Setting } from '../unsaved/project.ts'

export const STORE = '~/.xiangxin/undo'
export const idIn = (text: string) => /undo (?:--turn )?(\w{6})/.exec(text)?.[1] ?? expect.fail(`no id in: ${text}`)

/** Every file and link beneath a folder, outside `.git`, with its content and whether it may be run. */
export function filesIn(folder: string, prefix = ''): Record<string, string> {
  const found: Record<string, string> = {}
  for (const name of readdirSync(folder).filter((it) => it !== '.git')) {
    const [path, stats] = [`${folder}/${name}`, lstatSync(`${folder}/${name}`)]
    if (stats.isDirectory()) Object.assign(found, filesIn(path, `${prefix}${name}/`))
    else if (stats.isSymbolicLink()) found[prefix + name] = `-> ${readlinkSync(path)}`
    else found[prefix + name] = (stats.mode & 0o100 ? '(executable) ' : '') + readFileSync(path, 'latin1')
  }
  return found
}

/** A project with no conversation yet. A call is only data, and the test itself plays what it does. */
export async function scene(setting: Setting = {}) {
  const box = await project({ ...setting, isIdle: true })

  function agent(session_id: string, cwd = box.project) {
    const send = (event: object) => box.hook({ session_id, cwd, ...event })
    const prompt = (text = 'Carry on.') => send({ hook_event_name: 'UserPromptSubmit', prompt: text })
    const stop = async (): Promise<string> => (await send({ hook_event_name: 'Stop' }))?.systemMessage ?? ''
    const shell = (command: string) => box.judge({ session_id, cwd, tool_name: 'Bash', tool_input: { command } })
    async function write(name: string, content: string): Promise<void> {
      await box.judge({ session_id, cwd, tool_name: 'Write', tool_input: { file_path: box.path(name), content } })
      box.write(name, content)
    }
    /** A whole turn in which a program that we cannot read has this effect. Gives the line at its end. */
    async function turn(effect: () => unknown, text?: string): Promise<string> {
      await prompt(text)
      await shell('unknown-tool')
      await effect()
      return stop()
    }
    return { send, prompt, stop, shell, write, turn }
  }

  const read = (name: string) => readFileSync(box.path(name), 'utf8')
  return { ...box, agent, me: agent('mine'), read, files: () => filesIn(box.project) }
}
