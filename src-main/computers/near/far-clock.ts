import { isRecord } from '#shared/records'
import { SECOND } from '#shared/time'

/** Less than this is the link's delay, or not worth moving every row for. */
const TOLERANCE_MS = 2 * SECOND
const SAMPLES = 3
const TIMES = /^(at|since|until|snoozedUntil|\w+At)$/
/** What a check has read is not Belfry's to change. */
const READINGS = ['data', 'expectations', 'sensors']

/** How far another computer's clock is ahead of this one's. */
export class FarClock {
  /** By this much its rows' times are moved back. */
  shift = 0
  private samples: number[] = []

  /** Returns whether `shift` has changed. */
  note(farNow: number, now: number): boolean {
    this.samples = [...this.samples.slice(1 - SAMPLES), farNow - now]
    if (Math.abs(this.ahead - this.shift) < TOLERANCE_MS) return false
    this.shift = Math.abs(this.ahead) < TOLERANCE_MS ? 0 : this.ahead
    return true
  }

  /** Delay only makes its clock look earlier, so the latest-looking sample is the truest. */
  get ahead(): number {
    return this.samples.length > 0 ? Math.max(...this.samples) : 0
  }

  /** The same, with every time on this computer's clock. */
  toHere<T>(value: T): T {
    if (this.shift === 0) return value
    if (Array.isArray(value)) return value.map((item: unknown) => this.toHere(item)) as T
    if (!isRecord(value)) return value
    const moved = Object.entries(value).map(([key, item]) => {
      if (typeof item === 'number') return [key, TIMES.test(key) ? item - this.shift : item]
      return [key, READINGS.includes(key) ? item : this.toHere(item)]
    })
    return Object.fromEntries(moved) as T
  }
}
