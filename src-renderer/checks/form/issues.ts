import { useEffect, useRef, useState } from 'react'
import { formatIssue, type Issue } from '#shared/input/problem'

const isAbout = (key: string, { path }: Issue) => key.split('.').every((step, index) => path[index] === step)

/** The mistakes of a form, by field. The first in `body` is brought into view. */
export function useIssues() {
  const [issues, setIssues] = useState<Issue[]>([])
  const body = useRef<HTMLDivElement>(null)
  useEffect(() => {
    const first = issues.length > 0 && body.current?.querySelector('[role=alert]')
    if (!first) return
    first.closest('details')?.setAttribute('open', '')
    first.scrollIntoView({ block: 'center' })
  }, [issues])

  function errorOf(key: string): string | undefined {
    const own = issues.filter((issue) => isAbout(key, issue))
    const within = own.map(({ path, message }) => formatIssue({ path: path.slice(key.split('.').length), message }))
    return within.join('; ') || undefined
  }
  /** Those that none of these fields shows. */
  const errorsBeside = (keys: string[]) =>
    issues.filter((issue) => !keys.some((key) => isAbout(key, issue))).map(formatIssue)
  return { body, setIssues, errorOf, errorsBeside }
}
