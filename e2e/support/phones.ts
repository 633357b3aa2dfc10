import { startFeishu } from '../../src-main/channels/two-way/testing/feishu'
import { startTelegram } from '../../src-main/channels/two-way/testing/telegram'
import type { Scratch } from './scratch'

export { type Phone, valueOf } from '../../src-main/channels/two-way/testing/phone'

/** Stand-ins for Telegram and Feishu, on loopback. */
export async function startPhones(scratch: Scratch) {
  const [telegram, feishu] = await Promise.all([startTelegram(), startFeishu()])
  scratch.defer(telegram.close)
  scratch.defer(feishu.close)
  return { telegram, feishu }
}
