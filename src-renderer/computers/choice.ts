import { useSyncExternalStore } from 'react'
import type { Page } from '#shared/api/app'
import { PAGE_TABLE } from '../shell/pages'
import { onHashChange } from '../store/route'

/** In an address, this computer alone. No computer's name begins with a dot. */
export const ONLY_HERE = '.'

export interface Choice {
  /** Null for this one. */
  computer: string | null
  /** The page can take in every computer. */
  canMerge: boolean
  everywhere: boolean
  /** What still holds on another computer. A session or a check does not. */
  portable: Record<string, string>
}

/** Which computers a page is for, as its address says. */
export function useChoice(page: Page): Choice {
  const fragment = new URLSearchParams(useSyncExternalStore(onHashChange, () => location.hash.slice(1)))
  const named = fragment.get('computer') || null
  const canMerge = PAGE_TABLE[page].canMerge?.(fragment) ?? false
  return {
    computer: named === ONLY_HERE ? null : named,
    canMerge,
    everywhere: canMerge && named === null,
    portable: Object.fromEntries([...fragment].filter(([name]) => name === 'tab' || name === 'section')),
  }
}
