import type { AlertDelivery } from '#shared/api/alerts'
import type { Attempt } from '../channels'
import type { Alert } from './alert'

const MAX_DELIVERIES = 50

/** Notes an attempt to tell of an alert. The first that succeeds stands, whatever becomes of later messages. */
export function withDelivery(alert: Alert, channel: string | null, attempt: Attempt, at: number): Alert {
  const { deliveries = [] } = alert
  const known = deliveries.find((delivery) => delivery.channel === channel)
  if (known?.error === null) return alert
  const failures = (known?.failures ?? 0) + Number(!attempt.ok)
  const delivery = { channel, at, failures, error: attempt.ok ? null : attempt.error }
  return { ...alert, deliveries: [...deliveries.filter((other) => other !== known), delivery].slice(-MAX_DELIVERIES) }
}

/** Undefined when the person knows of it in a way that was not noted: on the dashboard, or from version 0.1.0. */
export const deliveriesOf = ({ deliveries, heard }: Alert): AlertDelivery[] | undefined =>
  deliveries ?? (Object.values(heard).some(({ told }) => told > 0) ? undefined : [])
