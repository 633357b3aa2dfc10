import type { AlertKind } from '#shared/config/alerts'
import { alertsPageMessages } from '#shared/messages/alerts-page'
import { useTask } from '../store/action'
import { useEditSetting } from '../store/edit-settings'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { Checkbox } from '../ui/form'
import { Card } from '../ui/layout'

/** Edits `alerts.ignore`: a kind that is not ticked is never raised. */
export function KindsCard() {
  const m = useMessages(alertsPageMessages)
  const ignored = useQuery('settings.get', {}).data?.settings.alerts.ignore
  const edit = useTask(useEditSetting())
  if (!ignored) return null
  const save = (kinds: AlertKind[]) => edit.run(['alerts', 'ignore'], kinds)

  return (
    <Card title={m.alertWhen}>
      <div className="alert-kinds">
        {(Object.keys(m.kinds) as AlertKind[]).map((kind) => (
          <Checkbox
            key={kind}
            value={!ignored.includes(kind)}
            onChange={(wanted) => save(wanted ? ignored.filter((other) => other !== kind) : [...ignored, kind])}
          >
            {m.kinds[kind]}
          </Checkbox>
        ))}
      </div>
    </Card>
  )
}
