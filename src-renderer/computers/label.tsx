import { Laptop, Server, ServerOff } from 'lucide-react'
import type { ReactNode } from 'react'
import { computersPageMessages } from '#shared/messages/computers-page'
import type { Whereabouts } from '#shared/api/whereabouts'
import { useAppInfo } from '../store/app-info'
import { OnComputer, useComputer, useComputers, useIsMerged, useUnreached } from '../store/computer'
import { useMessages } from '../store/language'
import { useFormat } from '../ui/format'
import type { Column } from '../ui/table'
import { inUse } from './state'
import './label.css'

/** "Unknown since 14:02", while a row's computer is out of reach. */
export function useUnknownSince(): string | undefined {
  const [m, format, unreached] = [useMessages(computersPageMessages), useFormat(), useUnreached()]
  return unreached && m.unknownSince(format.moment(unreached.since))
}

/** The name of a row's computer, wherever there is more than one that it could be. */
export function ComputerLabel() {
  const m = useMessages(computersPageMessages)
  const [id, unknown] = [useComputer(), useUnknownSince()]
  if (!useIsMerged()) return null
  const Icon = id === null ? Laptop : unknown ? ServerOff : Server
  const name = id ?? m.here
  return (
    <span
      className="computer-label"
      data-own={id === null || undefined}
      title={unknown ? `${name} · ${unknown}` : name}
    >
      <Icon aria-hidden />
      <span className="truncate">{name}</span>
    </span>
  )
}

/** For the title of something that is only about this computer, on a page that takes in all of them. */
export function useOfHere(): (title: string) => string {
  const [{ here }, isMerged] = [useMessages(computersPageMessages), useIsMerged()]
  return (title) => (isMerged ? `${title} · ${here}` : title)
}

/** Which computers the headline speaks for. */
export function useWhoseState(): string {
  const [m, { computer }, others] = [useMessages(computersPageMessages), useAppInfo(), inUse(useComputers())]
  return others.length > 0 ? m.andOthers(computer, others.length) : computer
}

/** The same columns, with each cell on its row's computer. */
export const onOwnComputers = <Row extends Whereabouts>(columns: (Column<Row> | false)[]): (Column<Row> | false)[] =>
  columns.map(
    (column) =>
      column && {
        ...column,
        cell: (row: Row): ReactNode => <OnComputer id={row.computer}>{column.cell(row)}</OnComputer>,
      },
  )
