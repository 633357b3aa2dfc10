import { BlockList, isIP } from 'node:net'
import { setTimeout as delay } from 'node:timers/promises'
import { hostOf } from '../connect'
import { isLoopback } from '../loopback'

/** A proxy script may have to be fetched first, from a network that this computer has left. */
const SYSTEM_TIMEOUT_MS = 5000
const MAX_SYSTEM_PROXIES = 6

/** Chromium says SOCKS for version 4, and also where the setting, as on Windows, names no version. */
const SCHEMES = new Map([
  ['PROXY', ['http']],
  ['HTTPS', ['https']],
  ['SOCKS5', ['socks5']],
  ['SOCKS', ['socks4a', 'socks4', 'socks5']],
])

/** A proxy's address, or undefined to go direct. */
export type Way = string | undefined

export interface ProxySources {
  environment(): Promise<NodeJS.ProcessEnv>
  /** Answers as a proxy script does: "PROXY host:port; DIRECT". Only the tray app has it. */
  system?(url: string): Promise<string>
}

function isInRange(address: string, range: string): boolean {
  const [network = '', bits] = range.split('/')
  const family = isIP(address)
  if (!family || isIP(network) !== family || !/^\d+$/.test(bits ?? '')) return false
  const [type, allBits] = family === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const)
  const list = new BlockList()
  list.addSubnet(network, Math.min(Number(bits), allBits), type)
  return list.check(address, type)
}

/** One entry of NO_PROXY: `*`, a domain with all below it, an address or a range. A name or address may have a port. */
function exempts(entry: string, target: URL): boolean {
  const host = hostOf(target)
  if (entry.includes('/')) return isInRange(host, entry)
  const [, name = entry, port] = (isIP(entry) ? null : /^\[?(.*?)\]?(?::(\d+))?$/.exec(entry)) ?? []
  if (port && port !== (target.port || (target.protocol === 'https:' ? '443' : '80'))) return false
  if (name.startsWith('*')) return host.endsWith(name.slice(1))
  return !!name && `.${host}`.endsWith(name.startsWith('.') ? name : `.${name}`)
}

async function systemWays(target: URL, system: NonNullable<ProxySources['system']>): Promise<Way[]> {
  // The path and query may hold a token, and a proxy script is someone else's code.
  const asked = system(`${target.origin}/`).catch(() => '')
  const answer = await Promise.race([asked, delay(SYSTEM_TIMEOUT_MS, '', { ref: false })])
  const ways = answer
    .split(';')
    .slice(0, MAX_SYSTEM_PROXIES)
    .flatMap((entry): Way[] => {
      const [type = '', address] = entry.trim().split(/\s+/)
      return type === 'DIRECT' ? [undefined] : (SCHEMES.get(type) ?? []).map((scheme) => `${scheme}://${address}`)
    })
  // A proxy program that has quit often leaves the system's setting behind, and that must silence no alert.
  return [...new Set([...ways, undefined])]
}

/** The ways to `target`, in the order to try them. A proxy elsewhere could not reach this computer's loopback. */
export async function chooseWays(target: URL, { environment, system }: ProxySources): Promise<Way[]> {
  if (isLoopback(hostOf(target))) return [undefined]
  const env = await environment()
  const variable = (name: string) => (env[name] || env[name.toUpperCase()] || '').trim()
  const exemptions = variable('no_proxy').toLowerCase()
  if (exemptions.split(/[,\s]+/).some((entry) => exempts(entry, target))) return [undefined]
  const named = variable(`${target.protocol.slice(0, -1)}_proxy`) || variable('all_proxy')
  if (named) return [named]
  return system ? systemWays(target, system) : [undefined]
}
