import { resolve } from 'node:path'
import { isRecord } from '#shared/records'
import { secretsOfCall } from '#shared/redact/call'
import { showWhole } from '#shared/redact/whole'
import { shellCallOf } from '#shared/shell/invocations'
import { MAX_PATH_CHARS, MAX_TEXT_CHARS } from '#shared/wire/fields'
import { MAX_REQUEST_CHARS } from '#shared/wire/request-limits'
import type { ApprovalOutcome, HostApproval, HostCall } from '../host'
import { nameOf } from '../observe/sessions'
import type { Description, Matter } from './open-requests'

type Call = Pick<HostCall, 'name' | 'arguments'>

/** Belfry's own questions, whose call needs no looking up. */
export const askedAbout = new WeakMap<HostApproval, { call: Call; grants?: string }>()

/** Shown as the reason and the mode. */
const ESCALATION_KEYS = ['sandbox_permissions', 'justification']
/** The command and the folder are shown apart, and the rest do not change what runs. */
const SHELL_KEYS = ['command', 'workdir', 'description', 'timeoutMs', 'run_in_background']
const GRANT = /^escalate sandbox to ([\w-]+):/

/** One argument a line. Those of many lines come last and indented, so that none can pass for another argument. */
function argumentLines(args: unknown, without: string[]): string[] {
  if (!isRecord(args)) return args === undefined ? [] : [String(args)]
  const lines = Object.entries(args).flatMap(([key, value]) => {
    if (without.includes(key)) return []
    const line = `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`
    return line.includes('\n') ? line.replace(': ', ':\n').replaceAll('\n', '\n  ') : line
  })
  return lines.sort((a, b) => Number(a.includes('\n')) - Number(b.includes('\n')))
}

/** `candidates` are the unfinished calls that it may be about. The model picks their ids, and may pick one twice. */
export function describeApproval(approval: HostApproval, candidates: Call[], cwd: string): Description {
  const { toolName: tool, callId, reason = '' } = approval
  const own = askedAbout.get(approval)
  const calls = own ? [own.call] : candidates.filter(({ name }) => name === tool)
  const meanings = new Set(calls.map((call) => JSON.stringify(call.arguments))).size
  const isKnown = meanings === 1 || (meanings === 0 && callId === undefined)
  const args = isKnown ? calls[0]?.arguments : undefined

  const shell = shellCallOf({ tool, args })
  const lines = shell
    ? [shell.command, ...argumentLines(args, [...SHELL_KEYS, ...ESCALATION_KEYS])]
    : argumentLines(args, ESCALATION_KEYS)
  const secrets = secretsOfCall({ tool, args }, process.env)
  const text = showWhole(lines.join('\n') || tool, MAX_REQUEST_CHARS, secrets, shell?.dialect)
  const folder = showWhole(resolve(cwd, shell?.workdir ?? ''), MAX_PATH_CHARS)
  const why = showWhole(reason, MAX_TEXT_CHARS, secrets)
  const wanted = !own && isRecord(args) && typeof args.sandbox_permissions === 'string' ? args.sandbox_permissions : ''
  const grants = own?.grants ?? GRANT.exec(reason)?.[1] ?? /^[\w-]+$/.exec(wanted)?.[0]

  return {
    kind: 'approval',
    tool: nameOf(tool),
    text: text.text,
    folder: folder.text,
    // On one line, so that the agent's words cannot pose as a command or a folder.
    reason: (own ? why.text : why.text.replace(GRANT, '')).replace(/\s+/g, ' ').trim() || undefined,
    grants: grants && nameOf(grants),
    questions: [],
    bar: isKnown
      ? (text.hidden ??
        (/[\n\t]/.test(folder.text) ? 'unprintable' : folder.hidden) ??
        (why.hidden === 'tooLong' ? why.hidden : undefined))
      : 'unknownCall',
  }
}

/** How DSH's outcomes and Belfry's replies map to each other. */
export const approvalTerms: Pick<Matter<ApprovalOutcome>, 'read' | 'accept'> = {
  read(result) {
    const outcome = result.status === 'fulfilled' ? result.value : 'cancelled'
    if (outcome === 'unavailable') return 'nobody'
    if (outcome === 'allowed-once') return { outcome: 'allowed', via: 'dsh' }
    return outcome === 'rejected' ? { outcome, via: 'dsh' } : { outcome: 'cancelled' }
  },
  accept({ kind }, { bar }) {
    if (kind === 'reject') return { value: 'rejected', end: { outcome: 'rejected' } }
    return kind === 'allow' && !bar ? { value: 'allowed-once', end: { outcome: 'allowed' } } : undefined
  },
}
