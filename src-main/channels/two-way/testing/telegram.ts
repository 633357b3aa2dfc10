import { type Phone, serveApi } from './phone'

const TOKEN = '7000001:AAH-stand-in-token'
const BOT = { id: 7000001, is_bot: true, first_name: 'Lab bot', username: 'lab_belfry_bot' }
const USERS = {
  person: { id: 4242, is_bot: false, first_name: 'Owner', username: 'owner' },
  stranger: { id: 666, is_bot: false, first_name: 'Stranger' },
}

type Json = Record<string, any>
type Reply = [number, Json]

const ok = (result: unknown): Reply => [200, { ok: true, result }]
const refuse = (code: number, description: string): Reply => [code, { ok: false, error_code: code, description }]

/** Telegram's Bot API for one bot, as far as sending, editing and polling go. */
export async function startTelegram() {
  const messages = new Map<number, Json>()
  const answers = new Map<string, (text: string) => void>()
  // An update shows its message as that is when the update is collected.
  let updates: { id: number; make(): Json }[] = []
  let last: (typeof updates)[number] | undefined
  let poll: ((reply?: Reply) => void) | undefined
  let beforeConfirming: (() => Promise<unknown>) | undefined
  let [serial, skewSeconds, webhook, isBroken] = [100, 0, '', false]
  let allowed: string[] = []
  let [connections, stoppedAt] = [0, 0]
  const now = () => Math.floor((stoppedAt || Date.now()) / 1000) + skewSeconds

  function push(type: string, make: () => Json) {
    if (webhook || (allowed.length > 0 && !allowed.includes(type))) return
    const id = ++serial
    updates.push((last = { id, make: () => ({ update_id: id, [type]: make() }) }))
    poll?.()
  }

  function contentOf({ text, entities, reply_markup: markup }: Json): Json | Reply {
    const buttons: Json[] = markup?.inline_keyboard?.flat() ?? []
    if (!text || text.length > 4096)
      return refuse(400, `Bad Request: message ${text ? 'is too long' : 'text is empty'}`)
    if (buttons.some(({ callback_data: data }) => !data || Buffer.byteLength(data) > 64)) {
      return refuse(400, 'Bad Request: BUTTON_DATA_INVALID')
    }
    return {
      text,
      entities: entities?.length ? entities : undefined,
      reply_markup: buttons.length ? markup : undefined,
    }
  }

  function edit(id: number, change: (old: Json) => Json): Reply {
    const old = messages.get(Number(id))
    if (!old) return refuse(400, 'Bad Request: message to edit not found')
    const content = contentOf(change(old))
    if (Array.isArray(content)) return content as Reply
    if (JSON.stringify(content) === JSON.stringify(contentOf(old))) {
      return refuse(400, 'Bad Request: message is not modified')
    }
    return ok(Object.assign(old, content, { edit_date: now() }))
  }

  const methods: Record<string, (body: Json, onGone: (listener: () => void) => void) => Reply | Promise<Reply>> = {
    getMe: () => ok(BOT),
    sendMessage(body) {
      const user = Object.values(USERS).find(({ id }) => id === Number(body.chat_id))
      const content = user ? contentOf(body) : refuse(400, 'Bad Request: chat not found')
      if (Array.isArray(content)) return content as Reply
      const message = { message_id: ++serial, from: BOT, chat: { id: user?.id, type: 'private' }, date: now() }
      messages.set(serial, { ...message, ...content })
      // This is how any holder of the token can read a message's buttons.
      return ok({ ...messages.get(serial), reply_to_message: messages.get(body.reply_parameters?.message_id) })
    },
    editMessageText: (body) => edit(body.message_id, () => body),
    editMessageReplyMarkup: ({ message_id, reply_markup }) => edit(message_id, (old) => ({ ...old, reply_markup })),
    deleteMessage: ({ message_id }) => ok(messages.delete(message_id)),
    answerCallbackQuery({ callback_query_id: id, text = '' }) {
      if (text.length > 200) return refuse(400, 'Bad Request: MESSAGE_TOO_LONG')
      answers.get(id)?.(text)
      return answers.delete(id) ? ok(true) : refuse(400, 'Bad Request: query is too old')
    },
    setWebhook({ url }) {
      webhook = url
      poll?.(refuse(409, 'Conflict: terminated by setWebhook request'))
      return ok(true)
    },
    deleteWebhook: () => ((webhook = ''), ok(true)),
    getUpdates({ offset = 0, timeout = 0, allowed_updates: wanted }, onGone) {
      if (isBroken) return refuse(502, 'Bad Gateway')
      if (webhook) return refuse(409, "Conflict: can't use getUpdates method while webhook is active")
      poll?.(refuse(409, 'Conflict: terminated by other getUpdates request'))
      allowed = wanted ?? allowed
      if (timeout === 0) connections++
      updates = updates.filter(({ id }) => id >= offset)
      const collect = () => ok(updates.map(({ make }) => make()))
      if (updates.length > 0 || timeout === 0) return collect()
      return new Promise((resolve) => {
        const timer = setTimeout(() => own(), Math.min(timeout, 50) * 1000)
        const own = (poll = (reply?: Reply) => {
          clearTimeout(timer)
          if (poll === own) poll = undefined
          resolve(reply ?? collect())
        })
        onGone(own)
      })
    },
  }

  const { url, close } = await serveApi(async ({ pathname }, body, _request, response) => {
    const [, token, method = ''] = /^\/bot([^/]+)\/(\w+)$/.exec(pathname) ?? []
    if (token !== TOKEN) return refuse(401, 'Unauthorized')
    const onGone = (listener: () => void) => void response.on('close', () => listener())
    const reply = methods[method]?.(JSON.parse(body || '{}'), onGone) ?? refuse(404, 'Not Found')
    if (method === 'sendMessage') await beforeConfirming?.()
    return reply
  })

  const phone: Phone = {
    url,
    channel: { kind: 'telegram', server: url, token: TOKEN, chatId: USERS.person.id, userId: USERS.person.id },
    messages: () =>
      Array.from(messages.values(), ({ message_id: id, text, reply_markup: markup }) => ({
        id: String(id),
        text,
        buttons: (markup?.inline_keyboard.flat() ?? []).map((key: Json) => ({
          label: key.text,
          value: key.callback_data,
        })),
      })),
    connections: () => connections,
    isHeard: () => poll !== undefined,
    press: (message, data, by) =>
      new Promise((resolve) => {
        const id = `query-${++serial}`
        answers.set(id, resolve)
        const from = USERS[by ?? 'person']
        push('callback_query', () => ({ id, from, chat_instance: '1', data, message: messages.get(Number(message)) }))
      }),
    write(text, { replyTo, by } = {}) {
      const from = USERS[by ?? 'person']
      const message = { message_id: ++serial, from, chat: { id: from.id, type: 'private' }, date: now(), text }
      push('message', () => ({ ...message, reply_to_message: messages.get(Number(replyTo)) }))
    },
    deliverAgain: () => poll?.(ok([last?.make()])),
    breakListening(broken) {
      isBroken = broken
      if (broken) poll?.(refuse(502, 'Bad Gateway'))
    },
    close,
  }
  return {
    ...phone,
    /** Runs when a message has reached the phone, before its sender is told so. */
    onSend: (listener: typeof beforeConfirming) => void (beforeConfirming = listener),
    /** Calls the API as any holder of the token can. */
    call: async (method: string, body: Json = {}) => (await methods[method]!(body, () => {}))[1],
    /** Its times are in whole seconds, so a test sets its clock to have two edits in one second, or in two. */
    stopClock: () => void (stoppedAt = Date.now()),
    passSeconds: (seconds: number) => void (skewSeconds += seconds),
  }
}
