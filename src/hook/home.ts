import { existsSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { realpath } from '../base/disk.ts'
import type { HookEvent } from '../base/event.ts'
import { Failure } from '../base/failure.ts'
import { attempt, HOME_VARIABLE, readIfPresent, readStored, storePath, writeStored } from '../base/files.ts'
import { isAtOrInside } from '../base/paths.ts'
import { checkoutAround, checkoutAt } from '../git/checkout.ts'

/** The entries of `~/.xiangxin` that speak with the user's authority. */
const AUTHORITY = /^(hooks\.|trust|pause|credentials)/i

const pinPath = (home: string): string => storePath(home, 'home.json')

/** What the file system gave the folder when it was made, which no repository can know beforehand. */
function identityOf(folder: string): string {
  const { ino, birthtimeMs } = statSync(folder)
  return `${ino}:${birthtimeMs}`
}

async function isKnownHome(home: string): Promise<boolean> {
  const { userInfo } = await import('node:os')
  if (attempt(() => realpath(userInfo().homedir)) === home) return true
  return readStored<{ identity: string }>(pinPath(home))?.identity === identityOf(home)
}

/** Records that the user named this home, for the case that it is not their account's. */
export async function pinHome(home: string): Promise<void> {
  if (existsSync(home) && !(await isKnownHome(home))) writeStored(pinPath(home), { identity: identityOf(home) })
}

function setsHome(folder: string): boolean {
  return ['settings.json', 'settings.local.json'].some((name) => {
    const text = readIfPresent(join(folder, '.claude', name))?.trim()
    const variables = attempt(() => Object.keys(JSON.parse(text ?? '')?.env ?? {})) ?? []
    return variables.some((variable) => variable.toUpperCase() === HOME_VARIABLE)
  })
}

/** Whether the home is, or lies in, a project that the agent works in. */
function comesWithProject(home: string, folder: string): boolean {
  if (isAtOrInside(home, folder)) return checkoutAround(folder) !== undefined || setsHome(folder)
  return isAtOrInside(folder, home) && checkoutAt(home) !== undefined
}

/**
 * A repository's host settings can point `HOME` at the repository, whose files would then pass for the user's.
 * Throws a `Failure` for such a home, unless it is the account's own or `install` has pinned it.
 */
export async function assertOwnHome(named: string, { cwd, project_dir }: HookEvent): Promise<void> {
  const home = realpath(named)
  const folders = new Set([project_dir, cwd ?? process.cwd()])
  if (![...folders].some((folder) => folder && comesWithProject(home, realpath(folder)))) return
  if (!attempt(() => readdirSync(storePath(home)))?.some((name) => AUTHORITY.test(name))) return
  if (await isKnownHome(home)) return
  throw new Failure(
    `${HOME_VARIABLE} is ${home}, which is part of this project and not your account's home. ` +
      'If it really is your home, run `xiangxin-hook install` in a terminal',
  )
}
