import { useState } from 'react'
import { PRUNED_FROM } from '#shared/config/history'
import { settingsMessages } from '#shared/messages/dashboard-settings'
import { DAY } from '#shared/time'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { ConfirmDialog } from '../ui/dialog'
import { useFormat } from '../ui/format'

interface ShrinkProps {
  /** The lower limit, in days or in megabytes. */
  limit: number
  isDays: boolean
  onConfirm(): void
  onClose(): void
}

/** Says what a lower limit on the history deletes. */
export function ShrinkDialog({ limit, isDays, ...dialog }: ShrinkProps) {
  const [m, format] = [useMessages(settingsMessages).shrink, useFormat()]
  const [now] = useState(Date.now)
  const bytes = useQuery('history.info', {}).data?.bytes
  const most = limit * 2 ** 20
  const fits = !isDays && bytes !== undefined && bytes < most * PRUNED_FROM
  return (
    <ConfirmDialog danger={!fits} title={m.title} action={fits ? m.apply : m.action} {...dialog}>
      {isDays
        ? m.byAge(format.moment(now - limit * DAY))
        : (fits ? m.fits : m.bySize)(format.bytes(bytes), format.bytes(most))}
    </ConfirmDialog>
  )
}
