import { useQueryClient } from '@tanstack/react-query'
import type { SettingsView } from '#shared/api/settings'
import { withValueAt } from '#shared/input/json-path'
import { useCall } from './hub'

const SETTINGS = { queryKey: ['settings.get', {}] }

/** Saves one setting, and shows it at once, so that the next edit builds on it however slow the hub is. */
export function useEditSetting(): (path: string[], value: unknown) => Promise<void> {
  const [call, cache] = [useCall(), useQueryClient()]
  return async (path, value) => {
    // An answer that is on its way is from before this edit.
    await cache.cancelQueries(SETTINGS)
    if (value !== undefined) {
      const edited = (view?: SettingsView) => view && (withValueAt(view, ['settings', ...path], value) as SettingsView)
      cache.setQueryData(SETTINGS.queryKey, edited)
    }
    try {
      await call('settings.edit', { edits: [{ path, value }] })
    } finally {
      void cache.invalidateQueries(SETTINGS)
    }
  }
}
