import { DeliveryError } from './errors'
import { endpoint, isWebPage, notTheService, postJson } from './post'
import { chatText, clip } from './text'
import type { Adapter } from './types'

const escape = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
const fit = (text: string, limit: number) => escape(clip(text, limit, (part) => escape(part).length))
const block = (type: string, text: string) => ({ type, text: { type: 'plain_text', text, emoji: false } })

export const slack: Adapter<'slack'> = {
  minGapMs: 1000,
  async send(channel, message, context) {
    const { heading, body: details } = chatText(message)
    const title = fit(heading, 150)
    // A header is short, so a title that was cut is given again in full.
    const section = [title === escape(heading) ? '' : heading, details].join('\n').trim()
    const body = {
      // Shown in the push notification, and by services that take Slack's format without its blocks.
      text: fit(`${heading}\n${details}`.trim(), 3000),
      mrkdwn: false,
      unfurl_links: false,
      unfurl_media: false,
      blocks: [block('header', title), ...(section ? [block('section', fit(section, 3000))] : [])],
    }
    const { text, json } = await postJson(channel, { url: endpoint(channel.url), body }, context)
    if (json.ok === false)
      throw new DeliveryError((t) => t.serviceError('Slack', '', String(json.error)), { permanent: true })
    if (isWebPage(text)) throw notTheService('Slack')
  },
}
