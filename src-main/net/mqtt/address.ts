import { unescape } from 'node:querystring'
import { hostOf } from '../connect'
import { Trouble } from '../trouble'
import type { BrokerAddress } from './client'

const USES_TLS: Record<string, boolean> = { 'mqtt:': false, 'tcp:': false, 'mqtts:': true, 'ssl:': true, 'tls:': true }

/** What the user says about reaching a broker. */
export interface BrokerLogin {
  url: string
  username?: string | undefined
  password?: string | undefined
  caFile?: string | undefined
  certFile?: string | undefined
  keyFile?: string | undefined
  insecure: boolean
}

export function brokerAddress(login: BrokerLogin, resolvePath: (path: string) => string): BrokerAddress | Trouble {
  const written = login.url.includes('://') ? login.url : `mqtt://${login.url}`
  const url = URL.canParse(written) ? new URL(written) : undefined
  const usesTls = url && USES_TLS[url.protocol]
  if (!url?.hostname || usesTls === undefined) return new Trouble('config', (say) => say.brokerUrl)
  const [caFile, certFile, keyFile] = [login.caFile, login.certFile, login.keyFile].map(
    (path) => path && resolvePath(path),
  )
  if (!usesTls && (caFile || certFile)) return new Trouble('config', (say) => say.brokerNotTls)
  return {
    host: hostOf(url).toLowerCase(),
    port: Number(url.port || (usesTls ? 8883 : 1883)),
    username: login.username ?? (unescape(url.username) || undefined),
    password: login.password ?? (unescape(url.password) || undefined),
    tls: usesTls ? { caFile, certFile, keyFile, insecure: login.insecure } : undefined,
  }
}
