import { useMemo } from 'react'
import { projectNamer } from '#shared/project-name'
import { MINUTE } from '#shared/time'
import { useQuery } from '../store/query'

/** Names a folder so that it cannot be taken for another that Belfry knows. */
export function useProjectName(): (folder: string) => string {
  const folders = useQuery('activity.folders', {}, { topics: ['folders'], pollMs: 10 * MINUTE }).data
  return useMemo(() => projectNamer(folders ?? []), [folders])
}
