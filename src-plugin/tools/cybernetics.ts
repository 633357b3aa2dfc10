import * as z from 'zod/mini'
import { BUILT_IN_RULE } from '#shared/config/rule-reading'
import { GEARS } from '#shared/control'
import { controlToolMessages } from '#shared/messages/control-tools'
import type { ControlState } from '#shared/wire/control-events'
import { askPerson } from '../control/approval'
import type { ControlLoop } from '../control/control-loop'
import { explainCheck, isCheckOk } from '../control/rules/interlock'
import type { RuleBook } from '../control/rules/rule-book'
import type { StateLog } from '../control/state-log'
import type { HostAgent, HostCall, HostTool } from '../host'
import { named, quoted } from '../quote'
import type { PluginServices } from '../services'
import { agentOf, parseArguments } from './arguments'
import { describeFailures, describeLog, describeState, listed } from './cybernetics-reports'
import { describeNextStep } from './next-step'

/** From narrow to wide. */
const SANDBOX_MODES = ['read-only', 'workspace-write', 'danger-full-access'] as const
const DEFAULT_LOG_ENTRIES = 50
const MAX_LOG_ENTRIES = 5000
const MAX_NAMES = 100
const MIN_CALLS_TO_JUDGE = 3

interface Parts {
  services: PluginServices
  control: ControlLoop
  book: RuleBook
  log: StateLog
}

type Run<Args> = (args: Args, agent: HostAgent, call: HostCall) => (string | false)[] | Promise<(string | false)[]>

const strings = { type: 'array', items: { type: 'string' } }

export function cyberneticsTools({ services, control, book, log }: Parts): HostTool[] {
  const { host, settings, link, observer } = services
  const { language } = settings.current
  const t = controlToolMessages[language]
  const names = z._default(z.array(z.string().check(z.trim())).check(z.maxLength(MAX_NAMES)), [])

  function tool<Shape extends z.core.$ZodLooseShape>(
    head: Pick<HostTool, 'name' | 'description'> & { properties: object; required?: string[] },
    shape: Shape,
    run: Run<z.output<z.ZodMiniObject<Shape>>>,
  ): HostTool {
    const { name, description, ...parameters } = head
    return {
      name,
      description,
      parameters: { type: 'object', ...parameters },
      output: { schema: { type: 'string' }, render: (_args, text: string) => [{ type: 'text', text }] },
      async execute(args, call) {
        const lines = await run(parseArguments(z.object(shape), args, language), agentOf(call, language), call)
        return lines.filter(Boolean).join('\n')
      },
    }
  }

  const stateOf = ({ id }: HostAgent) => control.loopOf(id).gauges(settings.current, Date.now())

  function describeSession(agent: HostAgent, state: ControlState) {
    const loop = control.loopOf(agent.id)
    return [describeNextStep(services, agent, { state, loop, rules: book.rules }), ...describeState(state, loop, t)]
  }

  function describeRules() {
    const builtIn = settings.current.control.builtInRule ? [`${BUILT_IN_RULE} (ask)`] : []
    const own = book.rules.map(({ id, action, unless }) => {
      const condition = unless.length > 0 ? ` unless ${unless.map((name) => named(name)).join(', ')}` : ''
      return `${named(id)} (${action}${condition})`
    })
    return [
      `${t.rules}: ${listed([...new Set([...own, ...builtIn])], t)}`,
      book.problems.length > 0 && `${t.ruleProblems}: ${quoted(book.problems.join(' '), 400)}`,
    ]
  }

  const snap = tool(
    {
      name: 'cybernetics_snap',
      description: t.snapDescription,
      properties: { mode: { type: 'string', enum: GEARS } },
    },
    { mode: z.optional(z.string()) },
    ({ mode }, agent) => {
      const gear = GEARS.find((known) => known === mode?.trim().toLowerCase())
      if (gear) control.pin(agent.id, gear)
      const state = stateOf(agent)
      log.add({ ts: Date.now(), event: 'snap', sid: agent.id, state })
      return [...describeSession(agent, state), ...describeRules()]
    },
  )

  const status = tool(
    {
      name: 'cybernetics_status',
      description: t.statusDescription,
      properties: { n: { type: 'integer' } },
    },
    { n: z._default(z.number(), DEFAULT_LOG_ENTRIES) },
    async ({ n }, agent) => {
      const entries = await log.read(agent.id, Math.min(MAX_LOG_ENTRIES, Math.max(1, n)))
      const state = stateOf(agent)
      return [
        ...describeSession(agent, state),
        ...describeFailures(state, t),
        ...describeLog(entries, t),
        ...describeRules(),
      ]
    },
  )

  const check = tool(
    {
      name: 'cybernetics_check',
      description: t.checkDescription,
      properties: {
        goal: { type: 'string' },
        requiredTools: strings,
        requiredChecks: strings,
      },
      required: ['goal'],
    },
    { goal: z.string(), requiredTools: names, requiredChecks: names },
    async ({ goal, requiredTools, requiredChecks }, agent) => {
      const available = host.tools.schemas(agent).map(({ name }) => name)
      const missing = requiredTools.filter((name) => !available.includes(name))
      const present = requiredTools.filter((name) => available.includes(name))
      const { reliability } = control.loopOf(agent.id)
      const failing = present.filter((name) => {
        const { calls = 0, failures = 0 } = reliability.tallyOf(name) ?? {}
        return calls >= MIN_CALLS_TO_JUDGE && failures > calls / 2
      })

      if (requiredChecks.length > 0) await link.settled()
      const cwd = observer.cwdOf(agent)
      const unmet = requiredChecks.filter((id) => !isCheckOk(link, cwd, id))
      const controllable = missing.length === 0 && unmet.length === 0
      const line = (label: string, items: string[]) =>
        items.length > 0 &&
        `${label}: ${listed(
          items.map((name) => named(name)),
          t,
        )}`
      return [
        `${t.goal}: ${quoted(goal, 200)}`,
        `${t.verdict}: ${controllable ? 'controllable' : 'not-controllable'}`,
        line(t.missingTools, missing),
        missing.length > 0 && line(t.availableTools, available),
        line(
          t.untestedTools,
          present.filter((name) => !reliability.tallyOf(name)),
        ),
        line(t.failingTools, failing),
        line(
          t.checksOk,
          requiredChecks.filter((id) => !unmet.includes(id)),
        ),
        ...unmet.slice(0, 10).map((id) => explainCheck(link, cwd, id, language)),
        controllable ? t.goAhead : t.replan,
      ]
    },
  )

  const sandboxMode = tool(
    {
      name: 'cybernetics_sandbox_mode',
      description: t.sandboxDescription,
      properties: { mode: { type: 'string', enum: SANDBOX_MODES } },
      required: ['mode'],
    },
    { mode: z.enum(SANDBOX_MODES) },
    async ({ mode }, { id, session }, call) => {
      const current = host.get('sandboxPolicy')?.resolve({ session }).mode
      if (current === undefined) throw new Error(t.noSandbox)
      // A mode that is not known here counts as the narrowest, so leaving it needs approval.
      if (SANDBOX_MODES.indexOf(mode) > SANDBOX_MODES.findIndex((known) => known === current)) {
        const answer = await askPerson(services, call, t.askWiden(current, mode), mode)
        if (answer !== 'approved') throw new Error((answer === 'nobody' ? t.widenUnasked : t.widenRejected)(current))
      }
      if (mode !== current) {
        session.append('sandbox/mode', { mode })
        log.add({ ts: Date.now(), event: 'sandbox-mode-switch', sid: id, mode })
      }
      return [t.sandboxIs(mode)]
    },
  )

  return [snap, status, check, sandboxMode]
}
