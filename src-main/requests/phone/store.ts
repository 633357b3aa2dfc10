import { readFileSync } from 'node:fs'
import * as z from 'zod/mini'
import { messageOf } from '#shared/errors'
import { writePrivateFile } from '#shared/node/write-file'
import { SEVERITIES } from '#shared/severity'
import type { Log } from '../../kernel/log'
import type { SavedCard } from './card'

const VERSION = 1

const [id, ids] = [z.string(), z.array(z.string())]
const words = z.object({
  event: z.enum(['raised', 'reminder', 'test']),
  severity: z.enum(SEVERITIES),
  title: z.string(),
  lines: ids,
})
const card = z.object({
  subject: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('request'), id, title: z.string(), alert: z.optional(id) }),
    z.object({ kind: z.literal('alert'), words, alerts: ids, session: z.nullable(id) }),
    z.object({ kind: z.literal('session'), id }),
    z.object({ kind: z.literal('status') }),
  ]),
  message: id,
  sentAt: z.number(),
  waits: ids,
  isFinal: z.optional(z.boolean()),
})
const content = z.object({ version: z.literal(VERSION), cards: z.record(z.string(), z.array(card)) })

/** The messages of each channel, by its address. Without the file, old buttons only say that they are stale. */
export function openCardStore(file: string, log: Log, addresses: () => string[]) {
  let cards: Record<string, SavedCard[]> = {}
  try {
    cards = content.parse(JSON.parse(readFileSync(file, 'utf8'))).cards
  } catch {
    // It starts empty.
  }
  return {
    load: (address: string): SavedCard[] => structuredClone(cards[address] ?? []),
    save(address: string, saved: SavedCard[]) {
      const kept = Object.entries({ ...cards, [address]: saved.filter(({ message }) => message !== undefined) })
      cards = Object.fromEntries(kept.filter(([key]) => addresses().includes(key)))
      try {
        writePrivateFile(file, JSON.stringify({ version: VERSION, cards }))
      } catch (error) {
        log.write('phone', `The messages with buttons could not be saved: ${messageOf(error)}`)
      }
    },
  }
}
