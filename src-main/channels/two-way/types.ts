import type { ChannelOf, TwoWayKind } from '#shared/config/channels'
import type { ChannelMessage, SendContext } from '../adapters/types'

export interface Button {
  label: string
  /** Comes back with the press. Letters, digits, - and _, and 32 at most. */
  value: string
  tone?: 'primary' | 'danger'
}

export interface Post {
  message: ChannelMessage
  /** In rows. */
  buttons: Button[][]
}

/** A message as Belfry last left it. */
export interface Sent {
  id: string
  /** The adapter's own record of that state. */
  stamp: string
}

/** `earlier`: the person had before them a state that Belfry has since replaced. */
export type Likeness = 'same' | 'earlier' | 'altered'

interface Arrival {
  /** The same if the service delivers it twice. */
  id: string
  /** Who the service says that it came from. Null where it names nobody. */
  user: string | null
  /** The id of the chat that it came from, then its other names, where a bot can be in several. A private chat has its user's id. */
  chat: string[]
}

/** The message that was pressed or replied to. */
export interface Target {
  id: string
  /** Rejects if the service cannot say. */
  compare(sent: Sent): Promise<Likeness>
}

export interface Press extends Arrival {
  type: 'press'
  on: Target
  value: string
  /** Shows a line to the presser, where the service has a way. */
  confirm?(text: string): Promise<void>
}

export interface Text extends Arrival {
  type: 'text'
  /** Absent unless it is a reply. */
  on?: Target
  text: string
  /** What pairing with its sender fills in, and what to call them. */
  sender: { name: string; fields: Record<string, unknown> }
}

export type Heard = Press | Text

export interface Listener {
  /** The service has accepted the connection. A `caution` is something to mend that is no failure. */
  ready(caution?: string): void
  heard(heard: Heard): void
}

/** Carries messages with buttons to a phone, and presses back. It decides nothing. */
export interface TwoWayAdapter<Kind extends TwoWayKind> {
  maxButtons: number
  /** Whether the service says who wrote a reply. */
  takesText: boolean
  /** Whether the person would see all of it. */
  fits(message: ChannelMessage): boolean
  /** Channels with the same inbox get each other's presses, so they share one connection. */
  inbox(channel: ChannelOf<Kind>): string
  send(channel: ChannelOf<Kind>, post: Post, context: SendContext): Promise<Sent>
  edit(channel: ChannelOf<Kind>, id: string, post: Post, context: SendContext): Promise<Sent>
  /** Goes on until the context's signal aborts or the connection fails, and then rejects. */
  listen(channel: ChannelOf<Kind>, listener: Listener, context: SendContext): Promise<never>
  /**
   * For a service that does not say who pressed: why the agent might be able to, or null once it is found that it
   * cannot. `readable` is all the settings that the agent can read. Rejects if it cannot find out.
   */
  exposure?(channel: ChannelOf<Kind>, readable: unknown, context: SendContext): Promise<string | null>
  /** An address that opens the chat with the pairing code ready to send. */
  pairingLink?(channel: ChannelOf<Kind>, code: string, context: SendContext): Promise<string>
  /** Begins to create a bot, which the person confirms by scanning `link`. */
  register?(channel: ChannelOf<Kind>, context: SendContext): Promise<Registration>
}

export interface Registration {
  link: string
  lifeMs: number
  /** Resolves with the channel's fields. */
  finish(): Promise<Record<string, unknown>>
}
