import { QrCode, Smartphone } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import { encode } from 'uqr'
import type { Params } from '#shared/api/methods'
import type { Paired, Pairing, PairingWay } from '#shared/api/phone'
import { channelsPageMessages } from '#shared/messages/channels-page'
import { useTask } from '../store/action'
import { useCall } from '../store/hub'
import { useMessages } from '../store/language'
import { useNow } from '../store/visibility'
import { Button } from '../ui/button'
import { Notice } from '../ui/feedback'
import { useFormat } from '../ui/format'
import './channel-pairing.css'

/** Dark on light in either theme, since not every camera reads it the other way. */
function Qr({ text, label }: { text: string; label: string }) {
  const { data, size } = encode(text, { border: 3 })
  const squares = data.flatMap((row, y) => row.flatMap((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : [])))
  return (
    <svg className="pairing-qr" data-dense={size > 55 || undefined} viewBox={`0 0 ${size} ${size}`}>
      <title>{label}</title>
      <path d={squares.join('')} />
    </svg>
  )
}

function Waiting({ pairing: { code, link, expiresAt }, onCancel }: { pairing: Pairing; onCancel(): void }) {
  const m = useMessages(channelsPageMessages).pairing
  const left = useFormat().span(Math.max(0, expiresAt - useNow()))
  return (
    <div className="pairing-waiting">
      {link && <Qr text={link} label={m.qrLabel} />}
      <div className="pairing-steps">
        <p>{code ? (link ? m.scanOrSend : m.send) : m.scan}</p>
        {code && <output className="pairing-code">{`${code.slice(0, 4)} ${code.slice(4)}`}</output>}
        <p className="muted small">{m.waiting(left)}</p>
        <Button small onClick={onCancel}>
          {m.cancel}
        </Button>
      </div>
    </div>
  )
}

interface PairingProps {
  ways: PairingWay[]
  isPaired: boolean
  draft: Omit<Params<'phone.pair'>, 'way'>
  onMistakes(mistakes: Record<string, string>): void
  onPaired(values: Paired['values']): void
}

/** Fills in the form's fields. Nothing counts until the form is saved. */
export function ChannelPairing({ ways, isPaired, draft, onMistakes, onPaired }: PairingProps) {
  const m = useMessages(channelsPageMessages).pairing
  const call = useCall()
  const [pairing, setPairing] = useState<Pairing | null>(null)
  const [paired, setPaired] = useState<Paired>()
  const cancelling = useRef<AbortController>(null)
  const section = useRef<HTMLElement>(null)
  useEffect(() => () => cancelling.current?.abort(), [])

  const pair = useTask(
    async (way: PairingWay) => {
      const { signal } = (cancelling.current = new AbortController())
      setPaired(undefined)
      const begun = await call('phone.pair', { ...draft, way }, signal)
      onMistakes(begun.mistakes)
      if (!begun.pairing) return
      // The button that has the focus is about to go.
      section.current?.focus()
      setPairing(begun.pairing)
      const result = await call('phone.paired', { id: begun.pairing.id }, signal).finally(() => setPairing(null))
      setPaired(result)
      onPaired(result.values)
    },
    { inline: true },
  )

  return (
    <section ref={section} tabIndex={-1} className="pairing" aria-label={m.title}>
      {pairing ? (
        <Waiting pairing={pairing} onCancel={() => cancelling.current?.abort()} />
      ) : (
        <>
          <p className="muted">{isPaired ? m.canDo : m.why}</p>
          <div className="row-wrap">
            {ways.map((way) => (
              <Button
                key={way}
                icon={way === 'qr' ? QrCode : Smartphone}
                pending={pair.pending}
                onClick={() => pair.run(way)}
              >
                {way === 'code' && isPaired ? m.again : m.begin[way]}
              </Button>
            ))}
          </div>
        </>
      )}
      {pair.error && <Notice tone="critical">{pair.error}</Notice>}
      {paired && (
        <output>
          <Notice tone="ok">{paired.who ? m.pairedWith(paired.who) : isPaired ? m.created : m.createdAlone}</Notice>
        </output>
      )}
    </section>
  )
}
