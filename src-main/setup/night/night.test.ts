import { expect, test } from 'vitest'
import * as z from 'zod/mini'
import { settingsSchema } from '#shared/config/settings'
import { nightFindings } from '.'

const arm = { id: 'arm', programs: 'armctl', unless: 'robot', stop: { kind: 'command', command: ['armctl', 'stop'] } }
const hook = { id: 'ops', kind: 'webhook', url: 'http://127.0.0.1:1' }
const robot = { id: 'robot', state: 'ok', reasons: [] }
const alerts = { heartbeatUrl: 'http://127.0.0.1:1' }
const running = {
  channels: [{ id: 'ops', health: 'ok' }],
  heartbeat: { lastOkAt: 1, error: null },
  alerts: [],
  power: 'mains',
  brokenStops: new Map(),
}

function findings({ config, app, ...rest }: any = {}) {
  const settings = z.parse(settingsSchema, { channels: [hook], alerts, plugin: { feedforward: [arm] }, ...config })
  const evening = { settings, checks: [robot], unstopped: [], app: app === null ? undefined : { ...running, ...app } }
  return nightFindings({ ...evening, ...rest }, 'en')
}

const night = { from: '22:00', to: '07:00' }
const low = { ...robot, state: 'failing', reasons: ['battery 12% is below 20%'] }

const hearing = (more: object) => ({
  app: { channels: [{ id: 'ops', health: 'ok', listening: { state: 'listening', meddling: [], ...more } }] },
})

test.each<[object, ...RegExp[]]>([
  [{}],
  [{ checks: [low] }, /^fault .*robot: battery 12% is below 20%/, /^fault .*arm is shut/],
  [{ checks: [{ ...robot, state: 'unknown', reasons: ['too old'] }] }, /^fault .*no reading: too old/, /^fault .*shut/],
  [{ checks: [{ ...robot, state: 'disabled' }] }, /^note Every check/, /^fault .*robot, which is switched off/],
  [{ checks: [{ ...robot, id: 'other' }] }, /^fault .*robot, which does not exist/],
  [{ checks: [{ ...robot, workspace: '/w', state: 'unknown', cause: 'untrusted' }, robot] }, /^note .*no reading/],
  [{ config: { plugin: { feedforward: [{ ...arm, stop: undefined }] } } }, /^note .*arm has no stop/],
  [{ config: { plugin: { feedforward: [arm], watchOnly: true } } }, /^fault .*no interlock holds/],
  [{ app: { brokenStops: new Map([['arm', 'no key']]) } }, /^fault .*arm would fail: no key/],
  [{ unstopped: ['arm'] }, /^fault arm has not been stopped/],
  [{ config: { channels: [{ ...hook, enabled: false }] } }, /^note There is no channel/],
  [{ config: { channels: [{ ...hook, minSeverity: 'critical' }] } }, /^note .*only critical/],
  [{ app: { channels: [{ id: 'ops', health: 'dead' }] } }, /^fault .*ops is not delivering/],
  [{ app: { channels: [{ id: 'ops', health: 'unused' }] } }, /^note .*not delivered anything/],
  [hearing({})],
  [hearing({ state: 'failing', error: 'HTTP 502' }), /^fault .*not listening/],
  [hearing({ caution: 'The server refuses buttons.' }), /^fault A press .*would not reach/],
  [hearing({ meddling: ['another poller'] }), /^fault Something else/],
  [
    {
      app: {
        alerts: [
          { title: 'a', muted: true },
          { title: 'b', snoozedUntil: 1 },
        ],
      },
    },
    /muted: a/,
    /snoozed: b/,
  ],
  [{ config: { alerts: { ...alerts, ignore: ['waiting'] } } }, /^note .*switched off/],
  [{ config: { alerts: { ...alerts, quietHours: night } } }, /^note From 22:00 to 07:00/],
  [{ config: { alerts: { ...alerts, quietHours: { ...night, except: ['waiting'] } } } }],
  [{ config: { alerts: { ...alerts, quietHours: { ...night, enabled: false } } } }],
  [{ config: { desktop: { keepAwake: false } } }, /^note .*may go to sleep/],
  [{ app: { power: 'battery' } }, /^note .*on battery/],
  [{ app: { power: 'unknown' } }, /^note .*could not be read/],
  [{ app: { power: undefined } }, /^note Only the tray app/],
  [{ config: { alerts: {} } }, /^note There is no heartbeat/],
  [{ app: { heartbeat: { lastOkAt: null, error: null } } }, /^note .*not got through/],
  [{ app: { heartbeat: { lastOkAt: 1, error: 'HTTP 500' } } }, /^fault .*HTTP 500/],
])('%j', (change, ...expected) => {
  const found = findings(change).filter(({ level }) => level !== 'ok')
  expect(found.map(({ level, cause }) => `${level} ${cause}`)).toEqual(
    expected.map((text) => expect.stringMatching(text)),
  )
  expect(found.filter(({ fix }) => !fix)).toEqual([])
})

test('with no app, nothing is ok', () => {
  const levels = findings({ app: null, checks: [{ ...robot, state: 'unknown' }] }).map(({ level }) => level)
  expect(levels).toEqual(['note', 'fault', 'note', 'note', 'note'])
})

test('a thousand failing checks make a short list', () => {
  const checks = Array.from({ length: 1000 }, (_, index) => ({ ...low, id: `c${index}` }))
  expect(findings({ checks })[10]).toMatchObject({ level: 'fault', cause: '990 more checks are not ok.' })
})
