import { expect, test } from 'vitest'
import { redact } from '../redact'
import { checkMessages } from './checks'
import { deviceMessages } from './devices'
import { networkMessages } from './network'

function textsOf(message: unknown): string[] {
  if (typeof message === 'function') return textsOf(message(...Array.from({ length: message.length }, () => ['robot'])))
  return typeof message === 'string' ? [message] : Object.values(Object(message)).flatMap(textsOf)
}

// A check's reasons are masked whole, as they may quote a device.
test('the wording of a reason is never taken for a secret', () => {
  const texts = textsOf([checkMessages, deviceMessages, networkMessages])
  expect(texts.length).toBeGreaterThan(100)
  expect(texts.map((text) => redact(text))).toEqual(texts)
})
