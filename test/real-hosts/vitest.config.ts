import { defineConfig } from 'vitest/config'

export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === 'race' ? 'test/bench/programs/tool-calls.ts' : 'test/real-hosts/**/*.test.ts'],
    setupFiles: ['test/real-hosts/harness/require-isolation.ts'],
    maxWorkers: 2,
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
}))
