import type { Topic } from '#shared/api/methods'
import type { ComputerConfig } from '#shared/config/computers'
import { messageOf } from '#shared/errors'
import type { Language } from '#shared/messages/define'
import { callGuarded } from '#shared/signal'
import { SECOND } from '#shared/time'
import { LISTS } from '#shared/wire/relay'
import type { FarFrame, Hello, ListName, NearFrame } from '#shared/wire/relay'
import type { Rows } from '#shared/wire/relay-rows'
import type { CoreContext } from '../../kernel/context'
import type { SshServices } from '../../net/ssh'
import { Calls } from './calls'
import { faults, LinkFault } from './fault'
import { openLine } from './line'
import type { Line } from './line'
import { Mirror } from './mirror'
import { openWay } from './way'
import type { Way } from './way'

export const CONNECT_WITHIN_MS = 15 * SECOND
/** A connection that ends sooner was no recovery. */
const STEADY_AFTER_MS = 10 * SECOND
const RETRY_MS = { first: SECOND / 2, most: 10 * SECOND, hopeless: 60 * SECOND }
/** Only a person can mend these, and a host may count each try against this address. */
const HOPELESS = ['setUp', 'hostKey', 'login', 'self', 'twice', 'tooOld', 'tooNew', 'garbled']

export interface LinkParts {
  context: CoreContext
  ssh: SshServices
  viewer(): Extract<NearFrame, { type: 'viewer' }>
  /** Throws a `LinkFault` if that Belfry is not to be shown under this name. */
  admit(id: string, hello: Hello): void
  /** With none, only its state or its summary has changed. */
  onChange(lists: ListName[]): void
  onTopics(topics: Topic[]): void
}

/** Keeps in touch with one computer, and holds what it last said. */
export class Link {
  state: 'connecting' | 'connected' | 'lost' = 'connecting'
  since = Date.now()
  fault: LinkFault | undefined
  hello: Hello | undefined
  mirror: Mirror
  /** The Belfry that it is talking to now. */
  hub: string | undefined
  private readonly calls: Calls
  private way: Way | undefined
  private line: Line | undefined
  private attempt = new AbortController()
  private retry: NodeJS.Timeout | undefined
  private failures = 0
  /** On the clock that stands still during sleep. */
  private troubledAt: number
  private connectedAt = 0
  private drops = 0
  private readonly looked = new Set<ListName>()
  private refreshing: Promise<unknown> | undefined

  constructor(
    readonly row: ComputerConfig,
    private readonly parts: LinkParts,
  ) {
    this.mirror = new Mirror(row.id)
    this.calls = new Calls(row.id, (frame) => this.send(frame))
    this.troubledAt = parts.context.clock.awake()
    this.connect()
  }

  /** For how long it has been out of touch. One that keeps dropping is, until a connection has lasted. */
  get lostForMs(): number | null {
    const now = this.parts.context.clock.awake()
    const isBack = this.state === 'connected' && (this.drops < 2 || now - this.connectedAt >= STEADY_AFTER_MS)
    return isBack ? null : now - this.troubledAt
  }

  rows<List extends ListName>(list: List, language: Language): Rows[List][] {
    return this.mirror.rows(list, this.state === 'connected' ? undefined : language)
  }

  send(frame: NearFrame): void {
    this.line?.send(frame)
  }

  call(method: string, params: unknown, language: Language, signal: AbortSignal): Promise<unknown> {
    const at = Date.now() + this.mirror.clock.ahead
    return this.calls.make((id) => ({ type: 'call', id, method, params, language, at }), language, signal)
  }

  /** Someone is reading this list, so its next change is wanted however small. */
  look(list: ListName): void {
    if (this.state !== 'connected' || this.looked.has(list)) return
    this.looked.add(list)
    this.send({ type: 'look', lists: [list] })
  }

  /** Resolves once every row is as it is now. Undefined when it is lost, or still owes the last such answer. */
  refresh(): Promise<unknown> | undefined {
    if (this.state !== 'connected' || this.refreshing) return undefined
    this.refreshing = this.calls.make((id) => ({ type: 'look', lists: LISTS, id }), 'en').catch(() => {})
    return this.refreshing.finally(() => (this.refreshing = undefined))
  }

  /** After a sleep nothing that it said still holds, and the time asleep is no loss of its own. */
  startOver(): void {
    this.hangUp()
    Object.assign(this, { failures: 0, drops: 0, troubledAt: this.parts.context.clock.awake() })
    if (this.state === 'connected') this.become('connecting')
    this.connect()
  }

  /** What kept it away may have been mended. */
  retryNow(): void {
    if (this.retry) this.connect()
  }

  close(): void {
    this.hangUp()
    this.way?.close()
  }

  private hangUp() {
    this.attempt.abort()
    clearTimeout(this.retry)
    this.line?.close()
    this.line = this.retry = this.hub = undefined
    this.looked.clear()
    this.calls.abandon()
  }

  private become(state: Link['state']) {
    if (state !== this.state) Object.assign(this, { state, since: Date.now() })
    this.parts.onChange(LISTS)
  }

  private connect() {
    this.hangUp()
    this.attempt = new AbortController()
    const { signal } = this.attempt
    this.dial(signal).catch((error: unknown) => {
      if (!signal.aborted) this.lose(error instanceof LinkFault ? error : faults.ended(messageOf(error)))
    })
  }

  private async dial(signal: AbortSignal) {
    const way = this.way ?? (await openWay(this.row, this.parts.ssh))
    if (signal.aborted) return way === this.way || way.close()
    this.way = way
    const pipe = await way.open(AbortSignal.timeout(CONNECT_WITHIN_MS))
    if (signal.aborted) return pipe.close()
    // The old rows stay until all the new ones have come.
    const mirror = new Mirror(this.row.id)
    this.line = openLine(pipe, {
      hasOwnCommand: this.row.command !== undefined,
      secrets: way.secrets,
      onHello: (hello) => {
        this.parts.admit(this.row.id, hello)
        Object.assign(this, { hello, hub: hello.hub })
        mirror.clock.note(hello.now, Date.now())
        this.send(this.parts.viewer())
      },
      onFrame: (frame) => {
        // This reading may be the first after a sleep, which makes the frame old news and ends this attempt.
        const now = this.parts.context.clock.now()
        if (!signal.aborted) this.take(frame, mirror, now)
      },
      onEnd: (fault) => {
        this.parts.context.clock.now()
        if (!signal.aborted) this.lose(fault)
      },
    })
  }

  private take(frame: FarFrame, mirror: Mirror, now: number) {
    const { parts } = this
    if (frame.type === 'reply') this.calls.take(frame)
    else if (frame.type === 'changed') parts.onTopics(frame.topics as Topic[])
    else if (frame.type === 'beat' && mirror.clock.note(frame.now, now)) parts.onChange(LISTS)
    if (frame.type !== 'view') return
    const lists = mirror.take(frame)
    for (const list of lists) this.looked.delete(list)
    if (this.state === 'connected') return parts.onChange(lists)
    if (!mirror.isWhole) return
    Object.assign(this, { mirror, fault: undefined, connectedAt: parts.context.clock.awake() })
    parts.context.log.write('computers', `${this.row.id}: connected to Belfry ${this.hello?.version}`)
    this.become('connected')
  }

  private lose(fault: LinkFault) {
    const { clock, log } = this.parts.context
    this.hangUp()
    if (this.state === 'connected') {
      const hasLasted = clock.awake() - this.connectedAt >= STEADY_AFTER_MS
      if (hasLasted || this.drops === 0) Object.assign(this, { failures: 0, drops: 0, troubledAt: clock.awake() })
      this.drops++
    }
    const isNews = this.state !== 'lost' || fault.message !== this.fault?.message
    this.fault = fault
    const most = HOPELESS.includes(fault.kind) ? RETRY_MS.hopeless : RETRY_MS.most
    const wait = Math.min(RETRY_MS.first * 2 ** this.failures++, most)
    this.retry = setTimeout(callGuarded, wait, 'connecting again', () => this.connect(), undefined).unref()
    if (!isNews) return
    log.write('computers', `${this.row.id}: lost. ${fault.message}`)
    this.become('lost')
  }
}
