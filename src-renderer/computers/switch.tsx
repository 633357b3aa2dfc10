import { absenceOf } from '#shared/computer-absence'
import { Laptop, Network, Server } from 'lucide-react'
import type { Page } from '#shared/api/app'
import type { ComputerView } from '#shared/api/computers'
import { computersPageMessages } from '#shared/messages/computers-page'
import { isReached, useComputers } from '../store/computer'
import { useLive } from '../store/hub'
import { useMessages } from '../store/language'
import { hrefOn } from '../store/route'
import { Select } from '../ui/form'
import { StatusMark } from '../ui/status'
import { ONLY_HERE, useChoice } from './choice'
import { inUse, LIST_HREF, useStateText } from './state'
import './computers.css'

/** How many are connected, or which one is not. */
function Reach({ computers }: { computers: ComputerView[] }) {
  const [m, stateText] = [useMessages(computersPageMessages), useStateText()]
  const [first, ...more] = computers.filter((computer) => !isReached(computer))
  const count = m.connectedCount(computers.filter(isReached).length, computers.length)
  return (
    <a className="quiet-link status computer-reach" href={LIST_HREF} title={m.toList} data-all={!first || undefined}>
      {first && <StatusMark tone="unknown" label="" />}
      <span className="truncate">{first && more.length === 0 ? `${first.id} · ${stateText(first)}` : count}</span>
    </a>
  )
}

/** The bar above every page that says which computer it is for, and changes that. */
export function ComputerSwitch({ page }: { page: Page }) {
  const m = useMessages(computersPageMessages)
  const [computers, live] = [inUse(useComputers()), useLive()]
  const { computer, canMerge, everywhere, portable } = useChoice(page)
  if (computers.length === 0) return null

  const here = canMerge ? ONLY_HERE : ''
  const options = [
    ...(canMerge ? [{ value: '', label: m.all }] : []),
    { value: here, label: m.here },
    ...computers.map(({ id, state, trouble }) => ({
      value: id,
      label: state === 'lost' ? `${id} · ${m.states[absenceOf(trouble)]}` : id,
    })),
  ]
  const isKnown = computers.some(({ id }) => id === computer)
  if (computer !== null && !isKnown) options.push({ value: computer, label: computer })
  const Icon = everywhere ? Network : computer === null ? Laptop : Server
  return (
    <div className="computer-switch" data-elsewhere={computer !== null || undefined}>
      <Icon aria-hidden />
      <Select
        aria-label={m.switchLabel}
        options={options}
        value={computer ?? (everywhere ? '' : here)}
        onChange={(chosen) => location.assign(hrefOn(chosen, page, portable))}
      />
      <p className="grow truncate">{isKnown && computer ? m.changesThere(computer) : ''}</p>
      {live && <Reach computers={computers} />}
    </div>
  )
}
