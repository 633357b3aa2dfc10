import { checksPageMessages } from '#shared/messages/checks-page'
import { useProjectName } from '../activity/project-name'
import { useMessages } from '../store/language'
import { useQuery } from '../store/query'
import type { CheckReferences } from '#shared/api/checks'
import { Notice } from '../ui/feedback'

export const useReferences = (key: string) => useQuery('checks.references', { key }, { topics: ['settings'] })

/** What names a check, and what becomes of each when the check is renamed or deleted. */
export function References({ to, when }: { to: CheckReferences; when: 'renamed' | 'deleted' }) {
  const projectName = useProjectName()
  const m = useMessages(checksPageMessages).references[when]
  const inWorkspaces = to.workspaceChecks.map(({ id, folder }) => `${id} (${projectName(folder)})`)
  const groups = [
    { text: m.interlocks, names: to.interlocks },
    { text: m.checks, names: to.checks },
    { text: m.workspaceChecks, names: inWorkspaces },
  ].filter(({ names }) => names.length > 0)
  if (groups.length === 0) return null
  return (
    <Notice tone={when === 'deleted' || inWorkspaces.length > 0 ? 'warning' : 'info'}>
      <div className="check-references">
        {groups.map(({ text, names }) => (
          <div key={text}>
            <p>{text}</p>
            <p className="mono strong">{names.join(', ')}</p>
          </div>
        ))}
      </div>
    </Notice>
  )
}

export function RenameNotice({ checkKey }: { checkKey: string }) {
  const { data } = useReferences(checkKey)
  return data && <References to={data} when="renamed" />
}
