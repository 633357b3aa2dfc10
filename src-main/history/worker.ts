import { parentPort, workerData } from 'node:worker_threads'
import { dropStartUpGarbage } from '../kernel/start-up-garbage'
import { followTimeZone } from '../kernel/time-zone'
import { Keeper } from './keeper'
import type { Request } from './protocol'

const port = parentPort!
const keeper = new Keeper(workerData as string, (reply) => port.postMessage(reply))
const lookAtZone = followTimeZone()
dropStartUpGarbage()
port.on('message', (request: Request | null) => {
  // In a worker this ends only the thread.
  if (!request) process.exit()
  if (request.task.op === 'query') lookAtZone()
  keeper.take(request)
})
