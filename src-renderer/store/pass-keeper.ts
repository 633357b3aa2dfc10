import type { Pass } from '#shared/wire/dashboard'
import type { ToKeeper } from './pass-keeper.worker'
import { IN_DESKTOP_WINDOW } from './surface'

const ANSWER_DEADLINE_MS = 5000
/** Without this, a reload of the only tab ends the worker. Chromium 156 has it; a browser that lacks it signs out. */
const OUTLASTS_RELOAD = { name: 'sign-in', extendedLifetime: true }

export interface PassKeeper {
  /** What another tab, or this one before a reload, has left. */
  kept: Promise<Pass | undefined>
  tell(message: ToKeeper): void
}

/**
 * Shares the pass among tabs through a worker's memory. Browsers write every kind of storage to disk, where the agent
 * could read it; they send a cookie to every port; and they would update a service worker from whatever has the port.
 */
export function joinPassKeeper(onPass: (pass: Pass) => void): PassKeeper {
  // The app's windows sign themselves in, and a worker would keep a closed window's process alive.
  if (IN_DESKTOP_WINDOW || typeof SharedWorker === 'undefined') return { kept: Promise.resolve(undefined), tell() {} }
  const worker = new SharedWorker(
    new URL('./pass-keeper.worker.ts', import.meta.url),
    /* @vite-ignore */ OUTLASTS_RELOAD,
  )
  const tell = (message: ToKeeper) => worker.port.postMessage(message)
  addEventListener('pagehide', ({ persisted }) => persisted || tell('leaving'))
  const kept = new Promise<Pass | undefined>((resolve) => {
    let answered = false
    const answer = (pass?: Pass) => {
      if (answered && pass) onPass(pass)
      answered = true
      resolve(pass)
    }
    worker.addEventListener('error', () => answer())
    setTimeout(answer, ANSWER_DEADLINE_MS)
    worker.port.addEventListener('message', ({ data }: MessageEvent<Pass | null>) => answer(data ?? undefined))
    worker.port.start()
  })
  return { kept, tell }
}
