import { defineConfig } from 'vitest/config'

export default defineConfig({
  // The one server answers one request at a time.
  test: { include: ['test/models/**/*.test.ts'], maxWorkers: 1, testTimeout: 300_000 },
})
