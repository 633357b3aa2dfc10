import { join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import * as z from 'zod/mini'
import { messageOf } from '#shared/errors'
import { stopMessages } from '#shared/messages/stops'
import { readJsonFile } from '#shared/node/json-file'
import { shell, STOP_CAUSES } from '#shared/wire/device-events'
import type { CoreContext } from '../kernel/context'
import { owedBy } from './device'
import type { Device } from './device'
import { isUnseen } from './leftovers/traces'
import { restore } from './machine'

const VERSION = 1
const MAX_FILE_BYTES = 64 * 2 ** 20

const fileSchema = z.lazy(() => {
  const [names, flag, time] = [z.array(z.string()), z.boolean(), z.number()]
  const use = z.object({
    instance: z.string(),
    line: names,
    workspace: z.optional(z.string()),
    running: z.array(z.number()),
    seenAt: time,
    despite: names,
    unproven: flag,
    left: z.optional(flag),
  })
  const stop = z.object({
    cause: z.enum(STOP_CAUSES),
    check: z.optional(z.string()),
    reading: z.optional(z.string()),
    at: time,
    attempts: z.number(),
    stoppedAt: z.nullable(time),
    error: z.nullable(z.string()),
    sessions: names,
    unproven: flag,
    countsFrom: z.number(),
    quietUntil: time,
    unseen: z.optional(flag),
  })
  const unstopped = z.object({ at: time, sessions: names, wasDriving: flag })
  const trace = z.object({
    instance: z.string(),
    drive: z.number(),
    session: z.optional(z.string()),
    shell: z.optional(shell),
    stray: z.optional(flag),
    unseen: z.optional(flag),
  })
  const device = z.object({
    uses: z.array(use),
    stop: z.optional(stop),
    unstopped: z.optional(unstopped),
    traces: z.optional(z.array(trace)),
    unseenAt: z.optional(time),
    strayAt: z.optional(time),
    doubtedAt: z.optional(time),
  })
  return z.object({ version: z.literal(VERSION), devices: z.array(z.tuple([z.string(), device])) })
})

export interface DeviceStore {
  devices: Map<string, Device>
  save(): void
  /** The last save failed. */
  isBehind(): boolean
  problems(): string[]
}

function readDevices(home: string) {
  const file = join(home, 'devices.json')
  const content = readJsonFile(file, 'en', MAX_FILE_BYTES)
  const stored = 'value' in content ? z.safeParse(fileSchema, content.value).data : undefined
  const devices = new Map(stored?.devices.map(([id, device]) => [id, restore(device)]))
  return { file, devices, isUnreadable: content.kind !== 'missing' && !stored }
}

/** The devices that may still be moving, as Belfry left them. */
export const unstoppedIn = (home: string): string[] =>
  [...readDevices(home).devices].flatMap(([id, device]) => (owedBy(device) || device.unstopped ? id : []))

/** The devices that a call, or what one left, may still have been driving. */
export const drivenIn = (home: string): string[] =>
  [...readDevices(home).devices].flatMap(([id, device]) =>
    device.uses.length > 0 || device.traces?.length || isUnseen(device, Date.now()) ? id : [],
  )

/** `devices.json`: which devices are in use or owed a stop. It holds no action, and so no secret. */
export function openDeviceStore({ paths, settings, log, changed }: CoreContext): DeviceStore {
  const { file, devices, isUnreadable } = readDevices(paths.home)
  let unread = isUnreadable
  let unsaved: string | undefined
  if (unread) log.write('device', `${file} cannot be read, so no stop that was owed is known`)

  return {
    devices,
    /** Before the events behind a change are acknowledged. It does not wait for the disk, as a stop may be leaving. */
    save() {
      const before = [unread, unsaved].join()
      try {
        const text = JSON.stringify({ version: VERSION, devices: [...devices] })
        writeFileAtomic.sync(file, text, { mode: 0o600, fsync: false })
        ;[unread, unsaved] = [false, undefined]
      } catch (error) {
        unsaved = messageOf(error).split(',')[0]
      }
      if ([unread, unsaved].join() !== before) changed('app')
    },
    isBehind: () => unsaved !== undefined,
    problems() {
      const t = stopMessages[settings.language]
      return unsaved ? [t.unsaved(file, unsaved)] : unread ? [t.unread(file)] : []
    },
  }
}
