import { promisify } from 'node:util'
import { expect, it, vi } from 'vitest'
import { createLookup } from '.'

it('shares a lookup under way, uses the last address while one is slow, and forgets a name that is gone', async () => {
  const asked = []
  const resolve = vi.fn(() => new Promise<any>((answer, fail) => asked.push({ answer, fail })))
  const lookup = (name) => promisify(createdLookup)(name, {})
  const createdLookup = createLookup(resolve)

  const both = Promise.all([lookup('robot'), lookup('ROBOT')])
  asked[0].answer([{ address: '127.0.0.2', family: 4 }])
  expect(await both).toEqual(['127.0.0.2', '127.0.0.2'])
  expect(resolve).toHaveBeenCalledTimes(1)

  expect(await lookup('robot')).toBe('127.0.0.2')
  const waiting = lookup('robot')
  asked[1].fail(new Error('not found'))
  await expect(waiting).rejects.toThrow('not found')
  const moved = lookup('robot')
  asked[2].answer([{ address: '127.0.0.3', family: 4 }])
  expect(await moved).toBe('127.0.0.3')
})
