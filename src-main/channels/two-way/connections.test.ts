import { createServer } from 'node:https'
import { expect, it, onTestFinished, vi } from 'vitest'
import { WebSocketServer } from 'ws'
import { channelSchema } from '#shared/config/channels'
import { testClock } from '../../kernel/testing/context'
import { createHttpClient } from '../../net/http/client'
import { SELF_SIGNED, SIGNED } from '../../net/testing/certificates'
import { listen, serve, serveProxy, serveSocks } from '../../net/testing/servers'
import { CA_FILE } from '../adapters/testing/send'
import { openCarrier } from './carrier'
import { createSwitchboard } from './switchboard'

async function subscribe(channel: object) {
  const http = createHttpClient()
  const context = { http, language: 'en', proxies: { environment: async () => ({}) } } as const
  const carrier = await openCarrier(channelSchema.parse({ id: 'phone', ...channel }) as any, 'en', async () => context)
  const news: string[] = []
  const unsubscribe = createSwitchboard(testClock()).subscribe({
    carrier,
    bid: () => 0,
    heard: (press: any) => news.push(press.value),
    ready: () => news.push('ready'),
    failed: ({ message }) => news.push(message),
  })
  onTestFinished(() => {
    unsubscribe()
    http.close()
  })
  return (count: number) => vi.waitUntil(() => news.length >= count && news.slice(0, count), { timeout: 20_000 })
}

async function feishuOverTls(certificate = SIGNED) {
  const server = createServer(certificate)
  new WebSocketServer({ server }).on('connection', (socket) => socket.once('message', () => socket.close()))
  const { port } = await listen(server)
  const endpoint = JSON.stringify({ code: 0, data: { URL: `wss://127.0.0.1:${port}/ws?service_id=1` } })
  const { url } = await serve((_request, response) => void response.end(endpoint), { tls: SIGNED })
  const app = { kind: 'feishu-app', appId: 'cli_1', appSecret: 'secret', userId: 'ou_1', server: url, caFile: CA_FILE }
  return { app, port }
}

it.each(['http', 'socks5'])('opens Feishu’s long connection over TLS through a proxy: %s', async (scheme) => {
  const proxy = await (scheme === 'http' ? serveProxy() : serveSocks())
  const { app, port } = await feishuOverTls()
  const news = await subscribe({ ...app, proxy: `${scheme}://127.0.0.1:${proxy.port}` })
  expect(await news(2)).toEqual(['ready', 'Feishu closed the connection'])
  expect(JSON.stringify(proxy.seen)).toContain(String(port))
})

it('refuses a long connection whose certificate is not trusted', async () => {
  const news = await subscribe((await feishuOverTls(SELF_SIGNED)).app)
  expect(await news(1)).toEqual([expect.stringContaining('certificate')])
})

it('takes up ntfy’s stream where it was lost, and hears each press once', async () => {
  const press = (id: string, time: number) => ({ id, time, event: 'message', message: `${'m'.repeat(16)} ${id}` })
  const { url } = await serve((request, response) => {
    const missed = request.url!.endsWith('?since=20') ? [press('second', 21)] : []
    const noise = { ...press('noise', 20), message: 'allow' }
    const text = [{ event: 'open', time: 10 }, noise, press('first', 20), ...missed].map((line) => JSON.stringify(line))
    response.write(text.join('\n').slice(0, 50))
    response.end(`${text.join('\n').slice(50)}\n`)
  })
  const news = await subscribe({ kind: 'ntfy', server: url, topic: 'alerts', replyTopic: 'replies' })
  expect(await news(5)).toEqual(['ready', 'first', 'ntfy closed the connection', 'ready', 'second'])
})
