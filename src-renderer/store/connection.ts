import { createStore } from 'zustand/vanilla'
import type { StoreApi } from 'zustand/vanilla'
import type { MethodName, Params, Result, Topic } from '#shared/api/methods'
import { PendingRequests } from '#shared/pending-requests'
import { createSignal } from '#shared/signal'
import type { Subscribe } from '#shared/signal'
import { VERSION } from '#shared/version'
import { DASHBOARD_HEARTBEAT_MS, OTHER_VERSION, SIGNED_OUT } from '#shared/wire/dashboard'
import type { DashboardFrame, FrameToDashboard, Pass } from '#shared/wire/dashboard'

export type ConnectionStatus = 'connecting' | 'live' | 'lost' | 'signedOut' | 'otherVersion'

export interface ConnectionState {
  status: ConnectionStatus
  /** When the hub was last heard, once it has been lost. */
  lostAt: number | null
}

export type Call = <Name extends MethodName>(
  method: Name,
  params: Params<Name>,
  signal?: AbortSignal,
  computer?: string | null,
) => Promise<Result<Name>>

export interface Connection {
  state: StoreApi<ConnectionState>
  /** Connects with this pass, and again whenever the connection is lost. With none, the page is signed out. */
  open(pass: Pass | undefined): void
  call: Call
  onChanged: Subscribe<Topic[]>
}

export class NotConnected extends Error {}

const SILENCE_MS = DASHBOARD_HEARTBEAT_MS * 2.5
const RETRY_MS = 1000
const FINAL_CLOSES: Record<number, ConnectionStatus> = { [SIGNED_OUT]: 'signedOut', [OTHER_VERSION]: 'otherVersion' }

export function createConnection(openSocket: () => WebSocket, locale?: string): Connection {
  const state = createStore<ConnectionState>(() => ({ status: 'connecting', lostAt: null }))
  const changed = createSignal<Topic[]>()
  const pending = new PendingRequests<unknown>()
  let socket: WebSocket | undefined
  let timer: ReturnType<typeof setTimeout> | undefined
  let heardAt: number | null = null

  const send = (frame: DashboardFrame) => socket?.send(JSON.stringify(frame))

  function schedule(next: () => void, delayMs: number) {
    clearTimeout(timer)
    timer = setTimeout(next, delayMs)
  }

  function close(status: ConnectionStatus) {
    clearTimeout(timer)
    if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close()
    socket = undefined
    state.setState({ status, lostAt: heardAt })
    pending.failAll(new NotConnected())
  }

  function receive(frame: FrameToDashboard, { countersign }: Pass) {
    if (frame.type === 'welcome') {
      // Anything can listen on the port once Belfry has quit, and must not get to show this page's user a thing.
      return frame.countersign === countersign ? state.setState({ status: 'live', lostAt: null }) : close('signedOut')
    }
    if (frame.type === 'changed') return changed.emit(frame.topics)
    pending.settle(frame.id, frame.result, frame.error)
  }

  function connect(pass: Pass) {
    const retry = () => {
      close('lost')
      schedule(() => connect(pass), RETRY_MS)
    }
    socket = openSocket()
    schedule(retry, SILENCE_MS)
    socket.onopen = () => send({ type: 'hello', version: VERSION, token: pass.token, locale })
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      heardAt = Date.now()
      schedule(retry, SILENCE_MS)
      receive(JSON.parse(data) as FrameToDashboard, pass)
    }
    socket.onclose = ({ code }) => {
      const final = FINAL_CLOSES[code]
      if (final) close(final)
      else retry()
    }
  }

  const call: Call = (method, params, signal, computer) =>
    pending.start(
      (id) => {
        if (state.getState().status !== 'live') throw new NotConnected()
        send({ type: 'call', id, method, params, ...(computer && { computer }) })
      },
      { signal, onAbort: (id) => send({ type: 'cancel', id }) },
    ) as Promise<never>

  return {
    state,
    call,
    onChanged: changed.on,
    open(pass) {
      close(pass ? 'connecting' : 'signedOut')
      if (pass) connect(pass)
    },
  }
}
