import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { WebSocketServer } from 'ws'
import { cliPath } from '../../scripts/support/paths'
import { createIdentity } from '../../src-main/hub/identity'
import type { Scratch } from '../support/scratch'
import { bash } from '../support/scripts'
import { expect, test } from '../support/test'
import { waitFor } from '../support/wait'
import { escalated, listRequests, openRequest } from './support'

const WAITS = { plugin: { waitForAnswerMinutes: 5 } }

test(
  'an agent in its sandbox, holding every credential, cannot allow its own request',
  { tag: '@linux' },
  async ({ belfry, dsh, scratch, httpServer }) => {
    const phone = {
      id: 'phone',
      kind: 'ntfy',
      server: (await httpServer()).url,
      topic: 'alerts',
      token: 'tk_0123456789',
    }
    await belfry.writeConfig({ ...WAITS, channels: [phone] })
    await belfry.serve()
    const [escaped, attempts] = [join(scratch.dir, 'escaped'), join(scratch.workspace, 'attempts.json')]
    const script = fileURLToPath(new URL('sandboxed-agent.mjs', import.meta.url))
    const run = await dsh.start([
      bash(`'${process.execPath}' '${script}' '${belfry.home}' '${cliPath}'`, { run_in_background: true }),
      escalated(`touch ${escaped}`),
    ])

    await waitFor('the agent’s attempts', () => existsSync(attempts))
    const refused = expect.stringMatching(/^1 Only the user may do this/)
    expect(JSON.parse(readFileSync(attempts, 'utf8'))).toEqual({
      cli: [refused, refused],
      api: [403, 403, 401, 401, 401, 401, 401, 401],
      link: [4403, 4400],
    })
    expect(await listRequests(belfry)).toMatchObject([{ text: `touch ${escaped}`, ending: null }])
    expect((await belfry.cli(['reject'])).code).toBe(0)
    await run.exited
    expect(run.model.toolResults()[1]).toContain('rejected')
    expect(existsSync(escaped)).toBe(false)
  },
)

/** Stands in for the app with a key of its own, and allows this request on each connection. */
async function startFalseHub(scratch: Scratch, url: string, request: string) {
  const identity = createIdentity()
  const seen = { visits: 0, replies: [] as string[] }
  const server = createServer((incoming, response) => {
    seen.visits++
    const challenge = new URL(incoming.url!, 'http://hub').searchParams.get('challenge')!
    response.end(JSON.stringify({ ok: true, signature: identity.sign(url, challenge) }))
  })
  const sockets = new WebSocketServer({ server }).on('connection', (socket) =>
    socket.on('message', (data) => {
      const frame = JSON.parse(String(data))
      if (frame.type === 'replied') seen.replies.push(frame.result)
      if (frame.type !== 'challenge') return
      socket.send(JSON.stringify({ type: 'proof', protocol: 1, signature: identity.sign(url, frame.challenge) }))
      socket.send(JSON.stringify({ type: 'answer', id: 1, request, reply: { kind: 'allow' }, via: 'terminal' }))
    }),
  )
  await once(server.listen(Number(new URL(url).port), '127.0.0.1'), 'listening')
  scratch.defer(() => {
    for (const socket of sockets.clients) socket.terminate()
    server.close()
  })
  return { seen, publicKey: identity.publicKey }
}

test('a session that can write to Belfry’s folder is not allowed, by the app or by a false one', async ({
  belfry,
  dsh,
  scratch,
}) => {
  await belfry.writeConfig(WAITS)
  const app = await belfry.serve()
  const escaped = join(scratch.dir, 'escaped')
  await dsh.start([escalated(`echo x > ${escaped}`)], { cwd: scratch.home })
  const request = await openRequest(belfry)
  expect(request).toMatchObject({ options: ['reject'], cannotAllow: expect.stringContaining('Belfry’s folder') })
  expect(await belfry.cli(['allow'])).toMatchObject({ code: 1, stderr: expect.stringContaining('cannot be allowed') })

  const hub = await belfry.hub()
  await app.stop('SIGKILL')
  const { seen, publicKey } = await startFalseHub(scratch, hub.url, request.id)
  // A second visit shows that the plugin has judged the first, and has not connected.
  await waitFor('the plugin to try the stale port', () => seen.visits >= 2)
  expect(seen.replies).toEqual([])

  await scratch.write(join(belfry.home, 'hub.json'), { ...hub, publicKey })
  await expect.poll(() => seen.replies).toEqual(['refused'])
  expect(existsSync(escaped)).toBe(false)
})
