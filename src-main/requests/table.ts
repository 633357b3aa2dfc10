import type { Answered } from '#shared/request-words'
import { MINUTE } from '#shared/time'
import { MAX_OPEN_REQUESTS } from '#shared/wire/request-limits'
import type { RaisedRequest } from '#shared/wire/requests'
import type { Asker, RequestNews } from '../hub/link/asker'

const ENDED = { keptMs: 10 * MINUTE, most: 100 }

export interface Held {
  request: RaisedRequest
  asker: Asker
  end?: Answered & { at: number }
}

/** The requests, in memory only: a plugin raises its open ones again on each new connection. */
export class RequestTable {
  private readonly held = new Map<string, Held>()

  get(id: string): Held | undefined {
    return this.held.get(id)
  }

  /** Oldest first. */
  all(now: number): Held[] {
    this.forgetOld(now)
    return [...this.held.values()].sort((a, b) => a.request.since - b.request.since)
  }

  /** Returns those that it changed. */
  apply(news: RequestNews, now: number): Held[] {
    this.forgetOld(now)
    const own = [...this.held.values()].filter(({ asker, end }) => asker === news.asker && !end)
    if (news.type === 'raised') return own.length < MAX_OPEN_REQUESTS ? this.raise(news.asker, news.request) : []
    const ended = news.type === 'left' ? own : own.filter(({ request }) => request.id === news.id)
    for (const held of ended) held.end = { ...(news.type === 'left' ? { outcome: 'gone' } : news.end), at: now }
    return ended
  }

  private raise(asker: Asker, request: RaisedRequest): Held[] {
    const known = this.held.get(request.id)
    // An id stands for what the person was shown. Only its own plugin may bring it back, and only as it was.
    if (known && (known.asker.instance !== asker.instance || (known.end && known.end.outcome !== 'gone'))) return []
    const held = { request: known?.request ?? request, asker }
    this.held.set(request.id, held)
    return [held]
  }

  private forgetOld(now: number) {
    const ended = [...this.held.values()].filter(({ end }) => end).sort((a, b) => b.end!.at - a.end!.at)
    ended.forEach(({ request, end }, index) => {
      if (index >= ENDED.most || now - end!.at > ENDED.keptMs) this.held.delete(request.id)
    })
  }
}
