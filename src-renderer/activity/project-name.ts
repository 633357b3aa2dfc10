import { useMemo } from 'react'
import { projectNamer } from '#shared/project-name'
import { useQuery } from '../store/query'

const PACE = { throttleMs: 3000 }

/** Names a folder so that it cannot be taken for another that Belfry knows. */
export function useProjectName(): (folder: string) => string {
  const folders = useQuery('activity.folders', {}, PACE).data
  const workspaces = useQuery('checks.workspaces', {}, PACE).data
  return useMemo(
    () => projectNamer([...(folders ?? []), ...(workspaces ?? []).map(({ folder }) => folder)]),
    [folders, workspaces],
  )
}
