import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  // Many tests wait for a timer or a process, so a core carries two.
  test: {
    include: ['{src-*,scripts,bench}/**/*.test.ts'],
    testTimeout: 60_000,
    maxWorkers: 2 * availableParallelism(),
  },
})
