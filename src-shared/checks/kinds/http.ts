import * as z from 'zod/mini'
import { flag } from '../../config/fields'
import { checkFileMessages } from '../../messages/checks-file'
import { parseProxyUrl } from '../../proxy-url'
import { checkSchema, described, outputFields, trimmed } from '../fields'

const isHttpUrl = (url: string) => /^https?:\/\//i.test(url) && URL.canParse(url)
const isProxy = (proxy: string) => parseProxyUrl(proxy) !== undefined
const saying = (key: 'needsHttpUrl' | 'needsHttpProxy') => ({
  params: { en: checkFileMessages.en[key], 'zh-CN': checkFileMessages['zh-CN'][key] },
})

export const httpSchema = checkSchema('http', {
  url: described('Starts with http:// or https://.', trimmed.check(z.refine(isHttpUrl, saying('needsHttpUrl')))),
  method: z._default(trimmed, 'GET'),
  headers: z.optional(z.record(z.string(), z.string())),
  body: z.optional(z.string()),
  ...outputFields,
  followRedirects: flag(true),
  caFile: described('A PEM file with the private authority to trust.', z.optional(trimmed)),
  insecure: described('Accept any certificate, for this check alone.', flag(false)),
  proxy: described(
    'An HTTP or SOCKS proxy. Without one the check goes direct.',
    z.optional(trimmed.check(z.refine(isProxy, saying('needsHttpProxy')))),
  ),
})
