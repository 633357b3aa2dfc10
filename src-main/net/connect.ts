import { sharedLookup } from './lookup'

/** For every connection that the app makes: no name holds up another, and each of its addresses is tried in turn. */
export const CONNECT_OPTIONS = {
  lookup: sharedLookup,
  autoSelectFamily: true,
  // Node abandons an address after 250 ms by default, which a distant server or weak Wi-Fi can exceed.
  autoSelectFamilyAttemptTimeout: 1500,
} as const

/** The host as sockets want it: an IPv6 address loses its brackets. */
export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '')
