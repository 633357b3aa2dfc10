import { inBrief } from '../alerts/describe'
import type { AlertRecord } from '../alerts/describe'
import type { ReadAlert } from '../report/incidents'

/** A stored alert as a report needs it. The records of version 0.1.0 have only their text and their checks' keys. */
export const readAlert: ReadAlert = (record: AlertRecord, language) => {
  const { account, deliveries } = record
  const [title, cause] = inBrief(record, language)
  const { lead, pause } = account ?? {}
  return {
    view: record,
    title,
    cause: cause || null,
    checks: account?.checks.map(({ id }) => id) ?? record.checks,
    device: lead?.kind === 'device' ? lead.alarm.device : undefined,
    pauseError: pause?.state === 'failed' ? pause.error : undefined,
    deliveries,
  }
}
