import { validateHeaderName, validateHeaderValue } from 'node:http'
import type { Definition, DefinitionOf } from '#shared/checks/definition'
import type { Issue } from '#shared/input/problem'
import { checkFileMessages } from '#shared/messages/checks-file'
import type { Language } from '#shared/messages/define'
import { deviceMessages } from '#shared/messages/devices'
import { networkMessages } from '#shared/messages/network'
import { brokerAddress } from '../../net/mqtt/address'
import { isValidFilter } from '../../net/mqtt/topics'
import { Trouble } from '../../net/trouble'

function throws(test: () => void): boolean {
  try {
    test()
    return false
  } catch {
    return true
  }
}

function* inRequest({ method, headers = {} }: DefinitionOf<'http'>, language: Language): Generator<Issue> {
  const t = networkMessages[language]
  // A method is a token, as the name of a header is.
  if (throws(() => validateHeaderName(method))) yield { path: ['method'], message: t.badToken }
  for (const [name, value] of Object.entries(headers)) {
    const path = ['headers', name]
    if (throws(() => validateHeaderName(name))) yield { path, message: t.badToken }
    else if (throws(() => validateHeaderValue(name, value))) yield { path, message: t.badHeaderValue }
  }
}

/** What keeps a check from ever reaching its target, whatever the state of that. */
export function* targetMistakes(definition: Definition, language: Language): Generator<Issue> {
  if (definition.kind === 'http') yield* inRequest(definition, language)
  if ((definition.kind === 'tcp' || definition.kind === 'ssh') && definition.host.includes('/')) {
    yield { path: ['host'], message: checkFileMessages[language].needsHost }
  }
  if (definition.kind !== 'mqtt') return
  const address = brokerAddress(definition, (path) => path)
  if (address instanceof Trouble) yield { path: ['url'], message: address.describe(language) }
  if (!isValidFilter(definition.topic)) yield { path: ['topic'], message: deviceMessages[language].topicInvalid }
}
