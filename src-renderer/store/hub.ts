import { createContext, use } from 'react'
import { useStore } from 'zustand'
import type { Call, Connection, ConnectionState } from './connection'

export const HubContext = createContext<Connection | null>(null)

function useConnection(): Connection {
  const connection = use(HubContext)
  if (!connection) throw new Error('The page has no connection')
  return connection
}

export const useCall = (): Call => useConnection().call

export const useConnectionState = (): ConnectionState => useStore(useConnection().state)

/** False while whatever is on the screen may be out of date. */
export const useLive = (): boolean => useStore(useConnection().state, ({ status }) => status === 'live')
