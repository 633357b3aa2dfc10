import { rm, stat } from 'node:fs/promises'
import { codeOf, messageOf } from '#shared/errors'
import { linkMessages } from '#shared/messages/link'
import { onFileChange } from '#shared/node/json-file'
import { listSpools, spoolFile } from '#shared/node/spool'
import { readSpoolHeader } from '#shared/node/spool-header'
import type { SpoolHeader } from '#shared/node/spool-header'
import { ownerState } from '#shared/node/spool-owner'
import { PROTOCOL_VERSION, VERSION } from '#shared/version'
import type { EventBatch, InstanceInfo } from '#shared/wire/events'
import type { CoreContext } from '../../kernel/context'
import type { Spool } from '../../model/spool'
import type { Take } from './peer'
import { SpoolReader } from './spool-reader'

/** A socket closes a moment before its process ends, so the first looks come quickly. */
const LOOK_MS = { first: 50, longest: 1000 }
/** A plugin that is alive reconnects within this time, so a process that has its id and does not is another. */
const UNSURE_MS = 60_000

/** Where events go. The journal resolves once they are committed, and may be given the same ones again. */
export interface EventSink {
  journal: {
    take(info: InstanceInfo, batch: EventBatch, spool: Spool): Promise<number>
    /** `old`: it has not been connected to this hub. */
    drain(info: InstanceInfo, spool: Spool, how: { endedAt?: number; old: boolean }): Promise<void>
  }
  instanceOf(session: string): string | undefined
  /** Those that have not been declared gone, across restarts. */
  openInstances(): InstanceInfo[]
}

interface Member {
  spool: SpoolReader
  info?: InstanceInfo
  header?: SpoolHeader
  connected: boolean
  /** When its connection closed, if this hub saw that. */
  leftAt?: number
  /** The sum of the waits between looks, which no sleep or change of the clock can stretch. */
  absentMs: number
  drainedSize?: number
  /** Why its spool cannot be stored now. */
  failure?: string
}

/** The instances that have not been declared gone. It stores the spools of those that are not connected. */
export function startRoster({ paths, settings, clock, log, changed }: CoreContext, sink: EventSink) {
  const folder = paths.spool
  const members = new Map<string, Member>()
  let timer: NodeJS.Timeout | undefined
  let waitMs = LOOK_MS.first
  let sweeping = Promise.resolve()
  let sweepWaiting = false
  let closed = false

  function memberOf(id: string): Member {
    const member = members.get(id) ?? { spool: new SpoolReader(spoolFile(folder, id)), connected: false, absentMs: 0 }
    members.set(id, member)
    return member
  }

  const isFromNewerPlugin = ({ header }: Member) => (header?.protocol ?? 0) > PROTOCOL_VERSION

  function hasEnded({ info, header, absentMs }: Member): boolean {
    const state = info?.pid ? ownerState(info.pid, header?.birth) : 'unsure'
    return state === 'dead' || (state === 'unsure' && absentMs >= UNSURE_MS)
  }

  async function identify(id: string, member: Member) {
    member.header ??= await readSpoolHeader(member.spool.file).catch(() => undefined)
    member.info ??= member.header && { ...member.header.instance, id }
    if (isFromNewerPlugin(member)) changed('app')
  }

  async function examine(id: string, member: Member) {
    const { spool, leftAt } = member
    // Asked before the file is read: only then is everything that it wrote in there.
    const dead = spool.ended || hasEnded(member)
    const stats = await stat(spool.file).catch(() => undefined)
    if (member.connected || (!dead && (stats?.size ?? 0) === (member.drainedSize ?? 0))) return
    const info = member.info ?? { id, pid: 0, startedAt: clock.now(), pluginVersion: '' }
    const endedAt = dead ? (leftAt ?? Math.round(stats?.mtimeMs ?? clock.now())) : undefined
    await sink.journal.drain(info, spool, { endedAt, old: leftAt === undefined })
    member.drainedSize = stats?.size
    if (!dead || member.connected) return
    await rm(spool.file, { force: true })
    members.delete(id)
  }

  async function tryToExamine(id: string, member: Member) {
    const failure = await examine(id, member).then(
      () => undefined,
      (error) => codeOf(error) ?? messageOf(error),
    )
    if (failure === member.failure) return
    member.failure = failure
    if (failure) log.write('plugin', `The events in ${member.spool.file} cannot be stored yet: ${failure}`)
    changed('app')
  }

  const absent = () => [...members].filter(([, member]) => !member.connected && !isFromNewerPlugin(member))

  async function sweep() {
    for (const id of await listSpools(folder)) memberOf(id)
    for (const [id, member] of absent()) await identify(id, member)
    const due = absent()
    // Oldest first, as a later DSH may have resumed an earlier one's session.
    due.sort(([, a], [, b]) => (a.info?.startedAt ?? 0) - (b.info?.startedAt ?? 0))
    for (const [id, member] of due) if (!closed && !member.connected) await tryToExamine(id, member)
  }

  function lookAgain() {
    clearTimeout(timer)
    if (closed || absent().length === 0) return
    timer = setTimeout(() => {
      for (const [, member] of absent()) member.absentMs += waitMs
      void look(Math.min(2 * waitMs, LOOK_MS.longest))
    }, waitMs).unref()
  }

  function look(nextWaitMs = LOOK_MS.first): Promise<void> {
    waitMs = nextWaitMs
    if (sweepWaiting) return sweeping
    sweepWaiting = true
    return (sweeping = sweeping.then(() => {
      sweepWaiting = false
      return sweep()
        .catch((error: unknown) => log.caught('reading the spools', error))
        .then(lookAgain)
    }))
  }

  for (const info of sink.openInstances()) memberOf(info.id).info = info
  // A short run can end before it has connected, and leaves only a new file.
  const stopWatching = onFileChange(folder, () => void look())

  return {
    /** Resolves when the spools found at start-up are stored. */
    drained: look(),
    size: () => members.size,
    join(info: InstanceInfo): Take {
      const member = Object.assign(memberOf(info.id), { info, connected: true, absentMs: 0, failure: undefined })
      return (batch) => sink.journal.take(info, batch, member.spool)
    },
    /** Whether it has a spool file, which nothing inside the sandbox can make. */
    isProven: (id: string) => members.get(id)?.spool.exists() ?? false,
    leave(id: string) {
      Object.assign(memberOf(id), { connected: false, leftAt: clock.now() })
      if (!closed) void look()
    },
    problems() {
      const [t, all] = [linkMessages[settings.language], [...members.values()]]
      const newer = all.filter(isFromNewerPlugin).map(({ info }) => t.updateApp(info?.pluginVersion ?? '', VERSION))
      const failed = all.find(({ failure }) => failure)
      return failed ? [...newer, t.spoolUnreadable(failed.spool.file, failed.failure!)] : newer
    },
    async close() {
      closed = true
      stopWatching()
      clearTimeout(timer)
      await sweeping
    },
  }
}
