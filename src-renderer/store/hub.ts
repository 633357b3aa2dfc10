import { createContext, use, useCallback } from 'react'
import { useStore } from 'zustand'
import { useComputer, useUnreached } from './computer'
import type { Call, Connection, ConnectionState } from './connection'

export const HubContext = createContext<Connection | null>(null)

function useConnection(): Connection {
  const connection = use(HubContext)
  if (!connection) throw new Error('The page has no connection')
  return connection
}

/** Calls the hub of the computer in question. */
export function useCall(): Call {
  const [{ call }, around] = [useConnection(), useComputer()]
  return useCallback(
    (method, params, signal, computer = around) => call(method, params, signal, computer),
    [call, around],
  )
}

export const useConnectionState = (): ConnectionState => useStore(useConnection().state)

/** False while whatever is on the screen may be out of date. */
export function useLive(): boolean {
  const unreached = useUnreached()
  return useStore(useConnection().state, ({ status }) => status === 'live') && !unreached
}
