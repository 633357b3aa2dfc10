import { useSyncExternalStore } from 'react'
import type { Page } from '#shared/api/app'

export const readFragment = () => new URLSearchParams(location.hash.slice(1))

export function onHashChange(listener: () => void): () => void {
  addEventListener('hashchange', listener)
  return () => removeEventListener('hashchange', listener)
}

/** The address of a page on a computer. With none, the page takes in all of them, or else is for this one. */
export const hrefOn = (computer: string | null | undefined, page: Page, params: Record<string, string> = {}) =>
  `#${new URLSearchParams({ page, ...params, ...(computer && { computer }) })}`

/** The address of a page on the computer that is shown, for a plain link: `hrefOf('sessions', { session: id })`. */
export const hrefOf = (page: Page, params?: Record<string, string>) =>
  hrefOn(readFragment().get('computer'), page, params)

/** Changes values in the fragment, and removes those that are null. */
export function setRouteParams(params: Record<string, string | null>): void {
  const fragment = readFragment()
  for (const [name, value] of Object.entries(params)) {
    if (value === null) fragment.delete(name)
    else fragment.set(name, value)
  }
  location.hash = String(fragment)
}

/** Removes a value that has done its work, with no step for the Back button. */
export function dropRouteParam(name: string): void {
  const fragment = readFragment()
  fragment.delete(name)
  history.replaceState(null, '', `#${fragment}`)
  dispatchEvent(new HashChangeEvent('hashchange', { oldURL: location.href }))
}

/** State that lives in the fragment, so that links and the Back button work. */
export function useRouteParam(name: string): [string | null, (value: string | null) => void] {
  const value = useSyncExternalStore(onHashChange, () => readFragment().get(name))
  return [value, (next) => setRouteParams({ [name]: next })]
}
