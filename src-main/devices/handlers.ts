import * as z from 'zod/mini'
import type { devicesApi, HaltResult } from '#shared/api/devices'
import type { Handlers } from '#shared/api/method'
import { stopActionSchema } from '#shared/config/stop-action'
import type { StopAction } from '#shared/config/stop-action'
import { formatIssue } from '#shared/input/problem'
import type { Language } from '#shared/messages/define'
import { stopMessages } from '#shared/messages/stops'
import { reword } from '#shared/wording/reword'
import { unmaskWritten } from '../checks/file/written-secrets'
import type { CoreContext } from '../kernel/context'
import type { Opener } from './attempts'
import { interlocksIn } from './interlocks'
import type { Keeper } from './keeper'
import { resultOf } from './views'
import type { Standing } from './views'

const ANSWER_WITHIN_MS = 5000

/** Resolves when nothing that is `wanted` is being tried with hope, or after `ms`. */
export function untilSettled(keeper: Keeper, wanted: (standing: Standing) => boolean, ms: number): Promise<void> {
  const isOpen = ({ view }: Standing) => view.state === 'stopping' && view.lastStop?.error === null
  return new Promise((resolve) => {
    const look = () => keeper.standings().filter(wanted).some(isOpen) || finish()
    const [unsubscribe, timer] = [keeper.onChange(look), setTimeout(finish, ms)]
    function finish() {
      unsubscribe()
      clearTimeout(timer)
      resolve()
    }
    look()
  })
}

export function deviceHandlers({ settings, log }: CoreContext, keeper: Keeper, open: Opener) {
  const views = () => keeper.standings().map(({ view }) => view)

  function mustExist(id: string, language: Language) {
    const ids = views().map((view) => view.id)
    if (!ids.includes(id)) throw new Error(stopMessages[language].noSuchDevice(id, ids))
  }

  async function resultsFor(ids: string[], language: Language): Promise<HaltResult[]> {
    const before = views().filter(({ id }) => ids.includes(id))
    await untilSettled(keeper, ({ view }) => ids.includes(view.id), ANSWER_WITHIN_MS)
    const after = views()
    // One whose interlock has left the file is forgotten as soon as it is stopped.
    return before.map((view) =>
      resultOf(after.find(({ id }) => id === view.id) ?? { ...view, state: 'idle' }, language),
    )
  }

  function withSavedSecrets(draft: StopAction, id: string | undefined): StopAction {
    const saved = id === undefined ? undefined : interlocksIn(settings.current.plugin.feedforward).get(id)?.action
    const restored = saved ? unmaskWritten(draft, saved, settings.language) : draft
    if (Array.isArray(restored)) throw new Error(restored.map(formatIssue).join('\n'))
    return z.parse(stopActionSchema, restored)
  }

  return {
    'devices.list': views,
    'devices.halt'({ id }, { language }) {
      if (id !== undefined) mustExist(id, language)
      const chosen = views().filter((view) =>
        id === undefined ? view.hasStop || view.state !== 'idle' : view.id === id,
      )
      const ids = chosen.map((view) => view.id)
      keeper.tell({ type: 'halt' }, ids)
      return resultsFor(ids, language)
    },
    'devices.afterStop'({ session, since }, { language }) {
      const isAffected = ({ view, news }: Standing) =>
        (view.sessions.includes(session) && view.state !== 'inUse') ||
        (news?.stop?.sessions.includes(session) && (view.lastStop?.stoppedAt ?? 0) >= since)
      return resultsFor(
        keeper.standings().flatMap((standing) => (isAffected(standing) ? standing.view.id : [])),
        language,
      )
    },
    'devices.markStopped'({ id }, { language }) {
      mustExist(id, language)
      log.write('device', `${id}: the person says that it is stopped`)
      keeper.tell({ type: 'marked-stopped' }, [id])
    },
    async 'devices.tryStop'({ stop, id }, { signal, language }) {
      const action = open(withSavedSecrets(stop, id))
      const startedAt = performance.now()
      const error = await action.run({ signal, apart: false, askedAt: Date.now() }).finally(action.close)
      log.write(
        'device',
        `A test of a stop action by ${stop.kind} ${error === null ? 'succeeded' : `failed: ${error}`}`,
      )
      return {
        ok: error === null,
        error: error && reword(error, language),
        durationMs: Math.round(performance.now() - startedAt),
      }
    },
  } satisfies Handlers<typeof devicesApi>
}
