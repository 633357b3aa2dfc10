import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { resolve } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { WebSocket } from 'ws'
import { instanceIdOf } from '#shared/node/instance-id'
import { batchLine, spoolFile } from '#shared/node/spool'
import { createSignal } from '#shared/signal'
import { PROTOCOL_VERSION } from '#shared/version'
import { startLinkServer } from '..'
import { openRig } from '../../../activity/testing/rig'
import { listen } from '../../../net/testing/servers'

export const NO_SUCH_PID = 2 ** 30

export const eventually = <T>(read: () => T | Promise<T>) => vi.waitFor(read, { timeout: 15_000, interval: 10 })

export const turn = (number: number, session = 's') => ({ type: 'turn-start', at: 1, session, turn: number })
export const announcement = (session: string, more = {}) => ({
  type: 'session',
  at: 1,
  session,
  cwd: '/',
  subagent: false,
  checksFile: 'c',
  ...more,
})
/** A batch whose events carry their own numbers. */
export const lineOf = (first: number, count = 1) =>
  batchLine(first, count, JSON.stringify(Array.from({ length: count }, (_, index) => turn(first + index))))

export function newPlugin(pid = process.pid) {
  const secret = randomUUID()
  return { secret, instance: { id: instanceIdOf(secret), pid, startedAt: 1, pluginVersion: '0.1.0' } }
}

function fakeChecks() {
  const [results, removals, problems] = [createSignal<any>(), createSignal<string>(), createSignal()]
  const statuses = new Map<string, any>()
  const checks = {
    set(status: any) {
      statuses.set(status.key, status)
      results.emit(status)
    },
    remove: (key: string) => statuses.delete(key) && removals.emit(key),
    statuses: () => [...statuses.values()],
    status: (key: string) => statuses.get(key),
    onResult: results.on,
    onChange: () => () => {},
    onRemoved: removals.on,
    onProblems: problems.on,
    problems: () => [{ file: 'other.json', message: 'wrong', workspace: '/other' }],
    openWorkspace: (folder: string, checksFile: string) => resolve(folder, checksFile, '..'),
    run: async (keys: string[]) => keys.forEach((key) => checks.set({ ...statuses.get(key), ran: true })),
  }
  return checks
}

/** A home, and a link server on it with the real journal and history, and the checks faked. */
export async function createRig() {
  const rig = await openRig()
  const { activity, context } = rig
  const { paths } = context
  mkdirSync(paths.spool)
  const events: any[] = []
  activity.onEvents((batch) => events.push(...batch))
  const store = {
    /** The events that were taken, by their numbers, and a drop as minus its count. */
    numbers: () => events.filter(({ type }) => type !== 'session-end').map((event) => event.turn ?? -event.count),
    /** What the history's file says of it. */
    stored: ({ instance }: ReturnType<typeof newPlugin>) => rig.history.storage.ask('instance', instance.id),
  }
  const checks = fakeChecks()

  function writeSpool({ instance }: ReturnType<typeof newPlugin>, lines: string[], header = {}) {
    const file = spoolFile(paths.spool, instance.id)
    writeFileSync(
      file,
      [JSON.stringify({ type: 'spool', protocol: PROTOCOL_VERSION, instance, ...header }), ...lines].join('\n'),
    )
    return file
  }

  function startLink() {
    const link = startLinkServer(context, activity, checks)
    onTestFinished(link.close)
    return link
  }

  async function serve() {
    const link = startLink()
    const { port } = await listen(
      createServer().on('upgrade', (request, socket, head) =>
        link.accept(request, socket, head, (text) => `signed ${text}`),
      ),
    )

    async function open() {
      const socket = new WebSocket(`ws://127.0.0.1:${port}`)
      const frames: any[] = []
      socket.on('message', (data) => frames.push(JSON.parse(String(data))))
      const closed = new Promise((resolve) => socket.on('close', resolve))
      await once(socket, 'open')
      const send = (frame: unknown) => socket.send(typeof frame === 'string' ? frame : JSON.stringify(frame))
      const next = (type: string) =>
        eventually(() => {
          const index = frames.findIndex((frame) => frame.type === type)
          if (index < 0) throw new Error(`No ${type} frame`)
          return frames.splice(index, 1)[0]
        })
      return { socket, frames, closed, send, next }
    }

    async function connect(plugin = newPlugin()) {
      const client = await open()
      client.send({ type: 'challenge', protocol: PROTOCOL_VERSION, version: '0.1.0', challenge: 'x' })
      client.send({ type: 'hello', answers: true, ...plugin })
      return client
    }
    return { link, open, connect }
  }

  return { activity, context, log: context.log, store, checks, writeSpool, startLink, serve }
}
