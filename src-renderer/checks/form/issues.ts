import { useEffect, useRef, useState } from 'react'
import { formatIssue, type Issue } from '#shared/input/problem'

const isAbout = (key: string, { path }: Issue) => key.split('.').every((step, index) => path[index] === step)

/** The mistakes of a form, by field. The first in `body` is brought into view, and gets the focus. */
export function useIssues() {
  const [issues, setIssues] = useState<Issue[]>([])
  const body = useRef<HTMLDivElement>(null)
  useEffect(() => {
    const first = issues.length > 0 && body.current?.querySelector('[role=alert]')
    if (!first) return
    first.closest('details')?.setAttribute('open', '')
    first.closest('.field, fieldset')?.querySelector<HTMLElement>('input, textarea')?.focus({ preventScroll: true })
    first.scrollIntoView({ block: 'center' })
  }, [issues])

  function errorOf(key: string): string | undefined {
    const own = issues.filter((issue) => isAbout(key, issue))
    const within = own.map(({ path, message }) => {
      const rest = path.slice(key.split('.').length)
      // A form shows a list as lines, which have no index.
      return formatIssue({ path: rest.every((step) => typeof step === 'number') ? [] : rest, message })
    })
    return within.join('; ') || undefined
  }
  /** Those that none of these fields shows. */
  const errorsBeside = (keys: string[]) =>
    issues.filter((issue) => !keys.some((key) => isAbout(key, issue))).map(formatIssue)
  return { body, setIssues, errorOf, errorsBeside }
}
