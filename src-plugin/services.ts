import type { CheckStatus } from '#shared/checks/status'
import type { PluginSettings } from '#shared/config/plugin'
import type { HomePaths } from '#shared/node/paths'
import type { PlainCall } from '#shared/plain-call'
import type { Dispose, Subscribe } from '#shared/signal'
import type { EventOf, PluginEvent, TurnEnding } from '#shared/wire/events'
import type { CheckWaitEnding } from '#shared/wire/hold-events'
import type { Drives } from './devices/drives'
import type { HostAgent, HostCall, HostContext, HostTool } from './host'

export interface LiveSettings {
  /** `config.json`'s `plugin`, overridden key by key by this profile's row. */
  readonly current: PluginSettings
  /** The mistakes that bear on the rules, each with what is in force meanwhile. */
  readonly ruleProblems: string[]
  /** Settles when what is in force is on the disk, for use after a later mistake. */
  saved(): Promise<unknown>
  /** Takes in a save that the poll has yet to notice. The app may be showing its interlock already. */
  catchUp(): void
  onChange: Subscribe
}

export interface Reading extends CheckStatus {
  /** By this process's clock, so it keeps growing while the app is frozen. Null before the first run. */
  ageMs: number | null
}

export interface Link {
  /** `open` means a hub that proved itself has sent its statuses. */
  readonly state: 'connecting' | 'open' | 'closed'
  /** Queues an event. It never throws or waits. */
  report(event: PluginEvent): void
  /** Runs just before each batch leaves: the place to report what is worth sending only once per batch. */
  beforeFlush: Subscribe
  /** Resolves when the link is no longer `connecting`, or after 150 ms. Only the first wait in a process is real. */
  settled(): Promise<void>
  /** The last known readings of the user's checks and this folder's, kept when the app closes. */
  readings(cwd: string): Reading[]
  /** With the ids of the checks that the app has just sent. */
  onReadings: Subscribe<string[]>
  /** Mistakes in the checks files that concern this folder. */
  checkProblems(cwd: string): string[]
  /** Has the app run this folder's checks now, or just one. Rejects when the app is closed or does not answer. */
  runChecks(cwd: string, id: string | undefined, signal: AbortSignal): Promise<void>
}

/** A leaf call that returned. One that started a job comes a second time, when the job ends. */
export interface FinishedCall {
  call: PlainCall
  /** The object that DSH's hooks were given, to know the call by. */
  identity: object
  /** As reported: outcome, code, redacted summary and error, latency. */
  event: EventOf<'call'>
  /** A person refused or cancelled it, which is no evidence about the agent. */
  byPerson: boolean
  /** How its work ended is not known: it goes on in the background, or its result has an unknown form. */
  unknown?: boolean
  /** This is the second time. */
  jobEnded?: boolean
  /** It waited for checks, which is no evidence about the agent either. */
  waited?: boolean
  exitCode?: number
  /** The result's text blocks, for fingerprinting. Never to be kept or sent. */
  resultTexts: string[]
  /** The tool's own result. Never to be sent. */
  value?: unknown
}

export interface StepMessage {
  /** A snapshot describes the environment; a notice is a one-off remark with a summary of at most 120 characters. */
  form: 'snapshot' | 'notice'
  text: string
  summary?: string
}

export interface Step {
  agent: HostAgent
  turn: number
  step: number
  signal: AbortSignal
  /** It brings a message from a person. */
  prompted?: boolean
}

/** What is needed to wake a session. */
export interface Steering {
  /** The agent that a person started, of which this one may be a subagent. */
  rootOf(agent: HostAgent): HostAgent
  /** Neither it nor a subagent is in a turn, and it is neither paused nor stopped. */
  mayWake(agent: HostAgent): boolean
  /** Starts a turn. It throws while DSH is telling of an event. */
  wake(agent: HostAgent, message: StepMessage): void
  onTurnEnd: Subscribe<{ agent: HostAgent; ending: TurnEnding }>
  onStop: Subscribe<HostAgent>
  /** A pause may have ended. */
  onResume: Subscribe
}

/** DSH's events, with the differences between its versions taken out. A listener that throws is counted, and harms nothing. */
export interface Observer {
  onCall: Subscribe<FinishedCall>
  /** For each agent, those already alive when the plugin loads included. */
  onAgent: Subscribe<HostAgent>
  /** With the session's id, when its agent is disposed. */
  onSessionEnd: Subscribe<string>
  onTurnStart: Subscribe<string>
  /** With the id of a session whose earlier messages were just summarised away. */
  onCompaction: Subscribe<string>
  /** Asks before each model request whether there is something to add. */
  beforeStep(produce: (step: Step) => StepMessage | undefined | Promise<StepMessage | undefined>): Dispose
  /** Asks, once a person has approved a call that is already inside its tool, for a reason to refuse it all the same. */
  afterApproval(judge: (call: HostCall) => Promise<string | undefined>): Dispose
  /** Offers a tool to every agent, now and later, until disposed. A name that another plugin holds stops nothing. */
  offerTool(tool: HostTool): Dispose
  /** Shows a running call as waiting for these checks, and not as slow. Returns the way to end that. */
  noteCheckWait(call: HostCall, checks: string[], forMs: number): (ending: CheckWaitEnding) => void
  steering: Steering
  drives: Pick<Drives, 'admit' | 'news'>
  cwdOf(agent: HostAgent): string
  isSubagent(agent: HostAgent): boolean
}

/** What the context and control parts are given. Each returns a function that ends it, and is awaited briefly. */
export interface PluginServices {
  host: HostContext
  paths: HomePaths
  settings: LiveSettings
  link: Link
  observer: Observer
}

export type StartPart = (services: PluginServices) => () => void | Promise<void>
