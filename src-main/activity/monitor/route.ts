import { VERSION } from '#shared/version'
import type { CoreContext } from '../../kernel/context'
import { jsonReply } from '../../hub/http-route'
import type { HttpRoute } from '../../hub/http-route'
import type { Activity } from '..'
import { monitorConfig, optionsIn } from './config'
import { snapshotOf } from './snapshot'

const LATENCY_SAMPLES = 60

/** The routes of dsh-sandbox-monitor. `path` is what follows `/sandbox-monitor/api`. */
export function monitorRoute({ settings, clock }: CoreContext, activity: Activity): HttpRoute {
  return async ({ method, path, body }) => {
    switch (`${method} ${path.replace(/\/$/, '') || '/snapshot'}`) {
      case 'GET /snapshot': {
        const config = monitorConfig(settings.current.board)
        const range = { spanMs: config.windowSec * 1000 }
        const board = await activity.board({ range, points: config.windowSec, recent: LATENCY_SAMPLES })
        return jsonReply(200, snapshotOf(board, activity.counters().sinceReset, config, settings.language, clock.now()))
      }
      case 'GET /health':
        return jsonReply(200, { ok: true, version: VERSION, ts: clock.now() })
      case 'POST /config': {
        const options = activity.handlers['activity.setOptions'](optionsIn(body))
        return jsonReply(200, { ok: true, config: monitorConfig(options) })
      }
      case 'POST /reset':
        return jsonReply(200, { ok: true, ...(await activity.handlers['activity.reset']()) })
      default:
        return jsonReply(404, { ok: false, error: 'not found' })
    }
  }
}
