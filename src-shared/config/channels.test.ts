import { describe, expect, it } from 'vitest'
import { CHANNEL_FIELDS } from './channel-fields'
import { channelSchema } from './channels'

const problems = (channel) =>
  channelSchema.safeParse({ id: 'ops', ...channel }).error?.issues.map((issue) => `${issue.path}: ${issue.message}`)

describe.each(Object.entries(CHANNEL_FIELDS))('%s', (kind, table) => {
  const fields = Object.entries(table).filter(([, field]) => field.input !== 'headers')
  const examples = Object.fromEntries(fields.map(([name, field]) => [name, field.example]))

  it('takes its examples and requires exactly what the form marks', () => {
    expect(problems({ kind, ...examples })).toBeUndefined()
    for (const [name, field] of fields) {
      expect(problems({ kind, ...examples, [name]: undefined }) !== undefined, name).toBe(field.required)
    }
  })

  it('takes a variable for any free value', () => {
    const variables = fields.filter(([, field]) => !field.choices).map(([name]) => [name, '${env:X}'])
    expect(problems({ kind, proxy: '${env:P}', ...Object.fromEntries(variables) })).toBeUndefined()
  })
})

it('fills in defaults and trims what was pasted', () => {
  expect(channelSchema.parse({ id: 'ops', kind: 'webhook', url: ' http://127.0.0.1/x\n' })).toEqual({
    id: 'ops',
    kind: 'webhook',
    url: 'http://127.0.0.1/x',
    enabled: true,
    minSeverity: 'info',
  })
})

it.each([
  [{ kind: 'slack', url: 'hooks.slack.com/x' }, 'url: must be a URL that starts with https:// or http://'],
  [{ kind: 'ntfy', topic: 'https://ntfy.sh/x' }, 'topic: must be the name alone: up to 64 letters, digits, - and _'],
  [
    { kind: 'ntfy', topic: 'x', proxy: 'ftp://x:1' },
    'proxy: must be a proxy, such as http://127.0.0.1:7890 or socks5://127.0.0.1:1080, or "direct"',
  ],
  [{ kind: 'email', host: 'x:465', to: 'a@b' }, 'host: must be the host name alone, such as smtp.example.com'],
  [{ kind: 'email', host: 'x', port: 0, to: 'a@b' }, 'port: must be a port, from 1 to 65535'],
  [{ kind: 'email', host: 'x', to: 'me' }, 'to: must be an email address'],
])('says what is wrong with %j', (channel, problem) => expect(problems(channel)).toEqual([problem]))

it('reports a misspelt key', () => {
  const { error } = channelSchema.safeParse({ id: 'ops', kind: 'feishu', url: 'http://x', secert: 'x' })
  expect(error?.issues).toMatchObject([{ code: 'unrecognized_keys', keys: ['secert'] }])
})
