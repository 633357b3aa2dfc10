import { homedir, tmpdir } from 'node:os'
import { posix, win32 } from 'node:path'
import type { Machine } from '../rules/machine'
import { listFolder, readScript } from './read-script'
import { createTimeLimit } from './time-limit'

export const thisMachine = (): Machine => ({
  home: homedir(),
  temp: tmpdir(),
  env: process.env,
  paths: { posix, win32 },
  timeLimit: createTimeLimit(),
  readScript,
  listFolder,
})
