import { createContext, use } from 'react'
import type { ReactNode } from 'react'
import type { ComputerView } from '#shared/api/computers'

/** The other computers. */
export const ComputersContext = createContext<ComputerView[]>([])

/** Lists take in every computer here, and their rows say which. */
export const EverywhereContext = createContext(true)

const ComputerContext = createContext<string | null>(null)

/** Every query, action and link inside is for this computer: null is our own, and undefined changes nothing. */
export function OnComputer({ id, children }: { id: string | null | undefined; children: ReactNode }) {
  const around = useComputer()
  return <ComputerContext value={id === undefined ? around : id}>{children}</ComputerContext>
}

export const useComputer = (): string | null => use(ComputerContext)

export const useComputers = (): ComputerView[] => use(ComputersContext)

/** Whether rows of several computers may stand side by side. */
export function useIsMerged(): boolean {
  const everywhere = use(EverywhereContext)
  return useComputers().some(({ state }) => state !== 'off') && everywhere
}

export const isReached = ({ state }: ComputerView): boolean => state === 'connected'

/** The computer in question, while it is out of reach. */
export function useUnreached(): ComputerView | undefined {
  const id = useComputer()
  return useComputers().find((computer) => computer.id === id && !isReached(computer))
}
