import { subtle } from 'node:crypto'
import { text } from 'node:stream/consumers'
import { serve } from '../../../net/testing/servers'

/** Every mock takes this as its token or key, and the second as its signing secret. */
export const KEY = 'k3y0123456789'
const SECRET = 'SECs1gn1ng'

const bytes = (value: string) => Buffer.byteLength(value)
const recent = (ms: number) => Math.abs(Date.now() - ms) < 3_600_000

/** What ntfy sends to Apple for a critical message on a topic with the longest name. */
function applePushBytes({ title, message }) {
  const alert = { title, body: `${Buffer.from(message).subarray(0, 97)}...` }
  const sound = { critical: 1, name: 'default', volume: 1 }
  const aps = { alert, sound, 'mutable-content': 1, 'interruption-level': 'critical' }
  const about = { id: 'x'.repeat(12), time: '1800000000', event: 'message', topic: 't'.repeat(64), priority: '5' }
  const empty = { sequence_id: '', tags: '', click: '', icon: '', content_type: '', encoding: '' }
  return bytes(JSON.stringify({ aps, ...about, ...empty, title, message }).replace(/[<>&]/g, '\\u0000'))
}

async function verify(key: string, data: string, signature: string | null) {
  const hmac = await subtle.importKey('raw', Buffer.from(key), { name: 'HMAC', hash: 'SHA-256' }, false, ['verify'])
  return subtle.verify('HMAC', hmac, Buffer.from(signature ?? '', 'base64'), Buffer.from(data))
}

/**
 * Each service's documented rules. `answer` gives `{ status, reply }`, and `shown`, the text a person would see,
 * when the message is accepted.
 */
export const SERVICES = {
  ntfy: {
    channel: (base, key) => ({ server: `${base}/ntfy/`, topic: 'robots', token: key }),
    answer({ url, headers, body, raw }) {
      if (url.pathname !== '/ntfy/' || body.topic !== 'robots')
        return { status: 404, reply: { error: 'page not found' } }
      if (headers.authorization !== `Bearer ${KEY}`)
        return { status: 401, reply: { code: 40101, error: 'unauthorized' } }
      if (bytes(raw) > 4096 || bytes(body.title) > 1024) return { status: 413, reply: { error: 'JSON body too large' } }
      // The real server accepts this, and the iPhone never hears of it.
      if (applePushBytes(body) > 4096) return { status: 500, reply: 'PayloadTooLarge' }
      return { reply: { id: 'x1', event: 'message' }, shown: `${body.title}\n${body.message || 'triggered'}` }
    },
  },
  slack: {
    channel: (base, key) => ({ url: `${base}/services/T0/B0/${key}` }),
    answer({ url, body }) {
      if (url.pathname !== `/services/T0/B0/${KEY}`) return { status: 403, reply: 'invalid_token' }
      const valid = ({ type, text }) =>
        text.type === 'plain_text' && text.text.length > 0 && text.text.length <= { header: 150, section: 3000 }[type]
      if (!body.blocks.every(valid) || /[<>]|&(?!amp;|lt;|gt;)/.test(body.text))
        return { status: 400, reply: 'invalid_blocks' }
      const shown = body.blocks.map((block) => block.text.text).join('\n')
      return {
        reply: 'ok',
        shown: shown.replace(/&(amp|lt|gt);/g, (_, name) => ({ amp: '&', lt: '<', gt: '>' })[name]),
      }
    },
  },
  telegram: {
    channel: (base, key) => ({ server: base, token: `123:${key}`, chatId: -100 }),
    answer({ url, body }) {
      const refuse = (status, description) => ({ status, reply: { ok: false, error_code: status, description } })
      if (url.pathname !== `/bot123:${KEY}/sendMessage`) return refuse(401, 'Unauthorized')
      if (body.chat_id !== -100) return refuse(400, 'Bad Request: chat not found')
      if (body.text.length > 4096) return refuse(400, 'Bad Request: message is too long')
      const outside = ({ offset, length }) => length < 1 || offset + length > body.text.length
      if (body.parse_mode || body.entities.some(outside)) return refuse(400, "Bad Request: can't parse entities")
      return { reply: { ok: true, result: {} }, shown: body.text }
    },
  },
  feishu: {
    channel: (base, key) => ({ url: `${base}/open-apis/bot/v2/hook/${key}`, secret: SECRET }),
    async answer({ url, body, raw }) {
      const refuse = (code, msg) => ({ reply: { code, msg, data: {} } })
      if (!url.pathname.endsWith(`/hook/${KEY}`))
        return refuse(19001, 'param invalid: incoming webhook access token invalid')
      if (bytes(raw) > 20_000 || body.msg_type !== 'post') return refuse(9499, 'Bad Request')
      if (!recent(body.timestamp * 1000) || !(await verify(`${body.timestamp}\n${SECRET}`, '', body.sign))) {
        return refuse(19021, 'sign match fail or timestamp is not within one hour from current time')
      }
      const { title, content } = body.content.post.zh_cn
      const shown = [title, ...content.flat().map((node) => node.text)].join('\n')
      return shown.includes('Belfry')
        ? { reply: { code: 0, msg: 'success' }, shown }
        : refuse(19024, 'Key Words Not Found')
    },
  },
  dingtalk: {
    channel: (base, key) => ({ url: `${base}/robot/send?access_token=${key}`, secret: SECRET }),
    async answer({ url: { searchParams: query }, body, raw }) {
      const refuse = (errcode, errmsg) => ({ reply: { errcode, errmsg } })
      if (query.get('access_token') !== KEY) return refuse(400101, 'access_token不存在')
      if (!recent(Number(query.get('timestamp')))) return refuse(310000, 'invalid timestamp')
      if (!(await verify(SECRET, `${query.get('timestamp')}\n${SECRET}`, query.get('sign'))))
        return refuse(310000, 'sign not match')
      if (!body.text.content.includes('Belfry')) return refuse(310000, 'keywords not in content')
      if (bytes(raw) > 20_000) return refuse(460101, 'message too long')
      return { reply: { errcode: 0, errmsg: 'ok' }, shown: body.text.content }
    },
  },
  wecom: {
    channel: (base, key) => ({ url: `${base}/cgi-bin/webhook/send?key=${key}` }),
    answer({ url, body }) {
      if (url.searchParams.get('key') !== KEY) return { reply: { errcode: 93000, errmsg: 'invalid webhook url' } }
      if (bytes(body.text.content) > 2048)
        return { reply: { errcode: 40058, errmsg: 'text.content exceed max length 2048' } }
      return { reply: { errcode: 0, errmsg: 'ok' }, shown: body.text.content }
    },
  },
  bark: {
    channel: (base, key) => ({ server: base, deviceKey: key }),
    answer({ url, body, raw }) {
      const refuse = (code, message) => ({ status: code, reply: { code, message } })
      if (url.pathname !== '/push') return refuse(404, 'not found')
      if (body.device_key !== KEY)
        return refuse(400, `failed to get device token: failed to get [${body.device_key}] device token`)
      if (bytes(raw.replace(/[<>&]/g, '\\u0000')) > 3800) return refuse(500, 'push failed: PayloadTooLarge')
      return { reply: { code: 200, message: 'success' }, shown: `${body.title}\n${body.body}` }
    },
  },
}

/** Serves `answer`, and records what arrived. */
export async function serveJson(answer, options?) {
  const requests: any[] = []
  const server = await serve(async (request, response) => {
    const raw = await text(request)
    if (request.method !== 'POST' || !request.headers['content-type']?.startsWith('application/json')) {
      return void response.writeHead(415).end()
    }
    const seen = { url: new URL(request.url!, 'http://mock'), headers: request.headers, raw, body: JSON.parse(raw) }
    const { status = 200, headers, reply = '', shown } = await answer(seen)
    requests.push({ ...seen, shown })
    response.writeHead(status, headers).end(typeof reply === 'string' ? reply : JSON.stringify(reply))
  }, options)
  return { ...server, requests }
}

/** A mock of one service, or a server that gives `fixed` to anything, with a channel that points at it. */
export async function serveService(kind: string, { key = KEY, fixed }: { key?: string; fixed?: object } = {}) {
  const server = await serveJson(fixed ? () => fixed : SERVICES[kind].answer)
  return { ...server, channel: { kind, ...SERVICES[kind].channel(server.url, key) } }
}
