import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { onTestFinished, vi } from 'vitest'
import type { PluginConfig } from '../../src/hosts/dsh/settings.ts'
import { REPO } from './machine.ts'

const plugin: typeof import('../../src/dsh/plugin.ts') = await import(
  pathToFileURL(join(REPO, 'dist/lib/dsh/plugin.js')).href
)

/** Loads the built plugin into a fake of dsh's context, until the test ends. Only listeners that go first are heard. */
export function loadPlugin(env: Record<string, string | undefined>, services: object = {}, config?: PluginConfig) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
  const terminal = vi.spyOn(console, 'error').mockImplementation(() => {})
  onTestFinished(() => {
    vi.unstubAllEnvs()
    terminal.mockRestore()
  })
  const seams = new Map<string, (...args: unknown[]) => unknown>()
  plugin.apply(
    {
      on: (seam, listener, { prepend }) => void (prepend && seams.set(seam, listener)),
      get: (service) => Reflect.get(services, service),
    },
    config,
  )
  return { terminal, emit: (seam: string, ...args: unknown[]) => seams.get(seam)?.(...args) }
}
