import { QueryClientProvider } from '@tanstack/react-query'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { DASHBOARD_SOCKET_PATH } from '#shared/wire/dashboard'
import './styles/index.css'
import { Popup } from './popup/popup'
import { App } from './shell/app'
import { createCache } from './store/cache'
import { createConnection } from './store/connection'
import { HubContext } from './store/hub'
import { readFragment } from './store/route'
import { startSigningIn } from './store/sign-in'

// The app's own windows speak the language of its tray and toasts.
const locale = navigator.userAgent.includes('Electron/') ? undefined : navigator.language
const connection = createConnection(
  () => new WebSocket(location.origin.replace('http', 'ws') + DASHBOARD_SOCKET_PATH),
  locale,
)
const cache = createCache(connection)
startSigningIn(connection)

// The popup is in the first chunk, since it must appear at once. The window is loaded before the first render, because
// React holds a lazy component back for 300 ms once it has shown a fallback.
const loading =
  readFragment().get('view') === 'popup'
    ? Promise.resolve(Popup)
    : import('./shell/window').then(({ Window }) => Window)

void loading.then((View) =>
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
