import { checkView, Simulation } from './simulation'

export { HOUR, MINUTE, SECOND } from '#shared/time'

const FAULTS = {
  x: { faults: ['unreachable'], reasons: ['connection refused'] },
  e: { faults: ['status'], reasons: ['HTTP 503'] },
  h: { faults: ['heat:max'], reasons: ['heat is 91, above 80'] },
  b: { faults: ['battery:min'], reasons: ['battery is 12, below 20'] },
  B: { faults: ['battery:min', 'heat:max'], reasons: ['battery is 12, below 20', 'heat is 91, above 80'] },
}

/** A simulation with short words for what tests do most. */
export class Script extends Simulation {
  /** One run: `.` ok, `x` unreachable, `e` an error, `b` a low battery, `h` too hot, `B` both. */
  run(id: string, mark: string, more: any = {}) {
    this.result(checkView(id, { ...(mark in FAULTS && { state: 'failing', ...FAULTS[mark] }), ...more }))
  }

  /** A run every ten seconds. */
  runs(id: string, marks: string, more: any = {}) {
    for (const mark of marks) {
      this.run(id, mark, more)
      this.pass(10_000)
    }
  }

  /** Runs each check every second, as its function of the second says. */
  watch(seconds: number, checks: Record<string, (second: number) => [mark: string, more?: any]>) {
    for (let second = 0; second < seconds; second++) {
      for (const [id, runAt] of Object.entries(checks)) {
        const [mark, more] = runAt(second)
        if (mark) this.run(id, mark, { intervalMs: 1000, ...more })
      }
      this.pass(1000)
    }
  }

  begin(session = 's1', more: any = {}) {
    const about = { cwd: '/work/arm', title: 'Calibrate', subagent: false, checksFile: '', ...more }
    this.events(
      { type: 'session', session, ...about },
      { type: 'turn-start', session, turn: 1, at: more.at ?? this.now },
    )
  }

  endTurn(session = 's1', more: any = {}) {
    this.events({ type: 'turn-end', session, turn: 1, reason: 'completed', durationMs: 60_000, ...more })
  }

  use(output: number, session = 's1') {
    this.events({ type: 'usage', session, model: 'model', input: 0, cacheRead: 0, cacheWrite: 0, output })
  }

  /** The titles that one audience has been sent. */
  heard(to = 'ops') {
    this.pass(0)
    return this.delivered.filter((message) => message.to === to).map(({ title }) => title)
  }
}

export function atDesk(settings = {}) {
  return Object.assign(new Script(settings), { desktop: {} as Simulation['desktop'] })
}
