import { useLayoutEffect } from 'react'
import type { ReactNode } from 'react'
import { languageOfLocale } from '#shared/messages/define'
import { AppInfoContext } from '../store/app-info'
import { ComputersContext } from '../store/computer'
import { useConnectionState } from '../store/hub'
import { LanguageContext } from '../store/language'
import { useQuery } from '../store/query'
import { ToastProvider } from '../ui/toast'
import { Gate } from './gate'
import { useReportWatching } from './watching'

/** What the popup and the window share: language, theme, toasts and the signed-out screen. */
export function App({ children }: { children: ReactNode }) {
  const { status } = useConnectionState()
  const info = useQuery('app.info', {}, { topics: ['settings'] }).data
  const computers = useQuery('computers.list', {}).data
  const language = info?.language ?? languageOfLocale(navigator.language)
  useReportWatching()

  useLayoutEffect(() => {
    const root = document.documentElement
    root.lang = language
    root.dataset.theme = info?.theme ?? 'system'
    root.toggleAttribute('data-stale', status !== 'live')
  }, [language, info?.theme, status])

  const usable = info && computers && status !== 'signedOut' && status !== 'otherVersion'
  return (
    <LanguageContext value={language}>
      <ToastProvider>
        {usable ? (
          <AppInfoContext value={info}>
            <ComputersContext value={computers}>{children}</ComputersContext>
          </AppInfoContext>
        ) : (
          <Gate />
        )}
      </ToastProvider>
    </LanguageContext>
  )
}
