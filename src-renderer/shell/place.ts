import { useEffect, useState, useSyncExternalStore } from 'react'
import type { Page } from '#shared/api/app'
import { MAX_PLACE_CHARS } from '#shared/wire/dashboard'
import { useAppInfo } from '../store/app-info'
import { useCall, useLive } from '../store/hub'
import { onHashChange, readFragment } from '../store/route'
import { IN_DESKTOP_WINDOW } from '../store/surface'
import { PAGE_NAMES } from './pages'

const FIRST_PAGE: Page = 'sessions'

const pageIn = (fragment: URLSearchParams) => PAGE_NAMES.find((name) => name === fragment.get('page'))

/** An address that names no page gets the last one. A browser returns to all of it, and a new window to the page. */
function returnTo(lastPlace: string) {
  const fragment = readFragment()
  if (fragment.has('page')) return
  const last = new URLSearchParams(lastPlace)
  const page = pageIn(last)
  if (page && !IN_DESKTOP_WINDOW && fragment.size === 0) for (const [name, value] of last) fragment.set(name, value)
  fragment.set('page', page ?? FIRST_PAGE)
  history.replaceState(null, '', `#${fragment}`)
}

/**
 * A tab that only reconnects has not been used, and must not displace the one that has. This is kept outside React,
 * because the signed-out screen unmounts the window.
 */
let remembered: string | undefined

/** The page that the address names. The hub remembers it for the next window or sign-in. */
export function useCurrentPage(): Page {
  const call = useCall()
  const live = useLive()
  const { lastPlace } = useAppInfo()
  useState(() => returnTo(lastPlace))
  const place = useSyncExternalStore(onHashChange, () => location.hash.slice(1))
  const named = pageIn(new URLSearchParams(place))
  const [lastNamed, setLastNamed] = useState(named ?? FIRST_PAGE)
  if (named && named !== lastNamed) setLastNamed(named)

  useEffect(() => {
    if (!live || !named || remembered === place) return
    remembered = place
    const short = place.length > MAX_PLACE_CHARS ? `page=${named}` : place
    call('app.rememberPlace', { place: short }).catch(() => (remembered = undefined))
  }, [call, live, named, place])
  return named ?? lastNamed
}
