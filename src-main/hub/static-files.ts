import sirv from 'sirv'
import { installPaths } from '../kernel/install-paths'

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')

/** `dev` looks each file up when asked, so a rebuild needs no restart. */
export const serveDashboard = sirv(installPaths.renderer, {
  dev: true,
  etag: true,
  setHeaders(response) {
    response.setHeader('Content-Security-Policy', CONTENT_SECURITY_POLICY)
    response.setHeader('Cross-Origin-Opener-Policy', 'same-origin')
    response.setHeader('Referrer-Policy', 'no-referrer')
  },
})
