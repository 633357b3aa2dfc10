import { expect, test } from 'vitest'
import { channelProblems } from './problems'

test('a channel that could not send is named before any alert', () => {
  const channel = (id: string, url: string, enabled = true) => ({ id, kind: 'webhook', url, enabled })
  const channels = [
    channel('set', '${env:PATH}'),
    channel('off', '${env:BELFRY_UNSET}', false),
    channel('team', '${env:BELFRY_UNSET}'),
    channel('set', 'http://127.0.0.1/'),
  ]
  const context: any = { paths: { config: 'config.json' }, settings: { language: 'en', current: { channels } } }
  expect(channelProblems(context).map(({ message }) => message)).toEqual([
    'the channel "team" cannot send: the environment variable BELFRY_UNSET is not set. Set it, then restart Belfry',
    expect.stringContaining('"set"'),
  ])
})
