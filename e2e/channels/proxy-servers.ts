// Runs in a private network, where these ports are free. Each proxy prints its name and what it was asked for.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { createHttpProxy, createSocksProxy } from '../../src-main/net/testing/proxies'

const SCRIPT = `function FindProxyForURL(url, host) {
  if (host == 'socks.far.test') return 'SOCKS5 127.0.0.1:1080'
  if (host == 'any-socks.far.test') return 'SOCKS 127.0.0.1:1080'
  if (host == 'mail.far.test') return 'SOCKS5 127.0.0.1:1080'
  if (host == 'second.far.test') return 'PROXY 127.0.0.1:1; PROXY 127.0.0.1:3128'
  if (host == 'quit.lab.test') return 'PROXY 127.0.0.1:1'
  return dnsDomainIs(host, '.lab.test') ? 'DIRECT' : 'PROXY 127.0.0.1:3128'
}`

const as = (name: string) => (request: string) => console.log(`${name}: ${request}`)
const servers = [
  createHttpProxy(as('system')).listen(3128, '127.0.0.1'),
  createSocksProxy(as('system'), { versions: [5] }).listen(1080, '127.0.0.1'),
  createSocksProxy(as('shell')).listen(1081, '127.0.0.1'),
  createServer((_request, response) => response.end(SCRIPT)).listen(8080, '127.0.0.1'),
]
await Promise.all(servers.map((server) => once(server, 'listening')))
console.log('ready')
