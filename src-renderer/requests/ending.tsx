import type { RequestEnding } from '#shared/api/requests'
import { StatusMark } from '../ui/status'
import type { Tone } from '../ui/status'

const TONES: Record<RequestEnding['outcome'], Tone> = {
  allowed: 'ok',
  answered: 'ok',
  rejected: 'off',
  cancelled: 'off',
  expired: 'warning',
  gone: 'unknown',
}

/** Who answered, and how. */
export function Ending({ outcome, text }: Pick<RequestEnding, 'outcome' | 'text'>) {
  return (
    <output className="status request-ending" title={text}>
      <StatusMark tone={TONES[outcome]} label="" past />
      <span className="truncate">{text}</span>
    </output>
  )
}
