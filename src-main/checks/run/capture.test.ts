import fc from 'fast-check'
import { expect, it } from 'vitest'
import { maskWritten, writtenSecrets } from '../file/written-secrets'
import { createCapture } from './capture'
import { createJudge } from './judge'

const SECRET = 'Zq7xK2vW9m'

const judge = (definition, reading, hidden = []) =>
  createJudge({ kind: 'http', ...definition }, createCapture(hidden))(reading, 'en')
const filled = (json, value) => JSON.parse(json.replaceAll('§', value))

it.each([
  '{"name":"DB_PASSWORD","value":"§"}',
  '{"env":[{"name":"MODE","value":"fast"},{"value":"§","name":"API_TOKEN"}]}',
  '{"ParameterKey":"DbPassword","ParameterValue":"§"}',
  '{"key":"wifi.psk","type":"string","val":"§"}',
  '{"headers":[["Accept","json"],["X-Api-Key","§"]]}',
  '{"wifi":{"pass":"§"}}',
  '{"networks":[{"ssid":"Lab 5G","key":"§"}]}',
  '{"mqtt":{"user":"me","pw":"§"}}',
  '{"sim":{"pin":"§"}}',
  '{"argv":["sshpass","-p","§","ssh","pi@rover"]}',
  '{"cmd":["tool","--password","§"]}',
])('%s loses its secret, there and wherever else the reply has it', (json) => {
  const reply = (value) => ({ ...filled(json, value), said: `tried ${value}` })
  const { data, reasons } = judge({ expect: { said: { equals: '' } } }, { data: reply(SECRET) })
  expect(data).toEqual(reply('***'))
  expect(reasons).toEqual([expect.stringContaining('tried ***')])
})

it.each([
  '{"name":"DB_PASSWORD","value":"§"}',
  '{"value": "§", "key": "api_key"}',
  '- name: DB_PASSWORD\n  value: §',
  '<add key="Password" value="§" />',
  '{"wifi":{"pass":"§"}}',
  "Command '['sshpass', '-p', '§', 'ssh']' returned 5",
  "Command 'mysql -p§' returned 1",
])('the text %j loses its secret', (text) => {
  expect(createCapture([]).value(text.replace('§', SECRET))).toBe(text.replace('§', '***'))
})

it('keeps a secret that a rule or a pick takes out of its place', () => {
  const unshown = { env: [{ name: 'DB_PASSWORD', value: SECRET }], wifi: { pass: 88776655 } }
  const verdict = judge(
    { fields: { a: 'env[0].value', b: 'wifi.pass' }, expect: { a: { equals: 'Zq7x-wanted' }, b: { max: 1 } } },
    { data: { a: SECRET, b: 88776655 }, unshown },
  )
  expect(verdict).toMatchObject({ data: { a: '***', b: '***' }, faults: ['a:equals', 'b:max'] })
  expect(JSON.stringify(verdict)).not.toMatch(/Zq7x|8877/)
})

it('shows what only sounds like a secret', () => {
  const data = {
    time_to_first_token: 0.21,
    timePerOutputToken: 12,
    token: 0.5,
    usage: { prompt_tokens: 1234567, total_token: 7654321, token_latency: '35 ms', eos_token: '</s>' },
    tests: { pass: 1200, passed: 12, fail: 0, pass_rate: 0.9 },
    selfTest: { pass: 'ok' },
    forward_pass: 0.02,
    failed_auth: 3,
    password_age_days: 120,
    env: [{ name: 'MAX_TOKENS', value: '4096' }],
    PWD: '/home/me',
    pwd: '/srv/机器人',
    gpio: { pin: 1017, key: 'enter' },
    wifi: { ssid: 'Lab', auth: 'wpa2-psk' },
    methods: ['password', 'publickey'],
    auth_token: 'expired',
  }
  const verdict = judge({ expect: { time_to_first_token: { max: 0.1 }, token: { max: 0.1 } } }, { data })
  expect(verdict.data).toEqual(data)
  expect(verdict.reasons).toEqual(['time_to_first_token 0.21 is above 0.1', 'token 0.5 is above 0.1'])
})

it("shows a variable's name for its value, in whatever form a device echoes it", () => {
  const values = fc
    .string({ unit: fc.constantFrom(...' !"%&\'()*+/:=@\\~4é密'), maxLength: 8 })
    .map((s) => `Zq7${s}xK2`)
  const percent = (text, pattern) => text.replace(pattern, (c) => Buffer.from(c).toString('hex').replace(/../g, '%$&'))
  const echoes = fc.constantFrom(
    encodeURIComponent,
    encodeURI,
    (text) => percent(text, /[^\w/]/g),
    (text) => percent(text, /./g),
    (text) => new URLSearchParams({ q: text }).toString().slice(2),
    (text) => JSON.stringify(text).slice(1, -1).replaceAll('/', '\\/'),
    (text) => Buffer.from(text).toString('base64').replace(/=+$/, ''),
  )
  const property = fc.property(values, echoes, (value, echo) => {
    const capture = createCapture([{ value, shownAs: '${env:ID}' }])
    expect(capture.value(`got ${echo(value)} back`)).toBe('got ${env:ID} back')
  })
  fc.assert(property, { seed: 1, numRuns: 1000 })
})

it("masks the secrets in a check's own command", () => {
  const written = { id: 'db', kind: 'command', command: ['sshpass', '-p', SECRET, 'ssh', '-p', '22', 'pi@rover'] }
  expect(maskWritten(written).command).toEqual(['sshpass', '-p', '***', 'ssh', '-p', '22', 'pi@rover'])
  expect(writtenSecrets(written)).toEqual([SECRET])
})

it.each([
  { Path: '/usr/bin/mosquitto_sub', Args: ['-P', 'mango77tree'] },
  { command: ['mysql'], args: ['-uroot', '-pmango77tree'] },
])('hides a secret among arguments that stand apart from their program: %j', (reply) => {
  const capture = createCapture([])
  capture.learn(reply)
  expect(JSON.stringify(capture.value(reply))).toBe(JSON.stringify(reply).replace('mango77tree', '***'))
})

it('hides all of a Kubernetes Secret’s data, and of Docker’s logins', () => {
  const reply = {
    kind: 'Secret',
    data: { 'db.conf': 'mango77tree' },
    auths: { 'registry.lab.test': { auth: 'bWU6cHc=' } },
  }
  expect(createCapture([]).value(reply)).toEqual({ kind: 'Secret', data: '***', auths: '***' })
})
