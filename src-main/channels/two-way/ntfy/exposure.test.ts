import { expect, it, onTestFinished } from 'vitest'
import { channelSchema } from '#shared/config/channels'
import { createHttpClient } from '../../../net/http/client'
import { serve } from '../../../net/testing/servers'
import { exposure, loginsFor } from './exposure'

const basic = (login: string) => `Basic ${Buffer.from(login).toString('base64')}`

it('finds each login for the server, wherever it is written, and none for another', () => {
  const settings = {
    channels: [
      { kind: 'ntfy', token: 'tk_default' },
      { kind: 'ntfy', server: 'http://me:p%40ss@ntfy.sh/', enabled: false },
      { kind: 'ntfy', server: 'https://other.invalid', token: 'tk_other' },
      { kind: 'webhook', url: 'https://ntfy.sh/x', headers: { AUTHORIZATION: 'Bearer tk_hook' } },
      { kind: 'telegram', server: 'https://api.telegram.org', token: '1:bot' },
    ],
    alerts: { heartbeatUrl: `https://ntfy.sh/beat/publish?auth=${btoa('Bearer tk_beat')}` },
    plugin: { feedforward: [{ stop: { url: 'https://stop:now@ntfy.sh/stop' } }] },
  }
  expect(new Set(loginsFor(new URL('https://ntfy.sh'), settings))).toEqual(
    new Set(['Bearer tk_default', basic('me:p@ss'), 'Bearer tk_hook', 'Bearer tk_beat', basic('stop:now')]),
  )
  const local = ['http://a:1@localhost:80', 'http://b:2@127.0.0.1:81'].map((url) => ({ url }))
  expect(loginsFor(new URL('http://127.0.0.1'), local)).toEqual([basic('a:1')])
})

it.each([
  [403, '{"code":40301}', null],
  [403, '<html>Forbidden by a proxy</html>', 'no finding'],
  [401, '{"code":40101}', 'no finding'],
  [429, '{"code":42901}', 'no finding'],
  [200, '<html>Sign in</html>', 'no finding'],
  [200, '{"success":true}', 'anyone can read'],
])('takes only ntfy’s own refusal as a finding: %s %s', async (status, body, why) => {
  const { url } = await serve((_request, response) => void response.writeHead(status).end(body))
  const http = createHttpClient()
  onTestFinished(http.close)
  const channel: any = channelSchema.parse({ id: 'ph', kind: 'ntfy', server: url, topic: 'alerts', token: 'tk_own' })
  const finding = exposure(channel, {}, { http, language: 'en', proxies: { environment: async () => ({}) } })
  expect(await finding.catch(() => 'no finding')).toEqual(why && expect.stringContaining(why))
})
