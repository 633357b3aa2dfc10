import { randomUUID } from 'node:crypto'
import type { AgentAction } from '#shared/api/agents'
import type { PauseCause } from '#shared/budgets'
import { readHubFile } from '#shared/node/hub-file'
import { instanceIdOf } from '#shared/node/instance-id'
import { onFileChange } from '#shared/node/json-file'
import type { HomePaths } from '#shared/node/paths'
import { birthOf } from '#shared/node/spool-owner'
import { createSignal } from '#shared/signal'
import type { Dispose, Subscribe } from '#shared/signal'
import { PROTOCOL_VERSION, VERSION } from '#shared/version'
import type { DeviceNews } from '#shared/wire/device-events'
import type { InstanceInfo, PluginEvent } from '#shared/wire/events'
import type { CommandRefusal, HubFrame, PluginFrame } from '#shared/wire/link'
import { MAX_BATCH_EVENTS } from '#shared/wire/link-limits'
import { atMost, caughtIn, caughtInFileWork, contained, ignore } from '../contain'
import type { Link } from '../services'
import { createCheckRuns } from './check-runs'
import { openConnection } from './connection'
import type { Connection } from './connection'
import { trimDeadSpools } from './dead-spools'
import { createFolders } from './folders'
import { createOutbox } from './outbox'
import { createReadings } from './readings'
import { createSpoolWriter } from './spool-writer'

/** A batch costs as much as dozens of events. In this time a reply, its quick call and the result share one. */
const BATCH_MS = 100
const SETTLE_MS = 150
const LAST_SEND_MS = 250
const RETRY_MS = { first: 250, longest: 15_000 }

type RequestFrame = Extract<HubFrame, { type: 'send-requests' | 'answer' | 'tell' }>

export interface PluginLink extends Link {
  onRequestFrame: Subscribe<RequestFrame>
  /** Goes on the present connection, if its hub has asked for requests, and is otherwise dropped. */
  sendRequestFrame(frame: Extract<PluginFrame, { type: 'request' | 'request-end' | 'replied' }>): void
  /** Has a batch leave soon, so that `beforeFlush` runs. */
  flushSoon(): void
  flush(): void
  probe(): boolean
  onDevices: Subscribe<DeviceNews[]>
  /** Looks for the hub, from now until `disconnect`. */
  connect(): void
  /** Saves what is left and lets go of the hub, in at most 250 ms, or `withinMs` if that is less. */
  disconnect(withinMs?: number): Promise<void>
  /** Tells the hub that this instance has ended although its process goes on. */
  retire(): void
}

type Commander = (action: AgentAction, session: string, by?: PauseCause) => Promise<CommandRefusal | undefined>

export function createLink(
  paths: HomePaths,
  launch: Pick<InstanceInfo, 'profile' | 'dshVersion'>,
  command: Commander,
): PluginLink {
  const secret = randomUUID()
  const instance = {
    id: instanceIdOf(secret),
    pid: process.pid,
    startedAt: Date.now(),
    pluginVersion: VERSION,
    ...launch,
  }
  const header = { type: 'spool', protocol: PROTOCOL_VERSION, instance, birth: birthOf(process.pid) } as const
  const outbox = createOutbox(createSpoolWriter(paths.spool, header))
  const readings = createReadings()
  const runs = createCheckRuns((frame) => connection?.send(frame))
  const flushing = createSignal()
  const requestFrames = createSignal<RequestFrame>()
  const progress = createSignal()
  const read = createSignal<string[]>()
  const devices = createSignal<DeviceNews[]>()
  const folders = createFolders()

  let state: Link['state'] = 'connecting'
  let pending: PluginEvent[] = []
  let batchTimer: NodeJS.Timeout | undefined
  let isFlushing = false
  let connection: Connection | undefined
  let hubKey: string | undefined
  let greeted = false
  let hubTakesRequests = false
  let retryTimer: NodeJS.Timeout | undefined
  let retryMs = RETRY_MS.first
  let stopWatchingHubFile: Dispose | undefined
  let settling: Promise<void> | undefined
  let trimming: Promise<void> | undefined
  let retired = false

  function sendDue() {
    if (greeted) for (const line of outbox.take()) connection?.send(line)
  }

  const sendFolders = () => connection?.send({ type: 'watch', folders: folders.list() })

  const flush = contained('sending a batch', (final: boolean = false) => {
    if (isFlushing || retired) return
    clearTimeout(batchTimer)
    isFlushing = true
    flushing.emit()
    isFlushing = false
    batchTimer = undefined
    const events = pending
    pending = []
    outbox.add(events, final)
    sendDue()
  })

  function flushSoon() {
    if (!isFlushing) batchTimer ??= setTimeout(flush, BATCH_MS).unref()
  }

  function report(event: PluginEvent) {
    if (retired) return
    pending.push(event)
    if (pending.length >= MAX_BATCH_EVENTS) flush()
    else flushSoon()
    if (folders.note(event)) sendFolders()
  }

  function onFrame(frame: HubFrame) {
    if (frame.type === 'ack') {
      outbox.acknowledge(frame.through)
      sendDue()
    } else if (frame.type === 'resend') {
      outbox.rewind()
      sendDue()
    } else if (frame.type === 'statuses') {
      readings.apply(frame, state !== 'open')
      retryMs = RETRY_MS.first
      state = 'open'
      if (read.isHeard()) read.emit(frame.changed.map(({ id }) => id))
    } else if (frame.type === 'devices') devices.emit(frame.devices)
    else if (frame.type === 'checks-ran') runs.settle(frame.id, frame.error)
    else if (frame.type === 'send-requests' || frame.type === 'answer' || frame.type === 'tell') {
      hubTakesRequests = true
      requestFrames.emit(frame)
    } else if (frame.type === 'command') {
      const asker = connection
      const confirm = (refusal?: CommandRefusal) => {
        flush()
        asker?.send({ type: 'done', id: frame.id, refusal })
      }
      command(frame.action, frame.session, frame.by).then(confirm).catch(caughtIn('a command from the app'))
    }
    progress.emit()
  }

  function onOpen() {
    connection?.send({ type: 'hello', instance, secret, answers: true })
    greeted = true
    sendFolders()
    outbox.rewind()
    sendDue()
  }

  function hangUp() {
    clearTimeout(retryTimer)
    connection?.close()
    connection = undefined
    greeted = false
    hubTakesRequests = false
    state = 'closed'
    runs.failAll()
    progress.emit()
  }

  function onClose() {
    hangUp()
    trimming ??= trimDeadSpools(paths.spool, (count) => report({ type: 'dropped', at: Date.now(), count })).catch(
      caughtInFileWork('trimming the spools'),
    )
    // With no hub.json, one more look covers the moment before the watch on it began.
    if (hubKey === undefined && retryMs > RETRY_MS.first) return
    retryTimer = setTimeout(dial, retryMs).unref()
    retryMs = Math.min(2 * retryMs, RETRY_MS.longest)
  }

  const dial = contained('finding the app', () => {
    const hub = readHubFile(paths.hub)
    if (connection && (!hub || hub.publicKey === hubKey)) return
    if (connection) hangUp()
    clearTimeout(retryTimer)
    hubKey = hub?.publicKey
    if (hub) connection = openConnection(hub, { onOpen, onFrame, onClose })
    else onClose()
  })

  async function until(isDone: () => boolean, ms: number) {
    if (isDone()) return
    let stop = ignore
    await atMost(
      ms,
      'waiting for the app',
      new Promise<void>((resolve) => (stop = progress.on(() => isDone() && resolve()))),
    )
    stop()
  }

  const isSettled = () =>
    state === 'closed' || (state === 'open' && folders.list().every(({ folder }) => readings.covers(folder)))

  return {
    get state() {
      return state
    },
    report,
    flushSoon,
    onRequestFrame: requestFrames.on,
    sendRequestFrame: (frame) => void (hubTakesRequests && connection?.send(frame)),
    flush: () => flush(),
    beforeFlush: flushing.on,
    settled: () => (settling ??= until(isSettled, SETTLE_MS)),
    readings: readings.readings,
    onReadings: read.on,
    onDevices: devices.on,
    checkProblems: readings.problems,
    runChecks(folder, check, signal) {
      if (state !== 'open') return Promise.reject(new Error('Belfry is not running'))
      flush()
      return runs.start(folder, check, signal)
    },
    probe: () => connection?.probe() ?? false,
    connect() {
      state = 'connecting'
      settling = undefined
      stopWatchingHubFile = onFileChange(paths.hub, dial)
      dial()
    },
    async disconnect(withinMs = LAST_SEND_MS) {
      stopWatchingHubFile?.()
      flush(true)
      // The hub reads the spool when this process has gone, so only what the spool could not take is waited for.
      await until(() => !connection || !outbox.isVolatile(), Math.max(0, Math.min(withinMs, LAST_SEND_MS)))
      hangUp()
    },
    retire() {
      flush(true)
      retired = true
      hangUp()
      outbox.end()
    },
  }
}
