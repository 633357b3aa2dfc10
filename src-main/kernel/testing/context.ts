import { expect, onTestFinished } from 'vitest'
import { homePaths } from '#shared/node/paths'
import { catchWith, createSignal } from '#shared/signal'
import { overlap } from '../clock'
import type { Clock, Sleep } from '../clock'
import type { CoreContext } from '../context'
import type { Log } from '../log'
import { openSettings } from '../settings-store'

/** A clock that sleeps only when it is told to, so that a test may set the system's time freely. */
export function testClock(): Clock & { wake(sleep: Sleep): void; changeZone(): void } {
  const woke = createSignal<Sleep>()
  const zoneChanged = createSignal()
  const sleeps: Sleep[] = []
  return {
    now: () => Date.now(),
    awake: () => performance.now(),
    sleeps: () => sleeps,
    sleptBetween: (from, to) => overlap(sleeps, from, to),
    onWake: woke.on,
    onZoneChange: zoneChanged.on,
    wake(sleep) {
      sleeps.push(sleep)
      woke.emit(sleep)
    },
    changeZone: zoneChanged.emit,
  }
}

/** A log in memory. A caught error fails the test, unless the test takes it out of `errors`. */
export function testLog(): Log & { lines: string[]; errors: unknown[] } {
  const lines: string[] = []
  const errors: unknown[] = []
  const caught = (_where: string, error: unknown) => void errors.push(error)
  const stopCatching = catchWith(caught)
  onTestFinished(() => {
    stopCatching()
    expect(errors).toEqual([])
  })
  return {
    lines,
    errors,
    write: (topic, text) => void lines.push(`${topic}: ${text}`),
    caught,
    caughtCount: () => errors.length,
  }
}

export function testContext(home: string) {
  const paths = homePaths(home)
  const log = testLog()
  const settings = openSettings(paths.config, 'en')
  onTestFinished(settings.close)
  return { paths, settings, clock: testClock(), log, changed() {}, isWatched: () => false } satisfies CoreContext
}
