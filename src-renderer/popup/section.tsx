import { useId } from 'react'
import type { ReactNode } from 'react'
import type { Page } from '#shared/api/app'
import { useAction } from '../store/action'
import { IN_DESKTOP_WINDOW } from '../store/surface'

/** Opens the app's window or, in a browser, turns this tab into it. */
export function useOpenPage(): (page?: Page, params?: Record<string, string>) => void {
  const show = useAction('app.showWindow')
  return (page, params) => {
    if (IN_DESKTOP_WINDOW) void show.run({ page, params })
    else location.hash = String(new URLSearchParams({ ...(page && { page }), ...params }))
  }
}

interface SectionProps {
  title: string
  /** The page that its title opens. */
  page: Page
  note?: ReactNode
  children: ReactNode
}

export function Section({ title, page, note, children }: SectionProps) {
  const open = useOpenPage()
  const titleId = useId()
  return (
    <section className="popup-section" aria-labelledby={titleId}>
      <div className="popup-section-header">
        <h2 id={titleId}>
          <button type="button" className="popup-link" onClick={() => open(page)}>
            {title}
          </button>
        </h2>
        <span className="truncate">{note}</span>
      </div>
      {children}
    </section>
  )
}
