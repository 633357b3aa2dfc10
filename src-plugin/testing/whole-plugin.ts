import { onTestFinished, vi } from 'vitest'
import * as z from 'zod/mini'
import { pluginSchema } from '#shared/config/plugin'
import { homePaths } from '#shared/node/paths'
import { createSignal } from '#shared/signal'
import { pluginEventSchema } from '#shared/wire/events'
import { startContext } from '../context'
import { openFolder } from '../context/testing/folder'
import { reading } from '../context/testing/situations'
import { startControl } from '../control'
import { createWatch } from '../observe'
import { watchCaught } from './caught'
import { createFakeHost, errored, exited, succeeded } from './fake-host'

/** The observer and both parts on a fake host and a fake clock, with a link whose readings the test sets. */
export async function wholePlugin(row: object = {}, hostServices?: object): Promise<any> {
  const folder = await openFolder()
  watchCaught()
  const changed = createSignal()
  const read = createSignal<string[]>()
  const reported: any[] = []
  const checks = new Map<string, any>()
  const settings: any = {
    current: z.parse(pluginSchema, row),
    ruleProblems: [],
    saved() {},
    catchUp() {},
    onChange: changed.on,
  }
  const link: any = {
    state: 'open',
    report: (event: object) => reported.push(z.parse(pluginEventSchema, event)),
    flushSoon() {},
    flush() {},
    probe: () => true,
    beforeFlush: createSignal().on,
    onReadings: read.on,
    settled: async () => {},
    readings: () => [...checks.values()].map((check) => ({ ...check, ageMs: Date.now() - check.observedAt })),
    checkProblems: () => [],
    runChecks: async () => {},
  }
  const dsh = createFakeHost(hostServices)
  const tools = new Map<string, any>()
  const guards = new Set<any>()
  dsh.host.tools.guard = (guard: unknown) => (guards.add(guard), () => guards.delete(guard))
  dsh.host.on('agent/created', ({ agent: { ctx } }: any) => {
    ctx.systemPrompt = dsh.host.systemPrompt
    ctx.tools.register = (tool: any) => (tools.set(tool.name, tool), () => tools.delete(tool.name))
  })
  const watch = createWatch(dsh.host, link, settings)

  function load() {
    const { observer, detach } = watch.attach(dsh.host)
    const services = { host: dsh.host, paths: homePaths(folder.belfryHome), settings, link, observer }
    const stops = [startContext, startControl].map((start) => start(services))
    return () => Promise.all(stops.map(async (stop) => stop())).then(detach)
  }
  let unload = load()
  const agent = dsh.addAgent('s', { cwd: folder.workspace })

  /** Runs a call through the pipeline, and gives the tool's result or the refusal. */
  async function run(name: string, args: unknown, more: object = {}) {
    const call = dsh.makeCall(name, args, { agent, ...more })
    const refusal = [...guards].map((guard) => guard(call)).find(Boolean)
    const body = async () => (tools.has(name) ? succeeded(await tools.get(name).execute(args, call)) : exited(0))
    const result = refusal ? errored(refusal) : await dsh.waterfall('tools/execute', call, body)
    dsh.emit('tools/result', call, result)
    return refusal ?? result.value
  }

  const step = async (messages: object[] = []) => (await agent.step(2, messages)).messages.at(-1)?.content?.[0].text
  // The first report reads the disk, which takes the real clock.
  const firstReport = await step()
  await run('runtime_env', {})
  vi.useFakeTimers()
  agent.startTurn()
  onTestFinished(async () => {
    vi.useRealTimers()
    await unload()
  })
  return {
    ...dsh,
    agent,
    link,
    watch,
    tools,
    run,
    step,
    firstReport,
    events: (type: string) => reported.filter((event) => event.type === type),
    /** The app sends a reading that it has just taken. With no state, the check is removed. */
    async send(id: string, state?: string, more: object = {}) {
      if (state) checks.set(id, reading(id, { state, observedAt: Date.now(), reasons: [], ...more } as never))
      else checks.delete(id)
      read.emit([id])
      await vi.advanceTimersByTimeAsync(1)
    },
    /** The app tells of a stop of the device `arm`. */
    async tellStop(state: string, cause = 'check') {
      watch.drives.hear([{ id: 'arm', stop: { state, cause, at: Date.now(), sessions: ['s'] } } as never])
      await vi.advanceTimersByTimeAsync(1)
    },
    configure(next: object) {
      settings.current = z.parse(pluginSchema, next)
      changed.emit()
    },
    async reload() {
      await unload()
      unload = load()
    },
  }
}
