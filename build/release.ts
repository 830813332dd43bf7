// npm run release [-- PLATFORM…]: writes the archives, the npm tarball, the install script and SHA256SUMS into dist/release/.
import { copyFileSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { archive, PLATFORMS, programName, thisPlatform, writeChecksums } from './archive.ts'
import { crossCompile } from './compile.ts'
import { LICENCES, runtimeLicences } from './licences.ts'
import { BINARY, DIST, ROOT, run, scratch, stop } from './tools.ts'

const MAX_MB = { native: 65, download: 50 }
const OUT = join(DIST, 'release')
const work = scratch()
const megabytes = (path: string): number => statSync(path).size / 1e6

const platforms = process.argv.length > 2 ? process.argv.slice(2) : PLATFORMS
const unknown = platforms.find((platform) => !PLATFORMS.includes(platform))
if (unknown) stop(`No platform "${unknown}". Platforms: ${PLATFORMS.join(', ')}`)
if (thisPlatform() === 'linux-x64' && megabytes(BINARY) > MAX_MB.native)
  stop(`The binary for linux-x64 is over ${MAX_MB.native} MB.`)

rmSync(OUT, { recursive: true, force: true })
mkdirSync(OUT)
writeFileSync(join(work, LICENCES), readFileSync(join(DIST, LICENCES), 'utf8') + runtimeLicences())

for (const platform of platforms) {
  const mode = platform === thisPlatform() ? 'native' : 'portable'
  const binary = mode === 'native' ? BINARY : crossCompile('src/main.ts', platform, join(work, programName(platform)))
  const download = megabytes(archive(platform, [binary, join(ROOT, 'LICENSE'), join(work, LICENCES)], OUT))
  console.log(
    `${platform.padEnd(17)} ${mode.padEnd(9)} ${megabytes(binary).toFixed(1)} MB, download ${download.toFixed(1)} MB`,
  )
  if (download > MAX_MB.download) stop(`That download is over ${MAX_MB.download} MB.`)
}

// On Windows `npm` is a batch file, which only a shell can start.
run('npm', ['pack', '--ignore-scripts', '--pack-destination', relative(ROOT, OUT)], {
  shell: process.platform === 'win32',
})
copyFileSync(join(ROOT, 'install.sh'), join(OUT, 'install.sh'))
writeChecksums(OUT)
console.log(`Written to ${OUT}`)
