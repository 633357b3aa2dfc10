import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'
import everywhere from '../../vitest.config.js'
import { SYSTEM_FACING } from './gaps.js'

export default defineConfig({
  test: {
    ...everywhere.test,
    include: SYSTEM_FACING,
    setupFiles: ['e2e/windows/leave-out.ts'],
    maxWorkers: availableParallelism() + 1,
  },
})
