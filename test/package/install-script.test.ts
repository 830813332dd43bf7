import { execFile, execFileSync } from 'node:child_process'
import {
  appendFileSync,
  chmodSync,
  createReadStream,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
} from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { archive, archiveName, isWindows, PLATFORMS, thisPlatform, writeChecksums } from '../../build/archive.ts'
import manifest from '../../package.json' with { type: 'json' }
import { BINARY, machine, type Ran, REPO } from '../support/machine.ts'

const script = (body: string) => `#!/bin/sh\n${body}\n`

/** A machine, and a release served on loopback. Without `binary`, each platform's is a script that prints its name. */
async function setUp(binary?: string) {
  const box = machine()
  const folder = box.path('~/release')
  mkdirSync(folder)
  const program = (name: string, body: string) => {
    const path = box.write(name, script(body))
    chmodSync(path, 0o755)
    return path
  }
  const publish = (platform: string, file: string) => {
    archive(platform, [file, join(REPO, 'LICENSE')], folder)
    writeChecksums(folder)
  }
  if (binary) publish(thisPlatform(), binary)
  else
    for (const each of PLATFORMS.filter((one) => !isWindows(one)))
      publish(each, program('xiangxin-hook', `echo ${each}`))

  const server = createServer(({ url = '' }, reply) => {
    if (existsSync(join(folder, url))) createReadStream(join(folder, url)).pipe(reply)
    else reply.writeHead(404).end()
  })
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening))
  onTestFinished(() => void server.close())

  const install = (args: string[], env = {}) =>
    new Promise<Ran>((done) => {
      const options = { cwd: box.project, env: { ...box.env, PATH: `${box.path('~/fake')}:${box.env.PATH}`, ...env } }
      execFile('sh', [join(REPO, 'install.sh'), ...args], options, (error, stdout, stderr) =>
        done({ code: Number(error?.code ?? 0), stdout, stderr }),
      )
    })
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return { ...box, folder, url, install, program, publish, bin: box.path('~/.local/bin') }
}

type Site = Awaited<ReturnType<typeof setUp>>

describe.skipIf(process.platform === 'win32')('install.sh', () => {
  test('installs the real binary from a server, and leaves nothing else', async () => {
    const { install, url, bin, env } = await setUp(BINARY)
    const { code, stdout } = await install([], { XIANGXIN_DOWNLOAD_URL: `${url}/` })
    expect(code).toBe(0)
    expect(stdout).toContain('not in your PATH')
    expect(readdirSync(bin)).toEqual(['xiangxin-hook'])
    expect(String(execFileSync(join(bin, 'xiangxin-hook'), ['--version'], { env }))).toBe(`${manifest.version}\n`)
  })

  test.for([
    ['Linux', 'x86_64', 'GNU libc', 0, 'linux-x64'],
    ['Linux', 'aarch64', 'musl libc', 0, 'linux-arm64-musl'],
    ['Darwin', 'x86_64', '', 0, 'darwin-x64'],
    ['Darwin', 'x86_64', '', 1, 'darwin-arm64'],
  ])('picks the archive for %s %s (%s, Apple silicon: %d)', async ([system, cpu, libc, apple, platform]) => {
    const { install, program, folder, path } = await setUp()
    program('~/fake/uname', `if [ "$1" = -s ]; then echo ${system}; else echo ${cpu}; fi`)
    program('~/fake/ldd', `echo ${libc} >&2; exit 1`)
    program('~/fake/sysctl', `echo ${apple}`)
    const { stdout } = await install(['--from', folder, "--to=~/my 工具's"])
    expect(stdout).toContain(`Installed xiangxin-hook ${platform} in ${path("~/my 工具's")}\n`)
  })

  const name = archiveName(thisPlatform())
  test.for<[string, (site: Site) => unknown]>([
    [`the checksum of ${name} is wrong`, ({ folder }) => appendFileSync(join(folder, name), 'x')],
    [`does not list ${name}`, ({ write }) => write('~/release/SHA256SUMS', '<html>')],
    ['cannot get', ({ folder }) => rmSync(join(folder, name))],
    ['does not start here', ({ publish, program }) => publish(thisPlatform(), program('xiangxin-hook', 'exit 1'))],
    ['holds no working program', ({ publish, write }) => publish(thisPlatform(), write('xiangxin-hook', ''))],
  ])('keeps the installed version when it reports: %s', async ([message, damage]) => {
    const site = await setUp()
    const installed = site.write('~/.local/bin/xiangxin-hook', 'old')
    damage(site)
    expect(await site.install(['--from', site.url])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(message),
    })
    expect(readdirSync(site.bin)).toEqual(['xiangxin-hook'])
    expect(readFileSync(installed, 'utf8')).toBe('old')
  })

  test.for<[string[], string]>([
    [[], 'say where the release is'],
    [['--from'], '--from needs a value'],
    [['--form', 'x'], 'unknown argument --form'],
    [['--from', 'http://localhost.invalid'], 'must be https://'],
    [['--from', 'http://localhost:80@downloads.invalid'], 'must be https://'],
  ])('refuses the arguments %j', async ([args, message]) => {
    const { install, program, bin } = await setUp()
    program('~/fake/curl', 'exit 1')
    expect(await install(args)).toMatchObject({ code: 64, stderr: expect.stringContaining(message) })
    expect(existsSync(bin)).toBe(false)
  })
})
