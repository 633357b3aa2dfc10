import { lazy, Suspense } from 'react'
import type { ComponentType } from 'react'
import { Popup } from '../popup/popup'
import { readFragment, useRouteParam } from '../store/route'
import { Loading } from '../ui/feedback'

const loadWindow = () => import('./window').then(({ Window }) => ({ default: Window }))
let Window: ComponentType = lazy(loadWindow)

/**
 * The popup is in the first chunk, since it must appear at once. The window is loaded before the first render, because
 * React holds a lazy component back for 300 ms once it has shown a fallback.
 */
export async function loadFirstView(): Promise<void> {
  if (readFragment().get('view') !== 'popup') Window = (await loadWindow()).default
}

/** In a browser, the popup's links turn it into the window. */
export function View() {
  const [view] = useRouteParam('view')
  return <Suspense fallback={<Loading />}>{view === 'popup' ? <Popup /> : <Window />}</Suspense>
}
