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

export function Checks({ checks }: { checks: CheckStatus[] }) {
  const m = useMessages(popupMessages)
  const { pages } = useMessages(shellMessages)
  const live = useLive()
  const enabled = checks.filter(({ state }) => state !== 'disabled').sort(byUrgency)
  const ok = enabled.filter(({ state }) => state === 'ok').length
  return (
    <Section title={pages.checks} page="checks" note={live && m.checksOk(ok, enabled.length)}>
      <ul className="popup-checks">
        {enabled.slice(0, SHOWN).map((check) => (
          <CheckChip key={fullKey(check)} check={check} />
        ))}
        {enabled.length > SHOWN && <li className="muted">{m.more(enabled.length - SHOWN)}</li>}
      </ul>
    </Section>
  )
}
