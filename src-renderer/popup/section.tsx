import { useId } from 'react'
import type { ReactNode } from 'react'
import type { Page } from '#shared/api/app'
import type { Params } from '#shared/api/methods'
import { useTask } from '../store/action'
import { useCall } from '../store/hub'
import { IN_DESKTOP_WINDOW } from '../store/surface'

/** Opens the app's window or, in a browser, turns this tab into it. */
export function useOpenPage(): (page?: Page, params?: Record<string, string>) => void {
  const call = useCall()
  // The window is here, whichever computer the row is from.
  const show = useTask((place: Params<'app.showWindow'>) => call('app.showWindow', place, undefined, null))
  return (page, params) => {
    if (IN_DESKTOP_WINDOW) void show.run({ page, params })
    else location.hash = String(new URLSearchParams({ ...(page && { page }), ...params }))
  }
}

interface SectionProps {
  title: string
  /** The page that its title opens. */
  page: Page
  params?: Record<string, string>
  note?: ReactNode
  children: ReactNode
}

export function Section({ title, page, params, note, children }: SectionProps) {
  const open = useOpenPage()
  const titleId = useId()
  return (
    <section className="popup-section" aria-labelledby={titleId}>
      <div className="popup-section-header">
        <h2 id={titleId}>
          <button type="button" className="popup-link" onClick={() => open(page, params)}>
            {title}
          </button>
        </h2>
        <span className="truncate">{note}</span>
      </div>
      {children}
    </section>
  )
}
