import { useQueryClient } from '@tanstack/react-query'
import type { SettingsView } from '#shared/api/settings'
import { withValueAt } from '#shared/input/json-path'
import { keyFor } from './cache'
import { useComputer } from './computer'
import { useCall, useLive } from './hub'

/** Saves one setting, and shows it at once, so that the next edit builds on it however slow the hub is. */
export function useEditSetting(): (path: string[], value: unknown) => Promise<void> {
  const [call, cache] = [useCall(), useQueryClient()]
  const live = useLive()
  const settings = { queryKey: keyFor(useComputer(), 'settings.get', {}), exact: true }
  return async (path, value) => {
    // An answer that is on its way is from before this edit.
    await cache.cancelQueries(settings)
    if (value !== undefined && live) {
      const edited = (view?: SettingsView) => view && (withValueAt(view, ['settings', ...path], value) as SettingsView)
      cache.setQueryData(settings.queryKey, edited)
    }
    try {
      await call('settings.edit', { edits: [{ path, value }] })
    } finally {
      void cache.invalidateQueries(settings)
    }
  }
}
