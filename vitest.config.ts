import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/{real-hosts,models,package,windows}/**'],
    testTimeout: 60_000,
    // The workers mostly wait for the binary, so one more than the cores keeps those busy.
    maxWorkers: availableParallelism() + 1,
    isolate: false,
    unstubEnvs: true,
    restoreMocks: true,
  },
})
