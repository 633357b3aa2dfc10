// The device under watch. It runs in a process of its own, and notes when each request arrives.
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { telemetry } from './telemetry'

const body = JSON.stringify({ battery: { percent: 87, charging: false }, temperatureC: 41.5, mode: 'idle' })
let arrivals: [string | undefined, number][] = []

const server = createServer((request, response) => {
  if (request.url === '/arrivals') {
    response.end(JSON.stringify(arrivals))
    arrivals = []
    return
  }
  if (request.url === '/telemetry') return void response.end(telemetry())
  arrivals.push([request.url, performance.now()])
  if (!request.url?.startsWith('/hang')) response.writeHead(200, { 'content-type': 'application/json' }).end(body)
})
server.listen({ host: '127.0.0.1', port: 0, backlog: 8192 }, () =>
  console.log(`port ${(server.address() as AddressInfo).port}`),
)
