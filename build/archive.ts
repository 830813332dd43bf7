import { createHash } from 'node:crypto'
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { run } from './tools.ts'

export const PLATFORMS = [
  'linux-x64',
  'linux-x64-musl',
  'linux-arm64',
  'linux-arm64-musl',
  'darwin-x64',
  'darwin-arm64',
  'windows-x64',
]

export const isWindows = (platform: string): boolean => platform.startsWith('windows')
export const programName = (platform: string): string => `xiangxin-hook${isWindows(platform) ? '.exe' : ''}`

/** It carries no version, so that one address can always serve the latest release. */
export const archiveName = (platform: string): string =>
  `xiangxin-hook-${platform}.${isWindows(platform) ? 'zip' : 'tar.gz'}`

export function thisPlatform(): string {
  const system = process.platform === 'win32' ? 'windows' : process.platform
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } }
  return `${system}-${process.arch}${system === 'linux' && !header.glibcVersionRuntime ? '-musl' : ''}`
}

/** Packs files, flat, into a platform's archive in `folder`, and gives its path. */
export function archive(platform: string, files: string[], folder: string): string {
  const path = join(folder, archiveName(platform))
  const staging = mkdtempSync(join(folder, 'staging-'))
  const names = files.map((file) => basename(file))
  for (const file of files) copyFileSync(file, join(staging, basename(file)))
  // Windows has no `zip`, but its own `tar` writes that format.
  if (process.platform === 'win32')
    run(`${process.env.SystemRoot}/System32/tar.exe`, ['-acf', path, ...names], { cwd: staging })
  else if (isWindows(platform)) run('zip', ['-qX', path, ...names], { cwd: staging })
  else run('tar', ['-czf', path, ...names], { cwd: staging })
  rmSync(staging, { recursive: true })
  return path
}

/** Writes `SHA256SUMS` for all else in a folder, in the form that `sha256sum --check` reads. */
export function writeChecksums(folder: string): void {
  const line = (name: string) =>
    `${createHash('sha256')
      .update(readFileSync(join(folder, name)))
      .digest('hex')}  ${name}\n`
  const names = readdirSync(folder).filter((name) => name !== 'SHA256SUMS')
  writeFileSync(join(folder, 'SHA256SUMS'), names.sort().map(line).join(''))
}
