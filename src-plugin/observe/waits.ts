import type { EventOf } from '#shared/wire/events'
import { MAX_AWAITED_NAMES } from '#shared/wire/hold-events'
import type { CheckWaitEnding } from '#shared/wire/hold-events'
import { contained } from '../contain'
import type { HostCall } from '../host'
import type { Link } from '../services'
import { nameOf } from './sessions'

/** DSH refuses by itself within a millisecond when nobody can be asked. That is no wait. */
const DEBOUNCE_MS = 100

type Subject = Pick<EventOf<'wait-start'>, 'session' | 'kind' | 'tool' | 'summary'>

export interface Wait {
  subject: Subject
  /** Ends it once. `reachedPerson` is false when it was settled without the event loop turning. */
  end(): { waitedMs: number; reachedPerson: boolean }
}

export type Waits = ReturnType<typeof trackWaits>

/** The times when an agent waits for a person. */
export function trackWaits(link: Pick<Link, 'report'>, now: () => number) {
  const open = new Set<Wait>()
  let count = 0

  function begin(subject: Subject): Wait {
    const id = String(++count)
    const at = Date.now()
    const startedAt = now()
    let reachedPerson = false
    let reported = false
    setImmediate(() => (reachedPerson = true))
    const report = contained('reporting a wait', () => {
      reported = true
      link.report({ type: 'wait-start', at, wait: id, ...subject, tool: nameOf(subject.tool) })
    })
    const timer = setTimeout(report, DEBOUNCE_MS).unref()
    const wait: Wait = {
      subject,
      end() {
        clearTimeout(timer)
        if (open.delete(wait) && reported) {
          link.report({ type: 'wait-end', at: Date.now(), session: subject.session, wait: id })
        }
        return { waitedMs: now() - startedAt, reachedPerson }
      },
    }
    open.add(wait)
    return wait
  }

  const of = (session: string) => [...open].filter((wait) => wait.subject.session === session)
  return { begin, of }
}

/** Tells the app that a call waits for checks. Returns the way to tell it how that ended. */
export function noteCheckWait(
  link: Pick<Link, 'report'>,
  { agent }: HostCall,
  call: number,
  ids: string[],
  forMs: number,
) {
  const at = Date.now()
  const wait = { session: nameOf(agent?.id), call, checks: ids.slice(0, MAX_AWAITED_NAMES).map(nameOf) }
  link.report({ type: 'check-wait', at, ...wait, until: Math.round(at + forMs) })
  return (ending: CheckWaitEnding) =>
    link.report({ type: 'check-wait-end', at: Date.now(), ...wait, waitedMs: Math.max(0, Date.now() - at), ending })
}
