import { expect, it } from 'vitest'
import { sandboxModeOf, turnEndingOf } from './terms'

it('has a word of Belfry’s for whatever DSH says', () => {
  const endings = ['completed', 'aborted', 'max-tokens', 'constructor', undefined].map(turnEndingOf)
  expect(endings).toEqual(['completed', 'aborted', 'unfinished', 'unfinished', 'unfinished'])
  expect(['read-only', 'container', undefined].map(sandboxModeOf)).toEqual(['read-only', 'other', undefined])
})
