/** All that is known of a file that a person edits, from which follows what is in force. */
export interface Versions {
  /** What it says now. Undefined when there is no file, or it is unusable. */
  current?: unknown
  /** Set when it is missing, unreadable, not JSON or of the wrong shape. */
  unusable?: {
    text: string
    /** Its value, if only commas are missing and so it can mean nothing else. */
    meant?: unknown
  }
  /** What was in force before, in this process or an earlier one. */
  kept?: unknown
  /** What it said before an edit that Belfry has just made for the user. */
  editedFrom?: unknown
}
