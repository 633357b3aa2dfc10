import { Folder } from 'lucide-react'
import type { WorkspaceView } from '#shared/api/checks'
import { hasUntrusted } from '#shared/checks/trust'
import { checksPageMessages } from '#shared/messages/checks-page'
import { useProjectName } from '../activity/project-name'
import { useMessages } from '../store/language'
import { Button } from '../ui/button'
import { Card } from '../ui/layout'
import { Badge } from '../ui/status'
import type { Open } from './actions'
import { waitingIn } from './trust-dialog'

export function WorkspaceList({ workspaces, open }: { workspaces: WorkspaceView[]; open: Open }) {
  const projectName = useProjectName()
  const m = useMessages(checksPageMessages)
  if (workspaces.length === 0) return null
  return (
    <Card title={m.workspaces} flush>
      <ul className="list">
        {workspaces.map((workspace) => {
          const { folder, checks } = workspace
          const waiting = waitingIn(workspace).length
          return (
            <li key={folder} className="row">
              <Folder className="muted" aria-hidden />
              <div className="grow">
                <p className="row check-workspace">
                  <b className="truncate">{projectName(folder)}</b>
                  {waiting > 0 && <Badge tone="waiting">{m.waitingCount(waiting)}</Badge>}
                  {waiting === 0 && checks.length > 0 && <Badge tone="ok">{m.trust.trusted}</Badge>}
                  {waiting === 0 && hasUntrusted(workspace) && <Badge tone="waiting">{m.newHelper}</Badge>}
                </p>
                <p className="muted small truncate" title={folder}>
                  {m.checkCount(checks.length)} · {folder}
                </p>
              </div>
              <Button small onClick={() => open({ dialog: 'trust', folder })}>
                {m.review}
              </Button>
              <Button small variant="ghost" onClick={() => open({ dialog: 'remove', folder })}>
                {m.remove}
              </Button>
            </li>
          )
        })}
      </ul>
    </Card>
  )
}
