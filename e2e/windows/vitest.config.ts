import { mergeConfig } from 'vitest/config'
import everywhere from '../../vitest.config.js'

export default mergeConfig(everywhere, { test: { setupFiles: ['e2e/windows/leave-out.ts'] } })
