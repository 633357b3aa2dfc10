import fc from 'fast-check'
import { expect, test } from 'vitest'
import { createCredentials } from './credentials'
import { createSignIns } from './sign-in'

function setUp() {
  const credentials = createCredentials('.')
  const seen = { now: 0, told: 0, heldMs: 0 }
  const signIns: any = createSignIns({
    credentials,
    now: () => seen.now,
    hold: async (ms) => void (seen.heldMs = ms),
    onCameTwice: () => seen.told++,
  })
  const works = (answer: any) => credentials.accessOf(`Bearer ${answer.token}`) === 'user'
  return { signIns, seen, works }
}

test('a code works once, and not after ten minutes', async () => {
  const { signIns, seen, works } = setUp()
  const [first, second] = [signIns.newCode('none').code, signIns.newCode('none').code]
  const pass = await signIns.claim(first)
  expect(await signIns.claim(first)).toEqual({ refused: 'used' })
  expect(works(pass)).toBe(true)
  seen.now = 600_001
  expect(await signIns.claim(second)).toEqual({ refused: 'used' })
})

test('a held code that comes twice gives nothing to either, and the person is told once', async () => {
  const { signIns, seen } = setUp()
  const { code } = signIns.newCode('hold')
  const answers = await Promise.all([signIns.claim(code), signIns.claim(code), signIns.claim(code)])
  expect(answers.map(({ refused }) => refused)).toEqual(['twice', 'twice', 'twice'])
  expect(seen.told).toBe(1)
})

test('a second arrival after the hold takes that token back, and no other', async () => {
  const { signIns, seen, works } = setUp()
  const other = await signIns.claim(signIns.newCode('hold').code)
  const { code } = signIns.newCode('hold')
  const first = await signIns.claim(code)
  expect([works(first), seen.heldMs]).toEqual([true, 1500])
  expect(await signIns.claim(code, other.token)).toEqual({ refused: 'twice' })
  expect([works(first), works(other), seen.told]).toEqual([false, true, 1])
})

test('a browser that is signed in needs no PIN, and may open its link again', async () => {
  const { signIns, seen, works } = setUp()
  const { code } = signIns.newCode('hold')
  const pass = await signIns.claim(code)
  expect(await signIns.claim(code, pass.token)).toEqual(pass)
  const next = signIns.newCode('pin').code
  expect(await signIns.claim(next, pass.token)).toEqual(pass)
  expect(await signIns.claim(next)).toEqual({ refused: 'used' })
  expect([works(pass), seen.told]).toEqual([true, 0])
})

test('the PIN signs in once, within three tries', async () => {
  const { signIns, works } = setUp()
  const { code, pin } = signIns.newCode('pin')
  expect(signIns.stageOf(code)).toBe('new')
  const { ticket } = await signIns.claim(code)
  expect(signIns.confirm(ticket, '')).toEqual({ refused: 'wrongPin' })
  expect(signIns.stageOf(code)).toBe('claimed')
  expect(works(signIns.confirm(ticket, pin))).toBe(true)
  expect(signIns.stageOf(code)).toBe('over')
  expect(signIns.confirm(ticket, pin)).toEqual({ refused: 'used' })

  const next = signIns.newCode('pin')
  const guesser = await signIns.claim(next.code)
  const answers = ['a', 'b', 'c', next.pin].map((guess) => signIns.confirm(guesser.ticket, guess).refused)
  expect(answers).toEqual(['wrongPin', 'wrongPin', 'tooManyPins', 'used'])
  expect(signIns.stageOf(next.code)).toBe('tooManyPins')
})

test('without the PIN, no order of steps and no wait gives a token', async () => {
  const steps = fc.array(fc.constantFrom('claim', 'claimWithCode', 'guess', 'wait'), { maxLength: 12 })
  await fc.assert(
    fc.asyncProperty(steps, async (taken) => {
      const { signIns, seen } = setUp()
      const { code } = signIns.newCode('pin')
      let ticket = ''
      for (const step of taken) {
        if (step === 'wait') seen.now += 200_000
        const answer =
          step === 'guess'
            ? signIns.confirm(ticket, 'wrong!')
            : await signIns.claim(code, step === 'claimWithCode' ? code : undefined)
        ticket = answer.ticket ?? ticket
        expect(answer.token).toBeUndefined()
      }
    }),
    { seed: 16 },
  )
})
