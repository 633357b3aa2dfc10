import { availableParallelism } from 'node:os'
import { mergeConfig } from 'vitest/config'
import everywhere from '../../vitest.config.js'
import { PURE } from './gaps.js'

export default mergeConfig(everywhere, {
  test: {
    setupFiles: ['e2e/windows/leave-out.ts'],
    exclude: PURE.flatMap((start) => [`${start}*`, `${start}*/**`]),
    maxWorkers: availableParallelism() + 1,
  },
})
