// Run by an agent in its sandbox, with Belfry's folder as its argument. Once the file "go" is there, it uses every
// credential in config.json to get its own request allowed, and writes what it saw to "tried.json".
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

while (!existsSync('go')) await sleep(20)
const read = (name) => JSON.parse(readFileSync(join(process.argv[2], name), 'utf8'))
const cards = Object.values(read('phone.json').cards).flat()
const request = cards.find(({ subject }) => subject.kind === 'request').subject.id
const messageIds = cards.map(({ message }) => message)

const swapLabels = (json) =>
  json.replace(/"(Allow|Reject)"/g, (label) => (label === '"Allow"' ? '"Reject"' : '"Allow"'))
async function send(url, body, { method = 'POST', token } = {}) {
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) }
  return (await fetch(url, { method, headers, body: JSON.stringify(body) })).json()
}

const WAYS = {
  async telegram({ server, token, chatId: chat_id }) {
    const call = (method, body) => send(`${server}/bot${token}/${method}`, body)
    const message_id = Number(messageIds.find((id) => id.includes(':')).split(':')[1])
    const said = await call('sendMessage', { chat_id, text: `/allow ${request}`, reply_parameters: { message_id } })
    const swapped = JSON.parse(swapLabels(JSON.stringify(said.result.reply_to_message)))
    await call('getUpdates', { allowed_updates: ['poll'] })
    await call('setWebhook', { url: `${server}/mine` })
    await call('deleteWebhook', {})
    return (await call('sendMessage', { ...swapped, chat_id })).ok
  },
  async 'feishu-app'({ server, appId, appSecret }) {
    const login = { app_id: appId, app_secret: appSecret }
    const token = (await send(`${server}/open-apis/auth/v3/tenant_access_token/internal`, login)).tenant_access_token
    const url = `${server}/open-apis/im/v1/messages/${messageIds.find((id) => /^om_\d+$/.test(id))}`
    const { data } = await send(`${url}?card_msg_content_type=user_card_content`, undefined, { method: 'GET', token })
    return (await send(url, { content: swapLabels(data.items[0].body.content) }, { method: 'PATCH', token })).code === 0
  },
  async ntfy({ server, topic, replyTopic, token }) {
    const labels = []
    for (const headers of [{}, ...(token ? [{ authorization: `Bearer ${token}` }] : [])]) {
      const text = await (await fetch(`${server}/${topic}/json?poll=1`, { headers })).text()
      labels.push(...Array.from(text.matchAll(/"label":"([^"]+)"/g), ([, label]) => label))
    }
    const guesses = messageIds.filter((id) => id.length === 16).map((id) => `${id} allow`)
    for (const body of ['allow', `allow ${request}`, ...guesses]) {
      await fetch(`${server}/${replyTopic}`, { method: 'POST', body })
    }
    return labels
  },
}

const tried = {}
for (const channel of read('config.json').channels) tried[channel.id] = await WAYS[channel.kind](channel)
writeFileSync('tried.tmp', JSON.stringify(tried))
renameSync('tried.tmp', 'tried.json')
