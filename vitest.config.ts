import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: { include: ['{src-*,scripts,bench}/**/*.test.ts'], testTimeout: 60_000, maxWorkers: '100%' },
})
