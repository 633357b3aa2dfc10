import type { AlertView } from '#shared/api/alerts'
import type { CheckStatus } from '#shared/checks/status'
import { labelled } from '#shared/computer-ids'
import { kitMessages } from '#shared/messages/dashboard-kit'
import { popupMessages } from '#shared/messages/dashboard-popup'
import { shellMessages } from '#shared/messages/dashboard-shell'
import { byUrgency } from '../checks/order'
import { fullKey, placeOfCheck } from '../checks/place'
import { useIsMerged } from '../store/computer'
import { useLive } from '../store/hub'
import { useMessages } from '../store/language'
import { CHECK_TONES, StatusMark } from '../ui/status'
import { Section, useOpenPage } from './section'

const SHOWN = 8

function CheckChip({ check }: { check: CheckStatus }) {
  const [kit, open, isMerged] = [useMessages(kitMessages), useOpenPage(), useIsMerged()]
  const { id, state, reasons, computer } = check
  return (
    <li>
      <button
        type="button"
        data-tone={CHECK_TONES[state]}
        title={[labelled(id, check), ...reasons].join('\n')}
        onClick={() => open('checks', isMerged ? placeOfCheck(check) : undefined)}
      >
        <StatusMark tone={CHECK_TONES[state]} label={kit.checkState[state]} size={12} />
        <span className="truncate">
          {computer && <span className="muted">{`${computer} · `}</span>}
          {id}
        </span>
      </button>
    </li>
  )
}

/** `alerts` are those shown above. One that covers a single check names it, and stands for its chip. */
export function Checks({ checks, alerts }: { checks: CheckStatus[]; alerts: AlertView[] }) {
  const m = useMessages(popupMessages)
  const { pages } = useMessages(shellMessages)
  const live = useLive()
  const enabled = checks.filter(({ state }) => state !== 'disabled').sort(byUrgency)
  const ok = enabled.filter(({ state }) => state === 'ok').length
  const named = alerts.flatMap(({ checks: keys, computer }) =>
    keys.length === 1 ? fullKey({ key: keys[0]!, computer }) : [],
  )
  const chips = enabled.filter((check) => !named.includes(fullKey(check)))
  return (
    <Section title={pages.checks} page="checks" note={live && m.checksOk(ok, enabled.length)}>
      <ul className="popup-checks">
        {chips.slice(0, SHOWN).map((check) => (
          <CheckChip key={fullKey(check)} check={check} />
        ))}
        {chips.length > SHOWN && <li className="muted">{m.more(chips.length - SHOWN)}</li>}
      </ul>
    </Section>
  )
}
