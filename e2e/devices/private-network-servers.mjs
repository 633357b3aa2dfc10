// The servers of a private network, on its loopback. Each prints what it hears as a line of JSON.
import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { SMTPServer } from 'smtp-server'

const QUESTION_AT = 12
const TYPE_A = 1
const LOOPBACK_RECORD = Buffer.of(0xc0, QUESTION_AT, 0, TYPE_A, 0, 1, 0, 0, 0, 0, 0, 4, 127, 0, 0, 1)

const tell = (heard) => console.log(JSON.stringify(heard))

// It is silent for "silent-…", knows every other name in lab.test but "gone", and says that the rest do not exist.
const dns = createSocket({ type: 'udp4', recvBufferSize: 2 ** 22 }).on('message', (query, from) => {
  const labels = []
  let at = QUESTION_AT
  for (; query[at]; at += query[at] + 1) labels.push(query.toString('latin1', at + 1, at + 1 + query[at]))
  const name = labels.join('.')
  tell({ name })
  if (name.startsWith('silent-')) return
  const exists = /^(?!gone\.)[^.]+\.lab\.test$/.test(name)
  const records = exists && query.readUInt16BE(at + 1) === TYPE_A ? [LOOPBACK_RECORD] : []
  const header = Buffer.of(query[0], query[1], 0x81, exists ? 0x80 : 0x83, 0, 1, 0, records.length, 0, 0, 0, 0)
  dns.send(Buffer.concat([header, query.subarray(QUESTION_AT, at + 5), ...records]), from.port, from.address)
})

const web = createServer(async (request, response) => {
  tell({ path: request.url, body: await text(request) })
  response.end('{}')
})

const mail = new SMTPServer({
  authOptional: true,
  disabledCommands: ['STARTTLS'],
  disableReverseLookup: true,
  onData: (stream, _session, done) => void text(stream).then((mail) => done(tell({ mail }))),
}).on('error', () => {})

const servers = [dns.bind(53, '127.0.0.1'), web.listen(80, '127.0.0.1'), mail.listen(25, '127.0.0.1')]
await Promise.all(servers.map((server) => once(server, 'listening')))
tell({ ready: true })
