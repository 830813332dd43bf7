// Starting git. It runs nothing that the repository configures, takes no lock and changes no file.
import { delimiter, dirname, isAbsolute } from 'node:path'
import { memoize } from '../base/cache.ts'
import { checkDeadline } from '../base/deadline.ts'
import { decodeNames } from '../base/file-names.ts'
import type { Environment } from '../base/world.ts'
import { checkoutAround } from './checkout.ts'

const TIMEOUT_MS = 5000
const MAX_OUTPUT_BYTES = 512 * 2 ** 20
const PASSED_ON = [
  ...['HOME', 'USERPROFILE', 'XDG_CONFIG_HOME', 'GIT_CONFIG_GLOBAL', 'GIT_CONFIG_SYSTEM', 'GIT_CONFIG_NOSYSTEM'],
  ...['SystemRoot', 'DEVELOPER_DIR'],
]
const FIXED = {
  LC_ALL: 'C',
  GIT_OPTIONAL_LOCKS: '0',
  // A partial clone fetches what it lacks, through a program that its settings name.
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: '',
  // Windows would look for `git` in the working directory first.
  NoDefaultCurrentDirectoryInExePath: '1',
}
const SETTINGS = ['core.fsmonitor=', 'core.hooksPath=/dev/null', 'core.quotePath=false']

/** Git failed, is not installed or took too long. */
export class NoAnswer extends Error {}

/** Runs git in a folder and gives its output, or throws `NoAnswer`. */
export interface Git {
  (folder: string, args: string[], input?: string): string
  /** The same as bytes, with git's warnings. */
  raw(folder: string, args: string[], input?: string): { stdout: Buffer; stderr: Buffer }
}

function startGit(argv: string[], options: { env: Environment; input?: string; timeout: number }) {
  // Loaded only now, since it costs start-up time.
  const { spawnSync }: typeof import('node:child_process') = require('node:child_process')
  return spawnSync('git', argv, { ...options, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true })
}

let start = startGit

/** From now on, this process puts each question to git once. For a command that judges many calls on one disk. */
export function rememberGitAnswers(): void {
  const answerTo = memoize((question) => startGit(...(JSON.parse(question) as Parameters<typeof startGit>)))
  start = (...question) => answerTo(JSON.stringify(question))
}

export function gitWith(given: Environment, timeout = TIMEOUT_MS): Git {
  const raw: Git['raw'] = (folder, args, input) => {
    checkDeadline()
    const PATH = (given.PATH ?? given.Path ?? '').split(delimiter).filter(isAbsolute).join(delimiter)
    if (!PATH || !folder.isWellFormed()) throw new NoAnswer()
    // Past a damaged `.git`, git would go on to answer for the checkout above.
    const GIT_CEILING_DIRECTORIES = dirname(checkoutAround(folder)?.root ?? folder)
    const passed = Object.fromEntries(PASSED_ON.map((name) => [name, given[name]]))
    const env = { ...passed, ...FIXED, PATH, GIT_CEILING_DIRECTORIES }
    const argv = ['-C', folder, ...SETTINGS.flatMap((setting) => ['-c', setting]), ...args]
    const result = start(argv, { env, input, timeout })
    // A comparison of two files says with 1 that they differ.
    const isDifference = result.status === 1 && args.includes('--no-index')
    if (result.status !== 0 && !isDifference) throw new NoAnswer()
    return result
  }
  const text = (...question: Parameters<Git>) => decodeNames(raw(...question).stdout.toString('latin1'))
  return Object.assign(text, { raw })
}

/** The lines of git's output. */
export const listOf = (output: string, end = '\n'): string[] => output.split(end).filter(Boolean)

/** The settings in force, by name. */
export function settingsAt(git: Git, folder: string): Map<string, string> {
  const entries = git(folder, ['config', '--list', '-z']).split('\0')
  return new Map(entries.map((entry) => entry.split('\n', 2) as [string, string]))
}

/** Options that switch off every filter, which git would run to compare a file with its entry. */
export function withoutFilters(settings: Map<string, string>): string[] {
  const names = [...settings.keys()].filter((name) => name.startsWith('filter.'))
  if (names.some((name) => name.includes('=') || !name.isWellFormed())) throw new NoAnswer()
  return names.flatMap((name) => ['-c', `${name}=`])
}

/** The id of the object that a name stands for, if it does. */
export function resolve(git: Git, folder: string, name: string): string | undefined {
  try {
    return name[0] === '-' ? undefined : git(folder, ['rev-parse', '--verify', '--quiet', name]).trim()
  } catch {
    return undefined
  }
}
