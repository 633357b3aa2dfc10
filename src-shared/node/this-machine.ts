import { homedir, tmpdir } from 'node:os'
import { posix, win32 } from 'node:path'
import type { Computer } from '../rules/machine'
import { createTimeLimit } from './time-limit'

export const thisMachine = (): Computer => ({
  home: homedir(),
  temp: tmpdir(),
  env: process.env,
  paths: { posix, win32 },
  timeLimit: createTimeLimit(),
})
