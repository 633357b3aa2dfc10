import type * as z from 'zod/mini'
import type { Language } from '#shared/messages/define'
import type { Report } from '../context/briefing'
import type { Session, Sessions } from '../context/sessions'
import type { HostCall, HostTool } from '../host'
import { agentOf, parseArguments } from './arguments'

interface ReportTool<Schema extends z.ZodMiniType> {
  name: string
  description: string
  /** As JSON Schema for the model, which DSH does not enforce, and as the schema that is enforced. */
  properties: Record<string, { type: string }>
  schema: Schema
  /** The result's flags besides `changed`. */
  flags?: string[]
  report(
    args: z.output<Schema>,
    session: Session,
    call: HostCall,
  ): Promise<Report & { observedAt: number; healthy?: boolean }>
}

/** Stops waiting when the call is cancelled. The work goes on, since other sessions may share it. */
function unlessAborted<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason)
    signal.addEventListener('abort', abort)
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
    if (signal.aborted) abort()
  })
}

/** What `runtime_env` and `status_check` have in common. The model sees only the result's text. */
export function reportTool<Schema extends z.ZodMiniType>(
  sessions: Sessions,
  language: Language,
  { name, description, properties, schema, flags = [], report }: ReportTool<Schema>,
): HostTool {
  const fields = {
    text: { type: 'string' },
    observedAt: { type: 'string' },
    ...Object.fromEntries(['changed', ...flags].map((flag) => [flag, { type: 'boolean' }])),
  }
  return {
    name,
    description,
    parameters: { type: 'object', properties },
    output: {
      schema: { type: 'object', properties: fields, required: Object.keys(fields), additionalProperties: false },
      render: (_args, { text }: { text: string }) => [{ type: 'text', text }],
    },
    async execute(args, call) {
      const { signal, parent } = call
      const parsed = parseArguments(schema, args, language)
      signal.throwIfAborted()
      const session = sessions.of(agentOf(call, language))
      const { markTold, changed, observedAt, ...result } = await unlessAborted(signal, report(parsed, session, call))
      // In code mode the result goes to a program, which may never show it to the model.
      if (parent === undefined) markTold()
      const isFirstUse = !session.used.has(name)
      session.used.add(name)
      return { ...result, observedAt: new Date(observedAt).toISOString(), changed: changed || isFirstUse }
    },
  }
}
