/** A hole in time this long means that the computer slept or the process was frozen, in the app and in the plugin. */
export const SHORTEST_SLEEP_MS = 15_000
