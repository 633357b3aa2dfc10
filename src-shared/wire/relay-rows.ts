import * as z from 'zod/mini'
import type { SessionView } from '../api/activity'
import type { AlertView } from '../api/alerts'
import type { Summary } from '../api/app'
import type { CheckDetail } from '../api/checks'
import type { DeviceView, HaltResult } from '../api/devices'
import type { RequestView, Told } from '../api/requests'
import { PAUSE_CAUSES } from '../budgets'
import { alertSchema, ruleSchema } from '../checks/fields'
import { CHECK_KINDS } from '../checks/status'
import { ALERT_KINDS } from '../config/alerts'
import { CURRENCIES } from '../config/prices'
import { printable } from '../printable'
import { SEVERITIES } from '../severity'
import { controlState } from './control-events'
import { STOP_CAUSES } from './device-events'
import { sandboxMode } from './events'
import { amount, MAX_NAME_CHARS, MAX_PATH_CHARS, MAX_TEXT_CHARS } from './fields'
import { rowKey, time } from './relay'
import { MAX_OPTIONS, MAX_QUESTIONS, MAX_REQUEST_CHARS } from './request-limits'
import { viaSchema } from './requests'

// Another computer's rows, as this one takes them. Words are cut to length and made printable, fields that are not
// named here are dropped, and a value of a later version becomes the one that claims least.

/** An alert as it travels: with what another computer needs to tell of it. */
export interface SharedAlert extends AlertView {
  edition: number
  /** The latest edition that was news. */
  news: number
  /** It has ended, and is not expected back. */
  isOver: boolean
  /** The message that this reader is asked to send to its channels. `told` is the edition that the person has had. */
  ask: { event: 'raised' | 'reminder' | 'resolved'; told: number } | null
}

export interface Rows {
  requests: RequestView
  alerts: SharedAlert
  devices: DeviceView
  sessions: SessionView
  checks: CheckDetail
}

const mapped = <In, Out>(schema: z.ZodMiniType<In>, map: (value: In) => Out) => z.pipe(schema, z.transform(map))
const paragraphs = (text: string) => text.replace(/[^\n\t]+/g, printable)
const line = (most: number) => mapped(z.string(), (text) => printable(text.slice(0, most)))
const few = <Item extends z.ZodMiniType>(item: Item, most: number) =>
  z.pipe(
    mapped(z.array(z.unknown()), (items) => items.slice(0, most)),
    z.array(item) as z.ZodMiniType<z.output<Item>[], unknown[]>,
  )
const orElse = <const Value extends string>(values: readonly Value[], fallback: NoInfer<Value>) =>
  z.catch(z.enum(values), fallback)
const orNull = <Item extends z.ZodMiniType>(item: Item) => z.catch(z.nullable(item), null as never)
const [maybe, nullable, flag] = [z.optional, z.nullable, z.boolean()]

const [word, sentence, folder] = [line(MAX_NAME_CHARS), line(MAX_TEXT_CHARS), line(MAX_PATH_CHARS)]
const passage = mapped(z.string(), (text) => paragraphs(text.slice(0, 2 * MAX_TEXT_CHARS)))
/** It is sent back in calls, so it is taken as it is or not at all. */
const id = z.string().check(z.maxLength(MAX_NAME_CHARS))
/** What a person decides on is never cut. */
const whole = mapped(z.string().check(z.maxLength(MAX_QUESTIONS * MAX_REQUEST_CHARS)), paragraphs)
const severity = orElse(SEVERITIES, 'critical')

const call = z.object({
  tool: word,
  summary: passage,
  startedAt: time,
  deadlineMs: maybe(amount),
  job: maybe(flag),
  description: maybe(passage),
})

const session = z.object({
  id,
  title: nullable(sentence),
  cwd: folder,
  model: nullable(word),
  sandboxMode: nullable(sandboxMode),
  parent: nullable(id),
  subagent: flag,
  status: orElse(
    ['running', 'waiting', 'waitingForCheck', 'pausing', 'paused', 'background', 'idle', 'ended', 'lost', 'unknown'],
    'unknown',
  ),
  startedAt: time,
  lastActiveAt: time,
  turnStartedAt: nullable(time),
  waiting: orNull(z.object({ kind: z.enum(['approval', 'question']), tool: word, summary: passage, since: time })),
  waitingFor: orNull(z.object({ checks: few(word, 100), since: time, until: nullable(time) })),
  stopped: flag,
  pausedBy: orNull(z.enum(PAUSE_CAUSES)),
  stuckOn: orNull(passage),
  inFlight: few(call, 100),
  delegate: orNull(
    z.object({
      id,
      title: nullable(sentence),
      waiting: flag,
      stuck: flag,
      struggling: flag,
      call: nullable(call),
      working: amount,
    }),
  ),
  outcomes: z.object({ ok: amount, failed: amount, blocked: amount, cancelled: amount, timedOut: amount }),
  tokens: z.object({ input: amount, cacheRead: amount, cacheWrite: amount, output: amount }),
  cost: z.catch(z.object({ amount: nullable(amount), currency: z.enum(CURRENCIES), unpricedModels: few(word, 50) }), {
    amount: null,
    currency: 'CNY',
    unpricedModels: [],
  }),
  control: orNull(controlState),
  todos: orNull(z.object({ done: amount, total: amount, current: nullable(sentence), since: time })),
  context: orNull(z.object({ used: amount, window: nullable(amount), compactions: amount })),
  lastMessage: nullable(passage),
  yourTurn: flag,
  ending: orNull(z.enum(['finished', 'asked', 'waiting', 'gaveUp', 'stuck', 'unfinished', 'failed', 'stopped'])),
  endingFacts: orNull(
    z.object({
      at: time,
      refused: nullable(passage),
      check: nullable(word),
      error: nullable(passage),
      todosLeft: amount,
      stuck: maybe(flag),
      awaits: maybe(few(word, 20)),
    }),
  ),
  changes: orNull(z.object({ files: amount, added: amount, removed: amount, commits: amount })),
})

const alert = z.object({
  id,
  kind: orElse(ALERT_KINDS, 'check'),
  severity,
  title: sentence,
  lines: few(passage, 60),
  place: maybe(z.object({ session: sentence, project: folder, computer: word })),
  related: few(z.object({ at: time, text: sentence }), 20),
  waitingOnPerson: flag,
  raisedAt: time,
  resolvedAt: nullable(time),
  ending: nullable(orElse(['recovered', 'withdrawn', 'expired'], 'expired')),
  acknowledgedAt: nullable(time),
  snoozedUntil: nullable(time),
  muted: flag,
  count: amount,
  session: nullable(id),
  request: maybe(id),
  paused: maybe(few(id, 200)),
  checks: few(rowKey, 1000),
  edition: amount,
  news: amount,
  isOver: flag,
  ask: orNull(z.object({ event: z.enum(['raised', 'reminder', 'resolved']), told: amount })),
})

const option = z.object({ label: id, description: passage })

const request = z.object({
  id,
  session: id,
  sessionTitle: nullable(sentence),
  kind: z.enum(['approval', 'question']),
  tool: word,
  text: whole,
  folder,
  reason: nullable(passage),
  grants: nullable(word),
  options: z.array(id).check(z.maxLength(MAX_OPTIONS)),
  questions: z
    .array(z.object({ id, text: whole, options: z.array(option).check(z.maxLength(MAX_OPTIONS)), multiple: flag }))
    .check(z.maxLength(MAX_QUESTIONS)),
  since: time,
  expiresAt: nullable(time),
  cannotAllow: nullable(sentence),
  // Its loopback is not this computer's.
  link: z.catch(z.null(), null),
  ending: nullable(
    z.object({
      outcome: orElse(['allowed', 'rejected', 'answered', 'expired', 'cancelled', 'gone'], 'gone'),
      via: orNull(viaSchema),
      at: time,
      text: sentence,
    }),
  ),
})

const device = z.object({
  id,
  needs: few(word, 600),
  hasStop: flag,
  state: orElse(['idle', 'inUse', 'stopping', 'notStopped', 'unknown'], 'unknown'),
  sessions: few(id, 200),
  lastStop: orNull(
    z.object({
      cause: z.enum(STOP_CAUSES),
      check: maybe(word),
      reading: maybe(sentence),
      at: time,
      attempts: amount,
      stoppedAt: nullable(time),
      error: nullable(sentence),
      unseen: maybe(flag),
    }),
  ),
})

const checkStatus = z.object({
  key: rowKey,
  id: word,
  workspace: maybe(folder),
  kind: orElse(CHECK_KINDS, 'command'),
  state: orElse(['ok', 'failing', 'unknown', 'disabled'], 'unknown'),
  cause: maybe(orElse(['pending', 'stale', 'untrusted', 'trustLapsed', 'unavailable'], 'unavailable')),
  observedAt: nullable(time),
  since: time,
  durationMs: nullable(z.number()),
  data: z.record(z.string(), z.unknown()),
  reasons: few(sentence, 100),
  faults: few(sentence, 100),
  unstable: flag,
  intervalMs: amount,
  timeoutMs: amount,
  link: maybe(z.object({ latencyMs: nullable(amount), maxLatencyMs: nullable(amount), loss: amount, runs: amount })),
})

const check = z.extend(checkStatus, {
  host: maybe(word),
  sensors: maybe(z.record(z.string(), z.union([z.literal(true), sentence]))),
  dependsOn: few(rowKey, 50),
  alert: z.catch(alertSchema, () => z.parse(alertSchema, {})),
  source: orElse(['user', 'builtIn', 'workspace'], 'user'),
  target: sentence,
  description: maybe(passage),
  running: flag,
  expectations: z.catch(
    few(z.object({ path: sentence, rule: ruleSchema, value: maybe(z.unknown()), ok: nullable(flag) }), 200),
    [],
  ),
  question: maybe(z.object({ token: sentence, title: sentence, text: passage, detail: sentence, action: word })),
  recent: few(
    z.object({ at: time, state: orElse(['ok', 'failing', 'unknown'], 'unknown'), durationMs: z.number() }),
    30,
  ),
})

export const rowSchemas: { [List in keyof Rows]: z.ZodMiniType<Rows[List]> } = {
  requests: request,
  alerts: alert,
  devices: device,
  sessions: session,
  checks: check,
}

/** `healthy` is that of `belfry status`. */
export type SharedSummary = Summary & { healthy: boolean }

export const summarySchema: z.ZodMiniType<SharedSummary> = z.object({
  overall: orElse(['ok', 'working', 'waiting', 'warning', 'critical', 'unknown'], 'unknown'),
  headline: sentence,
  problems: few(sentence, 50),
  cautions: few(sentence, 50),
  healthy: flag,
})

const pastRun = z.object({
  at: time,
  state: checkStatus.shape.state,
  durationMs: nullable(z.number()),
  reason: nullable(sentence),
})
const pastOfCheck = z.looseObject({
  key: rowKey,
  recent: few(pastRun, 60),
  uptime: nullable(z.number().check(z.gte(0), z.lte(1))),
})

/** The answers that are shown among other computers' rows, as far as they are. Any other can spoil only its own page. */
export const MERGED_ANSWERS: Record<string, z.ZodMiniType> = {
  'history.sessions': z.object({ items: few(z.extend(session, { subagents: amount }), 1000), next: nullable(rowKey) }),
  'history.checks': z.looseObject({ checks: few(pastOfCheck, 1000) }),
  // These two name the project on every row.
  'activity.folders': z.array(folder),
  'checks.workspaces': z.array(z.looseObject({ folder: z.string() })),
}

const nothing = mapped(z.optional(z.unknown()), () => undefined)
const chosen = z.object({ count: amount, left: amount })
const halts: z.ZodMiniType<HaltResult[]> = few(
  z.object({ id, outcome: orElse(['stopped', 'trying', 'notStopped'], 'trying'), text: sentence }),
  200,
)
const told: z.ZodMiniType<Told> = z.object({
  delivery: orElse(['newTurn', 'nextStep', 'afterAnswer', 'afterResume'], 'nextStep'),
  text: sentence,
})

/** What can be done with a row whichever versions meet, and what each answers. */
export const ACTIONS: Record<string, z.ZodMiniType> = {
  'requests.answer': request,
  'agents.tell': told,
  'agents.command': nothing,
  'activity.seen': nothing,
  'alerts.acknowledge': chosen,
  'alerts.snooze': chosen,
  'alerts.mute': chosen,
  'alerts.unmute': chosen,
  'alerts.resume': nothing,
  'checks.run': few(checkStatus, 1000),
  'checks.setEnabled': nothing,
  'devices.halt': halts,
  'devices.afterStop': halts,
  'devices.markStopped': nothing,
}
