// Wine's `taskkill` refuses `/t`, so every deadline here meets a `taskkill` that fails.
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { type AddressInfo, createServer, type Socket } from 'node:net'
import { join } from 'node:path'
import type { Scratch } from '../support/scratch'
import { expect, test, windowsPath } from './rig'

/** A script that never ends by itself, and holds a connection for as long as it lives. */
async function hangingScript(scratch: Scratch) {
  const alive = new Set<Socket>()
  const server = createServer((socket) => {
    alive.add(socket)
    socket.on('error', () => {}).on('close', () => alive.delete(socket))
    socket.resume()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const endAll = () => alive.forEach((socket) => socket.destroy())
  scratch.defer(() => (server.close(), endAll()))
  const { port } = server.address() as AddressInfo
  const path = await scratch.write('hang.cjs', `require('node:net').connect(${port}, '127.0.0.1').resume()`)
  return { path: windowsPath(path), alive, endAll, nextStart: () => once(server, 'connection') as Promise<[Socket]> }
}

test('a command is ended at its deadline, and at a quit', async ({ belfry, scratch }) => {
  const script = await hangingScript(scratch)
  await belfry.writeChecks([{ kind: 'command', command: ['node', script.path], timeoutMs: 4000, intervalSeconds: 4 }])
  const started = script.nextStart()
  const server = await belfry.serve()
  const [first] = await started
  await expect.poll(() => script.alive.has(first)).toBe(false)

  await script.nextStart()
  expect(await belfry.cli(['quit'])).toMatchObject({ code: 0, stdout: expect.stringContaining('has ended') })
  expect(script.alive.size).toBe(0)
  expect((await server.exited).code).toBe(0)
})

test('what a batch file started cannot be ended, so it is reported and does not pile up', async ({
  belfry,
  scratch,
}) => {
  const script = await hangingScript(scratch)
  const batch = windowsPath(await scratch.write('hang.cmd', '@node hang.cjs\r\n'))
  const cwd = windowsPath(scratch.dir)
  await belfry.writeChecks([{ kind: 'command', command: [batch], cwd, timeoutMs: 1500, intervalSeconds: 1 }])
  const server = await belfry.serve()
  const reasons = async () => (await belfry.api('app.status')).checks[0].reasons.join()
  await expect.poll(reasons, { timeout: 90_000 }).toContain('3 earlier runs could not be ended')
  await expect.poll(() => script.alive.size).toBe(3)
  expect(readFileSync(join(belfry.home, 'belfry.log'), 'utf8')).toContain('is still running')

  const again = script.nextStart()
  script.endAll()
  await again
  expect((await belfry.cli(['quit'])).code).toBe(0)
  expect((await server.exited).code).toBe(0)
})
