import type { EventOf } from '#shared/wire/events'
import type { CoreContext } from '../kernel/context'
import type { Keeper } from './keeper'
import { endGroup, signalGroup } from './process-groups'

const MAX_GROUPS = 1000

interface Command {
  instance: string
  line: string[]
  interlocks: string[]
  /** Its plugin no longer follows it, so nobody else will cancel it. */
  isLeft: boolean
}

/**
 * A script outlives its call when it was started with `&`, or when DSH dies, and would move the device again after the stop.
 * So while a stop is being tried, what is left of the device's calls is ended, and counts as a running call until it has.
 */
export function endLeftovers({ clock, log }: CoreContext, keeper: Keeper) {
  const commands = new Map<number, Command>()

  async function end(group: number, { instance, line, interlocks }: Command, stopping: string[]) {
    const to = stopping.filter((id) => interlocks.includes(id))
    // Plugins count their calls upwards from 1.
    const call = { type: 'drive', drive: -group, instance, line, unproven: false } as const
    keeper.tell({ ...call, state: 'running', at: clock.now() }, to)
    try {
      if (await endGroup(line[0] ?? '', group)) log.write('device', `${to.join()}: ended the process group ${group}`)
    } finally {
      keeper.tell({ ...call, state: 'returned', at: clock.now() }, to)
    }
  }

  function review() {
    if (commands.size === 0) return
    const views = keeper.standings().map(({ view }) => view)
    const stopping = views.flatMap(({ id, state }) => (state === 'stopping' ? id : []))
    const inUse = views.flatMap(({ id, state }) => (state === 'idle' ? [] : id))
    for (const [group, command] of commands) {
      const isAmong = (ids: string[]) => command.interlocks.some((id) => ids.includes(id))
      if (!command.isLeft) continue
      const isOver = !isAmong(inUse) || !signalGroup(group)
      if (!isOver && !isAmong(stopping)) continue
      commands.delete(group)
      if (!isOver) end(group, command, stopping).catch((error) => log.caught('ending what a call left running', error))
    }
  }

  keeper.onChange(review)
  return {
    review,
    noteDrive({ group, state, interlocks }: EventOf<'drive'>, instance: string, line: string[]) {
      if (group === undefined || (commands.size >= MAX_GROUPS && !commands.has(group))) return
      commands.set(group, { instance, line, interlocks, isLeft: state !== 'running' })
    },
    noteGone(instance: string) {
      for (const command of commands.values()) if (command.instance === instance) command.isLeft = true
    },
  }
}
