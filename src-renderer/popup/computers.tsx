import { computersPageMessages } from '#shared/messages/computers-page'
import { popupMessages } from '#shared/messages/dashboard-popup'
import { inUse, toneOf, useStateText } from '../computers/state'
import { isReached, useComputers } from '../store/computer'
import { useLive } from '../store/hub'
import { useMessages } from '../store/language'
import { StatusMark } from '../ui/status'
import type { Tone } from '../ui/status'
import { Section, useOpenPage } from './section'

const SHOWN = 8
const WORST_FIRST: Tone[] = ['unknown', 'critical', 'waiting', 'warning', 'working', 'ok']
const LIST = { section: 'computers' }

export function Computers() {
  const [m, { more }] = [useMessages(computersPageMessages), useMessages(popupMessages)]
  const [open, live, stateText] = [useOpenPage(), useLive(), useStateText()]
  const computers = inUse(useComputers()).sort(
    (a, b) => WORST_FIRST.indexOf(toneOf(a)) - WORST_FIRST.indexOf(toneOf(b)),
  )
  if (computers.length === 0) return null
  const note = live && m.connectedCount(computers.filter(isReached).length, computers.length)
  return (
    <Section title={m.title} page="settings" params={LIST} note={note}>
      <ul className="popup-checks">
        {computers.slice(0, SHOWN).map((computer) => {
          const { id, headline } = computer
          const isThere = isReached(computer)
          return (
            <li key={id}>
              <button
                type="button"
                className={isThere ? undefined : 'popup-lost'}
                data-tone={toneOf(computer)}
                title={`${id}\n${headline}`}
                onClick={() => (isThere ? open('sessions', { computer: id }) : open('settings', LIST))}
              >
                <StatusMark tone={toneOf(computer)} size={12} />
                <span className="truncate">{id}</span>
                {!isThere && <span className="muted">{stateText(computer)}</span>}
              </button>
            </li>
          )
        })}
        {computers.length > SHOWN && <li className="muted">{more(computers.length - SHOWN)}</li>}
      </ul>
    </Section>
  )
}
