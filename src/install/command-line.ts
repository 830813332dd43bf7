import { basename, join } from 'node:path'
import manifest from '../../package.json' with { type: 'json' }
import { singleQuoted } from '../base/quote.ts'
import { isHookFlag, splitHookArguments } from './hook-arguments.ts'
import { settingsIn } from './settings-file.ts'
import type { Machine, Setup } from './setup.ts'
import { commandInSharedLine, isSharedLine } from './shared-line.ts'

/**
 * The words as a command line. Windows hosts use cmd, PowerShell or Git Bash: all three take forward slashes and
 * read a plain path alike, so there only a path that needs quotes gets them.
 */
export function quoted(words: string[], windows = process.platform === 'win32', powershell = false): string {
  if (!windows) return words.map(singleQuoted).join(' ')
  const paths = words.map((word) => word.replaceAll('\\', '/'))
  if (paths.every((path) => /^[\w:./-]+$/.test(path))) return paths.join(' ')
  if (powershell) return `& ${paths.map((path) => `'${path.replaceAll("'", "''")}'`).join(' ')}`
  return paths.map((path) => `"${path}"`).join(' ')
}

/** The command line that `install` writes. It holds nothing that changes between versions. */
export function commandLineFor({ name, wiring }: Setup, { program }: Machine): string {
  if (wiring?.exec) return [...program, name].map((word) => singleQuoted(word.replaceAll('\\', '/'))).join(' ')
  return `${quoted(program, undefined, wiring?.powershell)} ${name}`
}

/** Our program's file, as built or downloaded, or our package. A script that is only named after us is not ours. */
const OUR_NAME =
  /(^|\/)(xiangxin-hook(-v?\d[\d.]*)?(-(linux|darwin|windows)-\w+(-musl)?)?(\.exe|\.cmd)?|@xiangxinai\/agent-hooks(\/.*)?)(@[^/]+)?$/

const WORD = /(?:'[^']*'|"[^"`]*"|\\.|[^\s'"\\;&|<>()`])+/g

/** The words of a command line that runs one program and does nothing else. */
export function commandWords(command: string): string[] {
  const line = command.replace(/^& /, '')
  if (line.replace(WORD, '').trim() || /\$\(|\n/.test(line.replace(/'[^']*'/g, ''))) return []
  const unquoted = (word: string) => word.replace(/'([^']*)'|"([^"]*)"|\\(['" ])/g, '$1$2$3').replaceAll('\\', '/')
  return (line.match(WORD) ?? []).map(unquoted)
}

/** A command line that runs us as a hook. */
export interface OurCommand {
  /** It goes through a package runner, which is slow to start. */
  throughRunner: boolean
  /** The user gave it `--config` or `--profile`. */
  flags: string[]
}

/** Recognises our hook in any spelling: this copy, another one, or the npm package. */
export function ourCommand(command: string, machine: Machine): OurCommand | undefined {
  const words = commandWords(isSharedLine(command) ? commandInSharedLine(command) : command)
  const current = machine.program.every((word, at) => word.replaceAll('\\', '/') === words[at])
  const starter = basename(words[0] ?? '')
  const throughRunner = /^(npx|bunx|pnpx)\b/.test(starter)
  const indirect = throughRunner || /^(node|bun)(\.exe)?$/.test(starter)
  // Behind Node or a runner, our program is the first word that is no option.
  let at = indirect ? words.findIndex((word, index) => index > 0 && word[0] !== '-') : 0
  if (current) at = machine.program.length - 1
  const program = words[at] ?? ''
  const isOurPackage = () =>
    settingsIn<typeof manifest>(join(program, '../../package.json'), JSON.parse).name === manifest.name
  const named = OUR_NAME.test(indirect ? program : starter)
  if (!current && !named && !(program.endsWith('/dist/cli.js') && isOurPackage())) return undefined
  const { flags } = splitHookArguments(words.slice(at + 1), machine.hookNames)
  return flags.length === 0 || isHookFlag(flags[0]) ? { throughRunner, flags } : undefined
}
