import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: { include: ['test/**/*.test.ts'], exclude: ['test/real-hosts/**', 'test/models/**'], testTimeout: 60_000 },
})
