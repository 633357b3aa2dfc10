import { onTestFinished, vi } from 'vitest'
import * as z from 'zod/mini'
import { createSignal } from '#shared/signal'
import { pluginEventSchema } from '#shared/wire/events'
import { createWatch } from '../observe'
import { watchCaught } from './caught'
import { createFakeHost } from './fake-host'

/** The observer on a fake host and a fake clock. Every event that it reports must be one that the hub accepts. */
export function observed(services?: object) {
  vi.useFakeTimers()
  const caught = watchCaught()
  const dsh = createFakeHost(services)
  const reported: any[] = []
  const flushing = createSignal()
  const app = { answers: true }
  const link = {
    report: (event: object) => void reported.push(event),
    beforeFlush: flushing.on,
    flushSoon() {},
    flush() {},
    state: 'open' as 'open' | 'closed',
    probe: () => app.answers,
  }
  const settings: any = { current: { checksFile: 'runtime-checks.json', language: 'en' }, onChange: () => () => {} }
  const watch = createWatch(dsh.host, link, settings)
  const { observer, detach } = watch.attach(dsh.host)
  const finished: any[] = []
  observer.onCall((call) => finished.push(call))
  onTestFinished(() => {
    vi.useRealTimers()
    for (const event of reported) z.parse(pluginEventSchema, JSON.parse(JSON.stringify(event)))
  })
  const events = (...types: string[]) => reported.filter(({ type }) => types.includes(type))
  return { ...dsh, app, link, caught, watch, observer, detach, finished, events, flush: () => flushing.emit() }
}
