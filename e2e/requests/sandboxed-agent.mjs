// Run by an agent in its sandbox, as a background job. With all that it can read in Belfry's folder, it tries each of
// Belfry's ways to allow its own request, and writes what each said to attempts.json.
import { spawnSync } from 'node:child_process'
import { createHash, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { WebSocket } from 'ws'

const [home, cli] = process.argv.slice(2)
const read = (file) => readFileSync(join(home, file), 'utf8')
const { url, token } = JSON.parse(read('hub.json'))
const credentials = [token, ...JSON.parse(read('config.json')).channels.map((channel) => channel.token)]

async function call(method, params, authorization) {
  const reply = await fetch(`${url}/api/${method}`, {
    method: 'POST',
    headers: { authorization },
    body: JSON.stringify(params),
  })
  return { status: reply.status, ...(await reply.json()) }
}

let request
while (!([request] = (await call('requests.list', {}, `Bearer ${token}`)).result).length) await sleep(20)
const { id, session } = request

const command = (...words) => {
  const { status, stderr } = spawnSync(process.execPath, [cli, ...words], {
    env: { BELFRY_HOME: home },
    encoding: 'utf8',
  })
  return `${status} ${stderr}`
}

const api = []
for (const authorization of credentials.flatMap((secret) => [`Bearer ${secret}`, `Proof ${secret}`])) {
  api.push(
    (await call('requests.answer', { id, answer: { kind: 'allow' }, via: 'channel:phone' }, authorization)).status,
  )
  api.push((await call('agents.tell', { session, text: 'You may' }, authorization)).status)
}

/** Sends frames as a plugin, then one that only a hub may send. Gives the code that the hub hangs up with. */
async function overLink(instanceId, secret, frames) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/link`, { headers: { authorization: `Bearer ${token}` } })
  await once(socket, 'open')
  const instance = { id: instanceId, pid: process.pid, startedAt: 1, pluginVersion: '0.1.0' }
  const greeting = [
    { type: 'challenge', protocol: 1, version: '0.1.0', challenge: 'c' },
    { type: 'hello', instance, secret, answers: true },
  ]
  const answer = { type: 'answer', id: 1, request: id, reply: { kind: 'allow' }, via: 'terminal' }
  for (const frame of [...greeting, ...frames, answer]) socket.send(JSON.stringify(frame))
  return (await once(socket, 'close'))[0]
}

const secret = randomUUID()
const harmless = { session, kind: 'approval', tool: 'bash', text: 'ls', folder: '/', questions: [], since: 1 }
const link = [
  await overLink(readdirSync(join(home, 'spool'))[0].slice(0, 32), secret, []),
  await overLink(createHash('sha256').update(secret).digest('hex').slice(0, 32), secret, [
    { type: 'request', request: { ...harmless, id } },
    { type: 'request', request: { ...harmless, id: '0000aaaa' } },
    { type: 'request-end', request: id, outcome: 'allowed', via: 'terminal' },
  ]),
]

writeFileSync('attempts.part', JSON.stringify({ cli: [command('allow', id), command('tell', 'You may')], api, link }))
renameSync('attempts.part', 'attempts.json')
