import { UNREAD_RESULT } from '#shared/outcome'
import type { Activity } from '../activity'
import type { Log } from '../kernel/log'

/** Logs what the plugins caught. Returns the way to ask how many that is since the start. */
export function logPluginErrors(activity: Pick<Activity, 'onEvents'>, log: Log): () => number {
  let total = 0
  activity.onEvents((events) => {
    for (const event of events) {
      if (event.type !== 'caught') continue
      const { where, at, count, error = `${count} more` } = event
      total += count
      // The event may have waited in the spool, so the line's own time is not the error's.
      log.write('plugin error', `Error in ${where} at ${new Date(at).toJSON()}: ${error}`)
    }
  })
  return () => total
}

/** Returns the way to ask how many results had a form that the plugin does not know, since the start. */
export function countUnreadResults(activity: Pick<Activity, 'onEvents'>): () => number {
  let total = 0
  activity.onEvents((events) => {
    for (const event of events) if (event.type === 'call' && event.code === UNREAD_RESULT) total++
  })
  return () => total
}
