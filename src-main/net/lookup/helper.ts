// A process that only looks names up, on the many threads that it was started with.
import { lookup } from 'node:dns'
import type { Answer } from './helper-process'

function answer(hostname: string, send: (answer: Answer) => void) {
  lookup(hostname, { all: true }, (error, addresses) => send({ hostname, addresses, code: error?.code }))
}

interface ElectronPort {
  on(event: 'message', listener: (message: { data: string }) => void): void
  postMessage(answer: Answer): void
}

const { parentPort } = process as { parentPort?: ElectronPort }
parentPort?.on('message', ({ data }) => answer(data, (found) => parentPort.postMessage(found)))
process.on('message', (hostname: string) => answer(hostname, (found) => process.send?.(found)))
// An orderly exit would wait for every lookup under way.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'))
