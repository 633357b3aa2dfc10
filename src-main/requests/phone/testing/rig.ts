import { expect, onTestFinished, vi } from 'vitest'
import { createSignal } from '#shared/signal'
import { temporaryHome } from '../../../activity/testing/rig'
import { startChannels } from '../../../channels'
import { startFeishu } from '../../../channels/two-way/testing/feishu'
import { type Seen, valueOf } from '../../../channels/two-way/testing/phone'
import { startTelegram } from '../../../channels/two-way/testing/telegram'
import { testContext } from '../../../kernel/testing/context'
import { startPhone } from '..'

export const SERVICES = { telegram: startTelegram, feishu: startFeishu }
export const until = <T>(read: () => T) => vi.waitFor(read, { interval: 5, timeout: 20_000 })
export const labelsOf = ({ buttons }: Seen) => buttons.map(({ label }) => label)

const SESSION = { id: 's1', title: 'Tune the arm', cwd: '/lab/rover', status: 'waiting', inFlight: [], parent: null }
const REQUEST = {
  session: 's1',
  sessionTitle: 'Tune the arm',
  kind: 'approval',
  tool: 'bash',
  text: 'git push --force',
  folder: '/lab/rover',
  reason: 'the remote has diverged',
  grants: 'danger-full-access',
  questions: [],
  since: 1,
  expiresAt: null,
  cannotAllow: null,
  ending: null,
}

/** The phone's part on a stand-in for its service, above a hub that is only a table and a list of what was done. */
export async function openRig<Name extends keyof typeof SERVICES>(name: Name, config?: (channel: any) => object[]) {
  const service = (await SERVICES[name]()) as Awaited<ReturnType<(typeof SERVICES)[Name]>>
  onTestFinished(service.close)
  const channel = { id: 'phone', ...service.channel }
  const context = testContext(temporaryHome({ channels: config?.(channel) ?? [channel] }))
  const hub = { requests: [] as any[], sessions: [{ ...SESSION }] as any[], devices: [] as any[], alerts: [] as any[] }
  const done: any[] = []
  const changes = createSignal<any>()

  function end(id: string, text: string) {
    const request = hub.requests.find((one) => one.id === id)
    request.ending = { outcome: 'answered', text }
    changes.emit(['requests'])
    return request
  }
  const reads = {
    'app.summary': () => ({ overall: 'waiting', headline: 'An agent is waiting for you', problems: [] }),
    'requests.list': () => hub.requests,
    'activity.sessions': () => hub.sessions,
    'activity.folders': () => hub.sessions.map(({ cwd }) => cwd),
    'devices.list': () => hub.devices,
    'alerts.open': () => hub.alerts,
    'devices.afterStop': () => [{ text: 'arm could not be stopped' }],
  }
  const results = {
    'requests.answer'({ id, answer, via }) {
      if (hub.requests.find((one) => one.id === id).ending) throw new Error('That request is over')
      return end(id, `${answer.kind} via ${via}`)
    },
    'agents.tell': () => ({ text: 'Sent to the agent.' }),
    'devices.halt': ({ id }) => [{ text: `${id} has stopped` }],
  }
  async function callAsUser(method: string, params: any) {
    if (reads[method]) return structuredClone(reads[method]())
    const result = results[method]?.(params)
    done.push({ method, ...params })
    return result
  }

  function start() {
    const channels = startChannels(context)
    const phone = startPhone(context, channels)
    phone.connect({ callAsUser, onChanges: changes.on })
    return { channels, phone, close: () => phone.close().then(channels.close) }
  }
  let app = start()
  onTestFinished(() => app.close())
  const listening = () => app.channels.listening.list()[0]!
  if (listening()) await until(() => expect(service.isHeard()).toBe(true))

  const shown = (id: string) => service.messages().find((message) => message.id === id)!
  async function tell(about: object[], more = {}, to = 0) {
    const message = { event: 'raised', severity: 'warning', title: 'Alert', lines: [], alert: {}, ...more } as any
    message.about = about.map((alert) => ({ session: null, kind: 'check', isOpen: true, ...alert }))
    hub.alerts = message.about.map((alert) => ({ title: 'Alert', acknowledgedAt: null, snoozedUntil: null, ...alert }))
    expect(await app.phone.send(context.settings.current.channels[to]!, message)).toMatchObject({ ok: true })
    return service.messages().at(-1)!
  }
  const raise = (more = {}) => hub.requests.push({ ...REQUEST, id: `r${hub.requests.length + 1}`, ...more })

  return {
    service,
    context,
    hub,
    results,
    done,
    end,
    shown,
    tell,
    raise,
    listening,
    handlers: () => app.phone.handlers,
    changed: () => changes.emit(['requests']),
    /** Raises a request, and its alert. Gives the message. */
    ask: (more = {}) => (raise(more), tell([{ id: 'a1', kind: 'waiting', session: 's1' }])),
    /** Presses a button on the message as it is now, and waits until the message has followed. */
    async press(id: string, label: string | RegExp) {
      const before = shown(id)
      const said = await service.press(id, valueOf(before, label))
      await until(() => expect(shown(id).buttons).not.toEqual(before.buttons))
      return said
    },
    /** Writes to the bot, and gives what it sends back. */
    async write(text: string, replyTo?: string) {
      const count = service.messages().length
      service.write(text, { replyTo })
      await until(() => expect(service.messages().length).toBeGreaterThan(count))
      return service.messages().at(-1)!
    },
    async restart(meanwhile?: () => void) {
      await app.close()
      await until(() => expect(service.isHeard()).toBe(false))
      meanwhile?.()
      app = start()
      await until(() => expect(service.isHeard()).toBe(true))
    },
  }
}
