import { codeOf } from '#shared/errors'
import { formatDuration } from '#shared/format'
import type { Language } from '#shared/messages/define'
import { networkMessages } from '#shared/messages/network'
import { mayLackPermission } from './local-network'

export type HttpFailure =
  | 'invalid'
  | 'network'
  | 'certificate'
  | 'proxy'
  | 'redirect'
  | 'tooLarge'
  | 'timeout'
  | 'aborted'

type Messages = (typeof networkMessages)[Language]
type Say = (t: Messages, language: Language) => string
type Phrase = { [Key in keyof Messages]: Messages[Key] extends string ? Key : never }[keyof Messages]

/** A request that got no complete answer. Its text is fit to show: it never quotes a URL or a header's value. */
export class HttpError extends Error {
  override readonly name = 'HttpError'
  readonly failure: HttpFailure
  readonly say: Say

  constructor(failure: HttpFailure, say: Say) {
    super(say(networkMessages.en, 'en'))
    this.failure = failure
    this.say = say
  }

  describe(language: Language): string {
    return this.say(networkMessages[language], language)
  }
}

const NETWORK_PHRASES: Record<string, Phrase> = {
  ECONNREFUSED: 'refused',
  ECONNRESET: 'reset',
  ECONNABORTED: 'reset',
  EPIPE: 'reset',
  ETIMEDOUT: 'connectTimedOut',
  EHOSTUNREACH: 'hostUnreachable',
  EHOSTDOWN: 'hostDown',
  ENETUNREACH: 'networkUnreachable',
  ENETDOWN: 'networkDown',
  EADDRNOTAVAIL: 'noAddress',
  ENOTFOUND: 'nameNotFound',
  EAI_AGAIN: 'lookupFailed',
  EACCES: 'notPermitted',
  EPERM: 'notPermitted',
  EMFILE: 'tooManyFiles',
  EPROTO: 'plainPort',
  ERR_SSL_WRONG_VERSION_NUMBER: 'plainPort',
  HPE_HEADER_OVERFLOW: 'tooManyHeaders',
}

const CERTIFICATE_PHRASES: Record<string, Phrase> = {
  CERT_HAS_EXPIRED: 'expired',
  CERT_NOT_YET_VALID: 'notYetValid',
  DEPTH_ZERO_SELF_SIGNED_CERT: 'selfSigned',
  SELF_SIGNED_CERT_IN_CHAIN: 'unknownAuthority',
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: 'unknownAuthority',
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: 'unknownAuthority',
  ERR_TLS_CERT_ALTNAME_INVALID: 'wrongHost',
}

export function errorCode(error: unknown): string {
  if (error instanceof AggregateError) {
    // One error per address tried. A refusal says more than "this computer has no IPv6".
    const codes = error.errors.map(errorCode)
    return codes.find((code) => code === 'ECONNREFUSED' || code === 'ETIMEDOUT') ?? codes[0] ?? ''
  }
  return codeOf(error) ?? ''
}

/** Puts any socket, TLS or HTTP error in plain words. Node's own messages can quote the URL, so only codes are used. */
export function toHttpError(error: unknown): HttpError {
  if (error instanceof HttpError) return error
  const code = errorCode(error)
  const network = NETWORK_PHRASES[code]
  if (network) {
    const mayBeBlocked = ['EHOSTUNREACH', 'ENOTFOUND'].includes(code) && mayLackPermission(error)
    return new HttpError('network', (t) => t[network] + (mayBeBlocked ? t.localNetworkPermission : ''))
  }
  const certificate = CERTIFICATE_PHRASES[code]
  if (certificate) return new HttpError('certificate', (t) => t[certificate])
  if (/CERT|_CA$/.test(code)) return new HttpError('certificate', (t) => t.certificateRefused(code))
  if (code.startsWith('HPE_')) return new HttpError('network', (t) => t.notHttp)
  if (code.startsWith('ERR_SSL_')) return new HttpError('network', (t) => t.handshakeFailed(code))
  if (code === 'ERR_INVALID_CHAR') return new HttpError('invalid', (t) => t.badHeaderValue)
  if (code === 'ERR_INVALID_HTTP_TOKEN') return new HttpError('invalid', (t) => t.badToken)
  return new HttpError('network', (t) => t.failed(code))
}

export const timedOut = (ms: number) =>
  new HttpError('timeout', (t, language) => t.timedOutAfter(formatDuration(ms, language)))

export function tooLarge(bytes: number): HttpError {
  const size = bytes % 2 ** 20 === 0 ? `${bytes / 2 ** 20} MiB` : `${bytes} bytes`
  return new HttpError('tooLarge', (t) => t.tooLarge(size))
}
