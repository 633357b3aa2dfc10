import { VERSION } from '#shared/version'
import type { CoreContext } from '../../kernel/context'
import { jsonReply } from '../../hub/http-route'
import type { HttpReply, HttpRoute } from '../../hub/http-route'
import type { Activity } from '..'
import { monitorConfig, optionsIn } from './config'
import { snapshotOf } from './snapshot'

const LATENCY_SAMPLES = 60

export async function answer(
  { settings }: CoreContext,
  activity: Activity,
  { method, path, body }: Parameters<HttpRoute>[0],
): Promise<HttpReply> {
  const caller = { access: 'link', signal: new AbortController().signal } as const
  switch (`${method} ${path.replace(/\/$/, '') || '/snapshot'}`) {
    case 'GET /snapshot': {
      const config = monitorConfig(settings.current.board)
      const range = { spanMs: config.windowSec * 1000 }
      const board = await activity.board({ range, points: config.windowSec, recent: LATENCY_SAMPLES })
      return jsonReply(200, snapshotOf(board, activity.counters().sinceReset, config, settings.language, Date.now()))
    }
    case 'GET /health':
      return jsonReply(200, { ok: true, version: VERSION, ts: Date.now() })
    case 'POST /config': {
      const options = await activity.handlers['activity.setOptions'](optionsIn(body), caller)
      return jsonReply(200, { ok: true, config: monitorConfig(options) })
    }
    case 'POST /reset':
      return jsonReply(200, { ok: true, ...(await activity.handlers['activity.reset']({}, caller)) })
    default:
      return jsonReply(404, { ok: false, error: 'not found' })
  }
}
