import type { CheckStatus } from '#shared/checks/status'
import type { PluginEvent } from '#shared/wire/events'

const TOOLS = [
  'bash',
  'bash',
  'bash',
  'read',
  'read',
  'edit',
  'write',
  'grep',
  'glob',
  'web_fetch',
  'job_output',
  'skill',
]
const COMMANDS = ['npm test -- --run', 'git diff --stat', 'ros2 topic echo --once', 'colcon build', 'python 标定.py']

export function seededRandom(seed: number) {
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647
  const below = (limit: number) => Math.floor(random() * limit)
  return { random, below, pick: <T>(items: T[]) => items[below(items.length)]! }
}

/** Seeded, so that every run sees the same traffic. */
export function createTraffic(seed = 1) {
  const { random, below, pick } = seededRandom(seed)
  let calls = 0

  return {
    session: (session: string, at: number, parent?: string): PluginEvent => ({
      type: 'session',
      at,
      session,
      cwd: `/home/me/project-${below(12)}`,
      title: `Fix the flaky test in module ${below(1000)}`,
      model: 'deepseek-v4-flash',
      sandboxMode: 'workspace-write',
      parent,
      subagent: parent !== undefined,
      checksFile: 'runtime-checks.json',
    }),
    /** Latencies spread evenly over five orders of magnitude, which is the hardest case for the sketches. */
    call(session: string, at: number): PluginEvent {
      const luck = random()
      const outcome = luck < 0.9 ? 'ok' : luck < 0.98 ? 'failed' : luck < 0.999 ? 'blocked' : 'timedOut'
      return {
        type: 'call',
        at,
        session,
        call: ++calls,
        tool: pick(TOOLS),
        summary: `${pick(COMMANDS)} src/module-${below(5000)}/index.ts`,
        outcome,
        ...(outcome !== 'ok' && { code: `exit-${below(8)}`, error: `No such file or directory: item ${below(1000)}` }),
        latencyMs: Math.round(10 ** (random() * 5 + 1)) / 20,
        bytesIn: below(400),
        bytesOut: below(20_000),
      }
    },
    usage: (session: string, at: number): PluginEvent => ({
      type: 'usage',
      at,
      session,
      input: below(2000),
      cacheRead: below(80_000),
      cacheWrite: 0,
      output: below(900),
    }),
    control: (session: string, at: number, template: object) =>
      ({ type: 'control', at, session, state: { ...template, pHat: random() } }) as PluginEvent,
    check(number: number, at: number, intervalMs: number): CheckStatus {
      const failing = random() < 0.01
      const tenths = () => below(1000) / 10
      const hardware = () => ({
        cpu: { usagePercent: tenths(), cores: 8 },
        memory: { totalBytes: 2 ** 34, usedBytes: below(2 ** 34), usedPercent: tenths() },
        disk: [{ path: '/', totalBytes: 2 ** 39, freeBytes: below(2 ** 39), usedPercent: tenths() }],
      })
      return {
        key: `check-${number}`,
        id: `check-${number}`,
        kind: number ? 'http' : 'hardware',
        state: failing ? 'failing' : 'ok',
        observedAt: at,
        since: 0,
        durationMs: tenths(),
        data: number ? { _status: 200, battery: tenths(), temperature: tenths(), mode: 'idle' } : hardware(),
        reasons: failing ? ['battery 12 < 20'] : [],
        faults: failing ? ['battery:min'] : [],
        unstable: false,
        intervalMs,
        timeoutMs: 5000,
      }
    },
  }
}
