import { HOUR, MINUTE } from '#shared/time'

/** The demo's plot, in times relative to its start: the rover drops off the network, and later its battery runs low. */
export function createStory(start: number) {
  const outage = { from: start - 11 * MINUTE, to: start - 7 * MINUTE }
  const hoursAgo = (from: number, to: number) => ({ from: start - from * HOUR, to: start - to * HOUR })
  const night = { flat: hoursAgo(9, 7.7), asking: hoursAgo(7, 6.6), asleep: hoursAgo(5, 4.4) }
  const isIn = ({ from, to }: typeof outage, at: number) => at >= from && at < to
  const wave = (at: number, periodMs: number) => Math.sin((at / periodMs) * 2 * Math.PI)
  const round = (value: number) => Math.round(value * 10) / 10

  return {
    start,
    outage,
    night,
    isRoverDown: (at: number) => isIn(outage, at),
    isAsleep: (at: number) => isIn(night.asleep, at),
    rover(at: number) {
      const draining = 17 + (start - at) / (2 * MINUTE)
      const battery = draining < 95 ? Math.max(9, draining) : 70 + 25 * wave(at, 9 * HOUR)
      return {
        battery: isIn(night.flat, at) ? 18 : Math.floor(battery),
        motorTempC: round(47 + 8 * wave(at, 13 * MINUTE) + wave(at, 47_000)),
        mode: 'auto',
      }
    },
    server: (at: number) => ({
      queueDepth: Math.round(14 + 9 * wave(at, 7 * MINUTE) + 4 * wave(at, 53_000)),
      status: 'up',
    }),
    computer: (at: number) => ({
      cpu: { usagePercent: round(30 + 18 * wave(at, 6 * MINUTE) + 9 * wave(at, 71_000)) },
      memory: { usedPercent: round(48 + 6 * wave(at, 50 * MINUTE)) },
    }),
  }
}

export type Story = ReturnType<typeof createStory>
