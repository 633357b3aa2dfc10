import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import * as z from 'zod/mini'
import { homePaths } from '#shared/node/paths'
import { createSignal } from '#shared/signal'
import { pluginEventSchema } from '#shared/wire/events'
import { startControl } from '..'
import { followNews } from '../../devices/news'
import { plainCall, summaryOf } from '../../observe/describe-call'
import { openSettings } from '../../settings'
import { watchCaught } from '../../testing/caught'

/** In this system's own form, as the home and temp folders that the rules compare it with are. */
const WORKSPACE = resolve('/home/user/robot')

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'belfry-control-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

export const reading = (id: string, more: object = {}) => ({
  key: id,
  id,
  state: 'ok',
  since: 0,
  ageMs: 0,
  data: {},
  reasons: [],
  intervalMs: 5000,
  timeoutMs: 1000,
  ...more,
})

/** The control part with real settings files, between a stand-in for DSH's pipeline and one for the link. */
export function startRig(config: object | string = {}, { home = scratchFolder(), row = {} } = {}): any {
  const caught = watchCaught()
  const paths = homePaths(home)
  const write = (value: object | string) =>
    writeFileSync(paths.config, typeof value === 'string' ? value : JSON.stringify({ plugin: value }))
  write(config)
  const stderr = vi.spyOn(console, 'error').mockImplementation(() => {})
  const settings = openSettings(paths.config, row, 'test')
  settings.follow(row)()

  const signals = Object.fromEntries(
    ['onCall', 'onAgent', 'onSessionEnd', 'onTurnStart', 'onCompaction', 'flush'].map((name) => [
      name,
      createSignal<any>(),
    ]),
  ) as Record<string, any>
  const hooks: any = {}
  const hook = (name: string) => (listener: unknown) => ((hooks[name] = listener), () => {})
  const producers: any[] = []
  const never = () => () => {}
  const tools = new Map<string, any>()
  const events: any[] = []
  const world = {
    answer: 'unavailable',
    policy: 'ask',
    questions: [] as string[],
    readings: [] as any[],
    whileAsking() {},
  }
  const link = {
    state: 'open',
    report: (event: unknown) => events.push(z.parse(pluginEventSchema, event)),
    beforeFlush: signals.flush.on,
    settled: async () => {},
    readings: () => world.readings,
  }
  const approval = {
    effectivePolicy: () => world.policy,
    request: async ({ reason }: any) => (world.questions.push(reason), world.whileAsking(), world.answer),
  }
  const stop = startControl({
    paths,
    settings,
    link,
    host: {
      on: (_name: string, listener: unknown) => hook('before')(listener),
      get: (name: string) => (name === 'approval' ? approval : undefined),
      tools: {
        guard: hook('guard'),
        schemas: (agent: any) => [
          {
            name: 'bash',
            parameters: { properties: agent?.session.header.agentPreset === 'minimal' ? {} : { workdir: {} } },
          },
          ...['read', ...tools.keys()].map((name) => ({ name })),
        ],
      },
    },
    observer: {
      ...Object.fromEntries(Object.entries(signals).map(([name, signal]) => [name, signal.on])),
      beforeStep: (produce: unknown) => (producers.push(produce), () => {}),
      afterApproval: hook('afterApproval'),
      steering: { rootOf: (agent: unknown) => agent, onTurnEnd: never, onStop: never, onResume: never },
      offerTool: (tool: any) => (tools.set(tool.name, tool), () => tools.delete(tool.name)),
      drives: { admit: () => undefined, news: followNews(() => 'en') },
      cwdOf: (agent: any) => agent.session.header.cwd ?? WORKSPACE,
      isSubagent: (agent: any) => agent.session.header.origin === 'subagent',
    },
  } as any)
  onTestFinished(async () => {
    await stop()
    stderr.mockRestore()
  })

  function session(id = 's', header: object = {}) {
    const agent = { id, session: { id, header: { createdAt: Date.now(), ...header } } }
    signals.onAgent.emit(agent)
    const notices: string[] = []
    const own = (type: string) => events.filter((event) => event.type === type && event.session === id)

    /** Returns the refusal, if there is one. */
    async function call(
      name: string,
      args: unknown,
      { outcome = 'ok', text = '', byPerson = false, unknown, jobEnded, ...more }: any = {},
    ) {
      const call = { name, arguments: args, agent }
      await hooks.before(call, async () => ({ kind: 'allow' }))
      const refusal = hooks.guard(call)
      const event = {
        type: 'call',
        at: Date.now(),
        session: id,
        tool: name,
        summary: summaryOf(call),
        latencyMs: 1,
        ...more,
      }
      signals.onCall.emit({
        call: plainCall(call as any, () => WORKSPACE),
        identity: call,
        event: { ...event, outcome: refusal ? 'blocked' : outcome },
        byPerson,
        unknown,
        jobEnded,
        resultTexts: [refusal ?? text],
      })
      return refusal
    }
    async function step() {
      for (const produce of producers) notices.push(...((await produce({ agent }))?.text.split('\n') ?? []))
    }
    /** A step of one call. */
    const act = (...args: Parameters<typeof call>) => step().then(() => call(...args))
    return {
      notices,
      call,
      step,
      act,
      bash: (command: string, result?: object, description = 'Run') => act('bash', { command, description }, result),
      fail: (command: string, more?: object) => act('bash', { command }, { outcome: 'failed', text: 'no', ...more }),
      use: (tool: string, args: unknown = {}) => tools.get(tool).execute(args, { name: tool, agent }),
      state: () => (signals.flush.emit(), own('control').at(-1)?.state),
      events: own,
      verdicts: (verdict: string) => own('verdict').flatMap((event) => (event.verdict === verdict ? event.active : [])),
      hits: () => own('rule-hit').map(({ rule, effect }) => `${rule} ${effect}`),
      newTurn: () => signals.onTurnStart.emit(id),
      compact: () => signals.onCompaction.emit(id),
      end: () => signals.onSessionEnd.emit(id),
    }
  }

  return {
    home,
    world,
    link,
    hooks,
    tools,
    stderr,
    caught,
    session,
    stop,
    problems: () => events.findLast((event) => event.type === 'problems')?.messages ?? [],
    logged: () =>
      readFileSync(paths.stateLog, 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    /** Saves the file, and leaves it to the plugin to notice. */
    write,
    edit(value: object | string) {
      write(value)
      settings.follow(row)()
    },
  }
}

export async function times(count: number, work: (index: number) => unknown): Promise<void> {
  for (let index = 0; index < count; index++) await work(index)
}
