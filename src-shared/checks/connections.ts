import * as z from 'zod/mini'
import { flag } from '../config/fields'
import { hasReference } from '../input/env'
import { connectionMessages } from '../messages/control-rules'
import { parseProxyUrl } from '../proxy-url'

// How a device is reached, by a check or by a stop action. Each is a function, so that importing them costs the plugin nothing.

/** Adds the text that editors show for a key, through the JSON Schema. */
export const described = <Schema extends z.ZodMiniType>(description: string, schema: Schema): Schema =>
  schema.check(z.describe(description))

export const text = () => z.string().check(z.minLength(1), z.maxLength(8192))
/** A host, URL or path, which is often pasted with a space around it. */
export const trimmed = () => z.string().check(z.trim(), z.minLength(1), z.maxLength(8192))
export const port = () => z.int().check(z.gte(1), z.lte(65_535))
const words = () => z.array(z.string()).check(z.minLength(1), z.maxLength(1000))

/** A stop action is read with its references still in it, so one passes for any format. */
export const formatted = (fits: (value: string) => boolean, key: keyof typeof connectionMessages.en) =>
  trimmed().check(
    z.refine((value) => hasReference(value) || fits(value), {
      params: { en: connectionMessages.en[key], 'zh-CN': connectionMessages['zh-CN'][key] },
    }),
  )

const password = () => described('Write it as ${env:NAME}.', z.optional(text()))

const tlsFields = () => ({
  caFile: described('A PEM file with the private authority to trust.', z.optional(trimmed())),
  insecure: described('Accept any certificate, for this connection alone.', flag(false)),
})

export const commandFields = () => ({
  command: described('The program and its arguments, one item each. No shell is used.', words()),
  cwd: z.optional(trimmed()),
  env: described('Variables added to the environment.', z.optional(z.record(z.string(), z.string()))),
})

export const sshFields = () => ({
  host: described('An address, user@address, or an alias from ~/.ssh/config.', trimmed()),
  port: z.optional(port()),
  user: z.optional(trimmed()),
  keyFile: described(
    'A private key in OpenSSH, PEM or PKCS#8 format. By default the keys that ssh would try, and the agent.',
    z.optional(trimmed()),
  ),
  passphrase: described('Opens an encrypted key. Write it as ${env:NAME}.', z.optional(text())),
  password: password(),
  hostKey: described(
    'The SHA256: fingerprint that the host must have, in place of known_hosts.',
    z.optional(trimmed()),
  ),
  sshConfig: described(
    'False leaves ~/.ssh/config unread. Otherwise Belfry follows its Host, Match, Include, HostName, Port, User, IdentityFile, IdentitiesOnly, IdentityAgent, HostKeyAlias, UserKnownHostsFile, GlobalKnownHostsFile and ProxyJump.',
    flag(true),
  ),
})

export const sshCommand = () => z.union([text(), words()])

const isHttpUrl = (url: string) => /^https?:\/\//i.test(url) && URL.canParse(url)
/** Devices have methods of their own, so any word passes. */
const isMethod = (method: string) => /^[a-z]+([-_][a-z]+)*$/i.test(method)
const isProxy = (proxy: string) => parseProxyUrl(proxy) !== undefined

export const httpFields = () => ({
  url: described('Starts with http:// or https://.', formatted(isHttpUrl, 'needsHttpUrl')),
  method: z._default(formatted(isMethod, 'needsHttpMethod'), 'GET'),
  headers: z.optional(z.record(z.string(), z.string())),
  body: z.optional(z.string()),
  followRedirects: flag(true),
  ...tlsFields(),
  proxy: described(
    'An HTTP or SOCKS proxy. Without one the request goes direct.',
    z.optional(formatted(isProxy, 'needsHttpProxy')),
  ),
})

export const mqttFields = () => ({
  url: described('The broker: mqtt://host:1883, or mqtts://host:8883 for TLS.', trimmed()),
  username: z.optional(text()),
  password: password(),
  ...tlsFields(),
  certFile: described('A PEM client certificate, for a broker that asks for one.', z.optional(trimmed())),
  keyFile: described("The client certificate's key.", z.optional(trimmed())),
})
