import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/windows/*.test.ts'],
    globalSetup: ['test/windows/start-wine.ts'],
    // Wine has one user, whose profile each test empties.
    fileParallelism: false,
    testTimeout: 240_000,
  },
})
