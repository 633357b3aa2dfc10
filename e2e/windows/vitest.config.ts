import { availableParallelism } from 'node:os'
import { unitTests } from '../../vitest.config.js'
import { SYSTEM_FACING } from './gaps.js'

const meetsSystem = (file: string) => SYSTEM_FACING.some((path) => file === path || file.startsWith(`${path}/`))

export default unitTests(meetsSystem, availableParallelism() + 1, ['e2e/windows/leave-out.ts'])
