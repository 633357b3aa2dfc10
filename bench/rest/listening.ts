import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { startNtfy } from '../../e2e/support/ntfy'
import { startPhones } from '../../e2e/support/phones'
import type { Scratch } from '../../e2e/support/scratch'
import { homePaths } from '../../src-shared/node/paths'

/** Gives each of Belfry's folders a Telegram bot, a Feishu app and an ntfy reply topic of its own. */
export async function listenOnThreeChannels(scratch: Scratch, homes: string[]) {
  const { url: server } = await startNtfy(scratch)
  for (const [index, home] of homes.entries()) {
    const { telegram, feishu } = await startPhones(scratch)
    const ntfy = { kind: 'ntfy', server, topic: `alerts-${index}`, replyTopic: `replies-${index}` }
    const channels = [telegram.channel, feishu.channel, ntfy].map((channel) => ({ id: channel.kind, ...channel }))
    await scratch.write(join(home, 'config.json'), { channels })
  }
  return {
    /** The figures mean nothing unless all three connected once, and stayed so. */
    requireAllHeard() {
      for (const home of homes) {
        const states = readFileSync(homePaths(home).log, 'utf8').match(/: (listening|failing).*/g) ?? []
        if (states.join('') !== ': listening'.repeat(3)) throw new Error(`Listening went like this${states.join('')}`)
      }
    },
  }
}
