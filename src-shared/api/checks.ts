import * as z from 'zod/mini'
import type { Rule } from '../checks/fields'
import type { CheckStatus } from '../checks/status'
import type { Issue, Problem } from '../input/problem'
import type { Severity } from '../severity'
import { winner } from './conflicts'
import type { MayConflict } from './conflicts'
import { method } from './method'
import { everywhere } from './whereabouts'

export interface CheckAlertPolicy {
  enabled: boolean
  severity: Severity
  raiseAfter: number
  afterSeconds: number
  clearAfter: number
  onlyWhileAgentRuns: boolean
}

/** A check as the app knows it. The plugin and the link token get only the `CheckStatus` part. */
export interface CheckView extends CheckStatus {
  /** The remote host that it reaches, by which alerts are grouped. */
  host?: string
  /** Each sensor that the last run asked: true if it gave a reading, or else why not. */
  sensors?: Record<string, true | string>
  /** Keys of the checks whose failure explains this one's. */
  dependsOn: string[]
  alert: CheckAlertPolicy
}

/** One rule of `expect` beside the value that it last met. */
export interface Expectation {
  path: string
  rule: Rule
  /** Bounded and redacted. Absent when the value is missing. */
  value?: unknown
  /** Null when the last run gave no data to judge. */
  ok: boolean | null
}

/** Something that a check needs the user to approve, such as an unknown host key. */
export interface CheckQuestion {
  /** Names exactly what is approved, so that an answer cannot apply to anything newer. */
  token: string
  /** Title, text and action are in the user's language. */
  title: string
  text: string
  /** What to compare character by character, such as a fingerprint. */
  detail: string
  action: string
}

export interface RecentRun {
  at: number
  state: 'ok' | 'failing' | 'unknown'
  durationMs: number
}

/** A check as the Checks page shows it. */
export interface CheckDetail extends CheckView {
  /** `workspace` checks are edited in their own file. Saving the `builtIn` one writes it into the user's file. */
  source: 'user' | 'builtIn' | 'workspace'
  /** What it looks at, on one line: a URL, a path, a command. */
  target: string
  description?: string
  running: boolean
  expectations: Expectation[]
  question?: CheckQuestion
  /** The last 30 runs at most, oldest first. */
  recent: RecentRun[]
}

/** `workspace` is set for a mistake in a workspace's file. */
export type CheckProblem = Problem & { workspace?: string }

/** An entry as it is written in its file, with `${env:NAME}` left as it is. */
export type WrittenCheck = Record<string, unknown>

/** A way in which a check may run code that is not the trusted copy. `name` is the tool or the file. */
export interface LiveCode {
  why: 'tool' | 'git' | 'installed' | 'inPlace' | 'started' | 'computed' | 'inTemp' | 'tooMany' | 'seesCopy'
  name: string
}

export interface WorkspaceCheck {
  id: string
  /** `changed`: it was trusted, and its definition or one of its files is now different. */
  trust: 'trusted' | 'new' | 'changed' | 'deleted'
  /** Empty for a `deleted` check. Trusting the workspace then forgets it. */
  definition: WrittenCheck
  /** The definition that was trusted, when it differs. */
  trustedDefinition?: WrittenCheck
  /** The workspace's files that its command and scripts name, relative to the folder. */
  files: { path: string; changed: boolean }[]
  live?: LiveCode[]
}

export interface WorkspaceFile {
  path: string
  state: 'trusted' | 'new' | 'changed' | 'deleted' | 'data'
  /** A check runs it, so it cannot be marked as data. */
  isProgram: boolean
  fingerprint?: string
  trustedFingerprint?: string
}

export interface FileLine {
  text: string
  /** Absent for a line that was removed. */
  number?: number
  change?: 'added' | 'removed'
  /** Unchanged lines are left out after it. */
  isLastOfPart?: boolean
}

export interface FileLines {
  lines: FileLine[]
  /** How many lines did not fit. */
  omitted: number
}

export type FilePreview =
  | { kind: 'text'; whole: FileLines; changes?: FileLines }
  | { kind: 'binary'; bytes: number }
  | { kind: 'large' | 'outdated' }

export interface WorkspaceView {
  folder: string
  file: string
  /** Covers every definition and file in `checks`. */
  digest: string
  /** The same, without the files that could be marked as data. */
  codeDigest: string
  checks: WorkspaceCheck[]
  /** The files of all its checks, each once. */
  files: WorkspaceFile[]
}

export type TrialResult =
  | { ok: false; issues: Issue[] }
  | ({ ok: true } & Pick<CheckDetail, 'state' | 'durationMs' | 'data' | 'reasons' | 'expectations' | 'question'>)

export interface SaveResult extends MayConflict {
  /** With any, nothing was saved. Their paths are within the entry. */
  issues: Issue[]
}

/** What names one of the user's checks. */
export interface CheckReferences {
  checks: string[]
  workspaceChecks: { id: string; folder: string }[]
  interlocks: string[]
}

const nothing = z.object({})
const key = z.string()
const folder = z.string()
const file = { path: z.string(), fingerprint: z.optional(z.string()) }
const definition = z.record(z.string(), z.unknown())
const draft = z.object({ key: z.optional(key), definition, opened: z.optional(definition), winner })

export type CheckDraft = z.output<typeof draft>

export const checksApi = {
  'checks.list': method<CheckDetail[]>()('user', z.object(everywhere)),
  /** `file` is the user's own checks file, which need not exist. */
  'checks.problems': method<{ file: string; problems: CheckProblem[] }>()('user', nothing),
  /** Runs these, or all, and answers with their new statuses. The link token's runs are rationed. */
  'checks.run': method<CheckStatus[]>()(
    'link',
    z.object({ keys: z.optional(z.array(key).check(z.maxLength(10_000))) }),
  ),
  'checks.setEnabled': method()('user', z.object({ key, enabled: z.boolean() })),
  /** Approves a check's question, or with no `key` that of the last trial, and runs the check again. */
  'checks.accept': method()('user', z.object({ key: z.optional(key), token: z.string() })),

  /** The workspaces that have a checks file, or had a trusted one. */
  'checks.workspaces': method<WorkspaceView[]>()('user', nothing),
  /**
   * Refused when `digest` is no longer the workspace's, so only what was shown is ever trusted. With `files` as they were
   * shown it may be the `codeDigest`, and those in `data` may then have changed. `data` replaces the marks.
   */
  'checks.trust': method()(
    'user',
    z.object({
      folder,
      digest: z.string(),
      files: z.optional(z.array(z.object(file))),
      data: z.optional(z.array(z.string())),
    }),
  ),
  /** The bytes that have this fingerprint, and how they differ from the trusted ones. */
  'checks.previewFile': method<FilePreview>()(
    'user',
    z.object({ folder, ...file, trustedFingerprint: z.optional(z.string()) }),
  ),
  /** Stops its checks and forgets their trust. */
  'checks.removeWorkspace': method()('user', z.object({ folder })),

  /** Secrets that are written out come masked. `save` and `trial` put back those of `key` that were left alone. */
  'checks.definition': method<WrittenCheck>()('user', z.object({ key })),
  /** Replaces the user's check `key`, or adds one. Its references, history and alerts follow a new id. */
  'checks.save': method<SaveResult>()('user', draft),
  'checks.references': method<CheckReferences>()('user', z.object({ key })),
  'checks.delete': method()('user', z.object({ key })),
  /** Runs a draft once, without saving it. */
  'checks.trial': method<TrialResult>()('user', draft),
}
