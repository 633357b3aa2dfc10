import { QueryClientProvider } from '@tanstack/react-query'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { DASHBOARD_SOCKET_PATH } from '#shared/wire/dashboard'
import './styles/index.css'
import { App } from './shell/app'
import { loadFirstView, View } from './shell/view'
import { createCache } from './store/cache'
import { createConnection } from './store/connection'
import { HubContext } from './store/hub'
import { startSigningIn } from './store/sign-in'
import { IN_DESKTOP_WINDOW } from './store/surface'
import { keepFocus } from './ui/keep-focus'
import { guardPresses } from './ui/pointer'

// The app's own windows speak the language of its tray and toasts.
const locale = IN_DESKTOP_WINDOW ? undefined : navigator.language
const connection = createConnection(
  () => new WebSocket(location.origin.replace('http', 'ws') + DASHBOARD_SOCKET_PATH),
  locale,
)
const cache = createCache(connection)
startSigningIn(connection)
guardPresses()
keepFocus()

void loadFirstView().then(() =>
  createRoot(document.getElementById('root')!).render(
    <StrictMode>
      <HubContext value={connection}>
        <QueryClientProvider client={cache}>
          <App>
            <View />
          </App>
        </QueryClientProvider>
      </HubContext>
    </StrictMode>,
  ),
)
