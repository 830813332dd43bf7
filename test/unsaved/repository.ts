import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'

export type Files = Record<string, string>

export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'unsaved-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

export function put(root: string, files: Files): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true })
    writeFileSync(join(root, name), text)
  }
}

export function git(cwd: string, ...args: string[]): string {
  const settings = ['user.name=dev', 'user.email=dev@example.com', 'protocol.file.allow=always']
  const env = { PATH: process.env.PATH, HOME: cwd, GIT_CONFIG_NOSYSTEM: '1' }
  const options = { cwd, env, encoding: 'utf8', stdio: 'pipe' } as const
  return execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], options)
}

/** Makes a folder a repository with one commit of these files. */
export function commitAll(root: string, files: Files, ...initOptions: string[]): string {
  put(root, files)
  git(root, 'init', '-q', ...initOptions)
  git(root, 'symbolic-ref', 'HEAD', 'refs/heads/main')
  git(root, 'add', '-A')
  git(root, 'commit', '-qm', 'first')
  return root
}
