import { expect, onTestFinished } from 'vitest'
import { catchWith } from '#shared/signal'

/** What the plugin catches during a test. Any of it fails the test, unless the test takes it out of the list. */
export function watchCaught(): string[] {
  const caught: string[] = []
  const stopCatching = catchWith((where, error) => caught.push(`${where}: ${error}`))
  onTestFinished(() => {
    stopCatching()
    expect(caught).toEqual([])
  })
  return caught
}
