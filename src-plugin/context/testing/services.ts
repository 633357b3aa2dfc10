import * as z from 'zod/mini'
import { pluginSchema } from '#shared/config/plugin'
import { homePaths } from '#shared/node/paths'
import { createSignal } from '#shared/signal'
import { startContext } from '..'
import { createWatch } from '../../observe'
import type { Reading } from '../../services'
import { createFakeHost, succeeded } from '../../testing/fake-host'

/** The context part and the real observer on a small host, with a link that the caller sets. */
export function startOnFakeHost(home: string, row: object = {}) {
  const changed = createSignal()
  const settings: any = { current: z.parse(pluginSchema, row), onChange: changed.on }
  const link: any = {
    state: 'open',
    current: [] as Reading[],
    report() {},
    flushSoon() {},
    probe: () => true,
    beforeFlush: createSignal().on,
    settled: async () => {},
    readings: () => link.current,
    checkProblems: () => [],
    runChecks: async () => {},
  }
  const dsh = createFakeHost()
  const tools = new Map<string, any>()
  const sections = new Set<any>()
  dsh.host.on('agent/created', ({ agent: { ctx } }: any) => {
    ctx.systemPrompt = { section: (section: any) => (sections.add(section), () => sections.delete(section)) }
    ctx.tools.register = (tool: any) => (tools.set(tool.name, tool), () => tools.delete(tool.name))
  })
  const { observer, detach } = createWatch(dsh.host, link, settings).attach(dsh.host)
  const stop = startContext({ host: dsh.host, paths: homePaths(home), settings, link, observer })

  return {
    link,
    tools,
    sections,
    configure(next: object) {
      settings.current = z.parse(pluginSchema, next)
      changed.emit()
    },
    addSession(id: string, cwd: string) {
      const agent = dsh.addAgent(id, { cwd })
      return {
        agent,
        step: async (): Promise<string | undefined> => (await agent.step()).messages[0]?.content[0].text,
        finishCall: (name: string, args = {}) => dsh.start(name, args, { agent }).finish(succeeded()),
        use: (name: string, args: unknown = {}, more: object = {}) =>
          tools.get(name).execute(args, dsh.makeCall(name, args, { agent, ...more })),
      }
    },
    async stop() {
      await stop()
      detach()
    },
  }
}
