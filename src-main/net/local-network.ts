import { BlockList, isIP } from 'node:net'
import { platform, release } from 'node:os'

/** macOS 15. */
const FIRST_DARWIN_THAT_ASKS = 24

function isLocalAddress(address: string): boolean {
  const local = new BlockList()
  for (const range of ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '169.254.0.0/16', 'fc00::/7', 'fe80::/10']) {
    const [network = '', bits] = range.split('/')
    local.addSubnet(network, Number(bits), isIP(network) === 6 ? 'ipv6' : 'ipv4')
  }
  return local.check(address.replace(/%.*/, ''), isIP(address) === 6 ? 'ipv6' : 'ipv4')
}

/** Without the Local Network permission, macOS answers just as it does for a device that is switched off. */
export function mayLackPermission(error: unknown): boolean {
  if (platform() !== 'darwin' || Number.parseInt(release()) < FIRST_DARWIN_THAT_ASKS) return false
  if (error instanceof AggregateError) return error.errors.some(mayLackPermission)
  const { code, address = '', hostname = '' }: Record<string, string | undefined> = Object(error)
  return code === 'EHOSTUNREACH' ? isLocalAddress(address) : code === 'ENOTFOUND' && /\.local\.?$/i.test(hostname)
}
