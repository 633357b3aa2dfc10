import { renameSync, writeFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import type { Scratch } from './scratch'

/** One wall clock for the processes that get `env`. It is read at each call, so it can be set while they are frozen. */
export async function createClock(scratch: Scratch) {
  const file = await scratch.write('clock-shift', '0')
  const preload = await scratch.write(
    'clock.mjs',
    `import { readFileSync } from 'node:fs'
     const now = Date.now
     Date.now = () => now() + Number(readFileSync(${JSON.stringify(file)}, 'utf8'))`,
  )
  let shift = 0
  return {
    env: { NODE_OPTIONS: `--import ${pathToFileURL(preload)}` },
    now: () => Date.now() + shift,
    jump(ms: number) {
      writeFileSync(`${file}.new`, String((shift += ms)))
      renameSync(`${file}.new`, file)
    },
  }
}
