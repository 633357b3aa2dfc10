import type { CheckDetail } from '#shared/api/checks'
import { checksPageMessages } from '#shared/messages/checks-page'
import { useProjectName } from '../activity/project-name'
import { useAction } from '../store/action'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import { ConfirmDialog, Dialog } from '../ui/dialog'
import { Notice } from '../ui/feedback'
import type { Opened } from './actions'
import { AddCheck, EditCheck } from './form/check-form'
import { References, useReferences } from './references'
import { TrustDialog } from './trust-dialog'

interface DialogsProps {
  opened: Opened
  onClose(): void
}

function DeleteCheck({ check: { key, id }, onClose }: { check: CheckDetail; onClose(): void }) {
  const m = useMessages(checksPageMessages)
  const deleteCheck = useAction('checks.delete')
  const references = useReferences(key)
  // It cannot be confirmed before its warning is there.
  if (!references.data && !references.error) return null
  return (
    <ConfirmDialog
      danger
      title={m.deleteTitle(id)}
      action={m.delete}
      pending={deleteCheck.pending}
      onConfirm={async () => (await deleteCheck.run({ key })) && onClose()}
      onClose={onClose}
    >
      <p>{m.deleteText}</p>
      {references.data ? (
        <References to={references.data} when="deleted" />
      ) : (
        <Notice tone="critical">{references.error}</Notice>
      )}
    </ConfirmDialog>
  )
}

export function OpenedDialog({ opened, onClose }: DialogsProps) {
  const workspaces = useQuery('checks.workspaces', {}, { throttleMs: 500, enabled: opened.dialog === 'trust' })
  const projectName = useProjectName()
  const m = useMessages(checksPageMessages)
  const removeWorkspace = useAction('checks.removeWorkspace')
  switch (opened.dialog) {
    case 'add':
      return <AddCheck onClose={onClose} />
    case 'edit':
      return <EditCheck check={opened.check} onClose={onClose} />
    case 'trust': {
      const workspace = workspaces.data?.find(({ folder }) => folder === opened.folder)
      if (workspaces.error)
        return (
          <Dialog title={m.review} size="small" onClose={onClose}>
            <Notice tone="critical">{workspaces.error}</Notice>
          </Dialog>
        )
      return workspace && <TrustDialog workspace={workspace} onClose={onClose} />
    }
    case 'delete':
      return <DeleteCheck check={opened.check} onClose={onClose} />
    case 'remove':
      return (
        <ConfirmDialog
          danger
          title={m.removeTitle(projectName(opened.folder))}
          action={m.remove}
          pending={removeWorkspace.pending}
          onConfirm={async () => (await removeWorkspace.run({ folder: opened.folder })) && onClose()}
          onClose={onClose}
        >
          {m.removeText}
        </ConfirmDialog>
      )
  }
}
